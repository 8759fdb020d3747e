//! A transport of your own: here, channels between threads. Steam's sockets or a WebSocket go in the same four places.
//!
//! It may lose, repeat and reorder datagrams of up to 1,200 bytes. It must know who sent each.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use surefoot_net::{Client, ClientId, Error, Kind, Protocol, Server, ServerEvent, Settings, Step};

const FRAME: Duration = Duration::from_millis(4);

/// One end of a connection.
struct Pipe {
    outgoing: Sender<Vec<u8>>,
    incoming: Receiver<Vec<u8>>,
}

fn climb(height: &mut f32, speed: &i8, step: &Step) {
    *height += f32::from(*speed) * step.dt;
}

fn serve(protocol: &Protocol<i8>, climbers: Kind<f32>, id: ClientId, pipe: Pipe) -> Result<(), Error> {
    let (mut server, start) = (Server::new(protocol), Instant::now());
    server.connect(id)?;
    while server.is_connected(id) {
        let now = start.elapsed();
        pipe.incoming.try_iter().for_each(|datagram| server.handle_datagram(now, id, &datagram));
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                server.spawn(climbers, Some(owner), &0.0)?;
            }
        }
        while server.next_tick(now) {
            server.step(climbers, climb);
        }
        while let Some(datagram) = server.poll_datagram(id) {
            if pipe.outgoing.send(datagram.to_vec()).is_err() {
                server.disconnect(id);
            }
        }
        thread::sleep(FRAME);
    }
    Ok(())
}

fn play(protocol: &Protocol<i8>, climbers: Kind<f32>, pipe: Pipe) {
    let (mut client, start) = (Client::new(protocol), Instant::now());
    while start.elapsed() < Duration::from_secs(2) && !client.status().is_over() {
        let now = start.elapsed();
        pipe.incoming.try_iter().for_each(|datagram| client.handle_datagram(now, &datagram));
        while client.next_tick(now, |_| 3) {
            client.step(climbers, climb);
        }
        while let Some(datagram) = client.poll_datagram(now) {
            if pipe.outgoing.send(datagram.to_vec()).is_err() {
                client.disconnect();
            }
        }
        thread::sleep(FRAME);
    }
    client.entities(climbers).for_each(|(_, height)| println!("climbed {height:.1} m"));
    client.diagnose().inspect(|diagnosis| println!("{diagnosis}"));
}

fn main() -> Result<(), Error> {
    let mut protocol = Protocol::<i8>::new(Settings::default())?;
    let climbers = protocol.add_kind::<f32>("climber")?;
    let ((to_server, from_client), (to_client, from_server)) = (channel(), channel());
    thread::scope(|scope| {
        scope.spawn(|| play(&protocol, climbers, Pipe { outgoing: to_server, incoming: from_server }));
        serve(&protocol, climbers, ClientId(1), Pipe { outgoing: to_client, incoming: from_client })
    })
}
