//! A listen server: the host plays in the server's own process, and a guest joins over UDP and says hello.

use std::time::{Duration, Instant};

use surefoot_net::{Client, ClientId, Delivery, Direction, Error, Protocol, Server, ServerEvent, Settings, Step};
use surefoot_transport::{Admission, UdpClient, UdpServer};

/// A guest that asks for this id is turned away, since it is taken.
const HOST: ClientId = ClientId(0);

/// The game: a button that counts.
fn count(presses: &mut u32, is_pressed: &bool, _: &Step) {
    *presses += u32::from(*is_pressed);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut protocol = Protocol::<bool>::new(Settings::default())?;
    let counters = protocol.add_kind::<u32>("counter")?;
    let chat = protocol.add_text_channel("chat", Direction::Both, Delivery::Ordered)?;
    protocol.validate_with(chat, |line| line.len() <= 200)?;

    // The host is a client like any other, so there is no second way of playing to keep right.
    let (mut server, mut host) = (Server::new(&protocol), Client::new(&protocol));
    let mut listener = UdpServer::bind("127.0.0.1:0".parse()?, Admission::Open)?;
    server.connect(HOST)?;

    let (mut guest, mut socket) = (Client::new(&protocol), UdpClient::connect_open(listener.local_addr())?);
    guest.send(chat, &"hello from the guest".to_owned())?;

    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(2) {
        let now = start.elapsed();

        listener.receive(now, &mut server)?;
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                server.spawn(counters, Some(owner), &0)?;
            }
        }
        for (_sender, line) in server.receive(chat) {
            // A client that lets its queue fill up has stopped listening.
            if let Err(Error::QueueFull { clients, .. }) = server.broadcast(chat, &line) {
                clients.into_iter().for_each(|client| server.disconnect(client));
            }
        }
        while server.next_tick(now) {
            server.step(counters, count);
        }
        listener.send(&mut server);

        while host.next_tick(now, |_| true) {
            host.step(counters, count);
        }
        server.exchange_locally(now, HOST, &mut host);
        host.receive(chat).iter().for_each(|line| println!("the host reads {line:?}"));

        // This part would be on the guest's machine.
        socket.receive(now, &mut guest)?;
        while guest.next_tick(now, |tick| tick.0.is_multiple_of(2)) {
            guest.step(counters, count);
        }
        socket.send(now, &mut guest);

        std::thread::sleep(Duration::from_millis(2));
    }

    for (entity, presses) in host.entities(counters) {
        println!("the {} has pressed {presses} times", if host.owner(entity) == Some(HOST) { "host" } else { "guest" });
    }
    Ok(())
}
