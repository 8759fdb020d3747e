//! A whole predicted game: a server and a client that walks to and fro for three seconds, over UDP and a bad link.

use std::time::{Duration, Instant};

use glam::Vec2;
use surefoot_net::wire::Wire;
use surefoot_net::{Client, Conditions, Protocol, Server, ServerEvent, Settings, Step};
use surefoot_transport::{Admission, UdpClient, UdpServer};

#[derive(Wire)]
struct Stick {
    #[wire(range = -1.0..=1.0, bits = 6)]
    push: Vec2,
}

#[derive(Wire, Default)]
struct Player {
    #[wire(position, interpolate)]
    position: Vec2,
    #[wire(owner_only)]
    velocity: Vec2,
}

/// The game. It runs on the server, and ahead of it on the player's own client.
fn walk(player: &mut Player, stick: &Stick, step: &Step) {
    player.velocity += (stick.push * 7.0 - player.velocity) * 10.0 * step.dt;
    player.position += player.velocity * step.dt;
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut protocol = Protocol::<Stick>::new(Settings::default())?;
    protocol.sanitise_with(|stick| stick.push = stick.push.clamp_length_max(1.0));
    let players = protocol.add_kind::<Player>("player")?;

    let mut server = Server::new(&protocol);
    let mut listener = UdpServer::bind("127.0.0.1:0".parse()?, Admission::Open)?;

    let mut client = Client::new(&protocol);
    let mut socket = UdpClient::connect_open(listener.local_addr())?;
    let bad = Conditions::from_round_trip(Duration::from_millis(100), Duration::from_millis(10), 0.1);
    socket.simulate(bad, bad, 1)?;

    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(3) {
        let now = start.elapsed();

        listener.receive(now, &mut server)?;
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                server.spawn(players, Some(owner), &Player::default())?;
            }
        }
        while server.next_tick(now) {
            server.step(players, walk);
        }
        listener.send(&mut server);

        socket.receive(now, &mut client)?;
        while client.next_tick(now, |tick| Stick { push: Vec2::new(1.0, (tick.0 % 40) as f32 / 20.0 - 1.0) }) {
            client.step(players, walk);
        }
        socket.send(now, &mut client);

        std::thread::sleep(Duration::from_millis(2));
    }

    for (entity, player) in client.entities(players) {
        println!("player {entity} is at {:.2}", player.position);
    }
    let stats = client.stats();
    println!("{} ticks predicted, {} corrections", stats.predicted_ticks, stats.corrections.total());
    Ok(())
}
