//! A Rust server for Godot clients. `tests/soldier.gd` declares the same fields, and `tests/test_processes.gd` joins it.
//!
//! It prints its address, and serves until its first client leaves or half a minute has passed.

use std::time::{Duration, Instant};

use surefoot::Players;
use surefoot::collide::{Shape, Solid, World};
use surefoot::motion::{Character, Command, FirstPerson, Look};
use surefoot::net::{Delivery, Direction, Protocol, Seen, Server, ServerEvent, Settings};
use surefoot::transport::{Admission, UdpServer};
use surefoot::wire::{Text, Wire};

/// With fields of its own, Godot's input has the player's command as `command`.
#[derive(Wire)]
struct Input {
    command: Command,
    shot: Seen,
}

/// With fields of its own, Godot's `player` prefab is the kind `character`, and has its state as `character`.
#[derive(Wire)]
struct Soldier {
    character: Character,
    #[wire(bits = 9, owner_only)]
    ammo: u16,
    title: Text<16>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The same bodies as in Godot, in the order of its tree.
    let world = World::new([Solid::new(Shape::cuboid([200.0, 1.0, 200.0])?).at([0.0, -0.5, 0.0])])?;
    let mut protocol = Protocol::<Input>::new(Settings::default())?;
    protocol.guess_with(|input| input.shot = Seen::default());
    let players = Players::new(&mut protocol, FirstPerson::new(Default::default(), 60)?, world)?;
    let soldiers = protocol.add_kind::<Soldier>("character")?;
    let chat = protocol.add_text_channel("chat", Direction::Both, Delivery::Ordered)?;

    let (mut server, mut socket) = (Server::new(&protocol), UdpServer::bind("127.0.0.1:0".parse()?, Admission::Open)?);
    println!("{}", socket.local_addr());
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(30) {
        let now = start.elapsed();
        socket.receive(now, &mut server)?;
        while let Some(event) = server.poll_event() {
            match event {
                ServerEvent::Joined { client, .. } => {
                    let soldier = Soldier { character: Character::default(), ammo: 300, title: "Rusty".try_into()? };
                    let player = server.spawn(soldiers, Some(client), &soldier)?;
                    players.turn_view(&mut server, player, Look::new(90.0, 0.0))?;
                }
                ServerEvent::Left { .. } => return Ok(()),
                _ => {}
            }
        }
        for (client, line) in server.receive(chat) {
            server.send(chat, client, &line.to_uppercase())?;
        }
        while server.next_tick(now) {
            players.step_server_of(
                &mut server,
                soldiers,
                |soldier| &mut soldier.character,
                |soldier, input, _, mover| {
                    mover.step(&mut soldier.character, input.command);
                    soldier.ammo = soldier.ammo.saturating_sub((input.shot != Seen::default()).into());
                },
            );
        }
        socket.send(&mut server);
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}
