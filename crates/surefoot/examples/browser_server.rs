//! A server for browsers that use the npm package. `engines/web/examples/online` is its client.
//!
//! `cargo run --example browser_server --features webtransport` prints the link's query, and serves for a minute.

use std::net::{Ipv4Addr, SocketAddr};
use std::thread;
use std::time::{Duration, Instant};

use surefoot::Players;
use surefoot::collide::{Path, Shape, Solid, World};
use surefoot::motion::{Buttons, Character, Command, FirstPerson, FirstPersonSettings};
use surefoot::net::{Delivery, Direction, Protocol, Server, ServerEvent, Settings};
use surefoot::transport::{Admission, Certificate, UdpServer};
use surefoot::wire::Wire;

#[derive(Clone, Copy, Wire)]
struct Runner {
    character: Character,
    #[wire(owner_only)]
    stamina: f32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ferry = Path::default().to(4.0, [8.0, 0.0, 0.0], [0.0; 3]).to(4.0, [0.0; 3], [0.0; 3]).eased().looped();
    let world = World::new([
        Solid::new(Shape::cuboid([400.0, 1.0, 400.0])?).at([0.0, -0.5, 0.0]),
        Solid::new(Shape::cuboid([4.0, 0.25, 4.0])?).at([-4.0, 0.125, -6.0]).on_path(ferry),
    ])?;
    let mut protocol = Protocol::<Command>::new(Settings::default())?;
    let players = Players::new(&mut protocol, FirstPerson::new(FirstPersonSettings::default(), 60)?, world)?;
    let runners = protocol.add_kind::<Runner>("runner")?;
    let chat = protocol.add_text_channel("chat", Direction::Both, Delivery::Ordered)?;

    let (any_port, certificate) = (SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), Certificate::for_development());
    let (mut server, mut listener) = (Server::new(&protocol), UdpServer::bind(any_port, Admission::Open)?);
    let address = listener.accept_browsers(any_port, &certificate)?;
    println!("?server=https://{address}&hash={}", certificate.hash().unwrap_or_default());

    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(60) {
        let now = start.elapsed();
        listener.receive(now, &mut server)?;
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Joined { client, .. } = event
                && server.is_connected(client)
            {
                server.spawn(runners, Some(client), &Runner { character: Character::default(), stamina: 1.0 })?;
            }
        }
        while server.next_tick(now) {
            players.step_server_of(
                &mut server,
                runners,
                |runner| &mut runner.character,
                |runner, command, step, mover| {
                    mover.step(&mut runner.character, *command);
                    let rate = if command.buttons().contains(Buttons::SPRINT) { -0.5 } else { 0.25 };
                    runner.stamina = (runner.stamina + rate * step.dt).clamp(0.0, 1.0);
                },
            );
        }
        for (_, line) in server.receive(chat) {
            // A client whose queue is full only misses a line.
            _ = server.broadcast(chat, &line);
        }
        listener.send(&mut server);
        thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}
