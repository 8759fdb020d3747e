//! A predicted player runs and jumps round the built-in course, through a link that loses a fifth of its packets.

use std::time::Duration;

use surefoot::Players;
use surefoot::level::Level;
use surefoot::motion::{Buttons, Character, Command, FirstPerson, FirstPersonSettings};
use surefoot::net::{Client, ClientId, Conditions, Protocol, Server, ServerEvent, Settings, SimulatedNetwork, Tick};

/// Tells this effect from any other of the same player.
const JUMP_SOUND: u32 = 0;

fn circle_and_jump(Tick(tick): Tick) -> Command {
    Command::new([0.0, 1.0], tick as f32, 0.0, Buttons::JUMP.when(tick.is_multiple_of(50)))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = Level::course();
    let mut protocol = Protocol::<Command>::new(Settings::default())?;
    let controller = FirstPerson::new(FirstPersonSettings::default(), protocol.settings().tick_rate)?;
    let players = Players::new(&mut protocol, controller, level.world().clone())?;

    let (mut server, mut client, id) = (Server::new(&protocol), Client::new(&protocol), ClientId(1));
    server.connect(id)?;
    let bad = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(20), 0.2);
    let mut network = SimulatedNetwork::new(bad, bad, 1)?;

    let mut jumps = 0;
    for now in (0..600).map(|frame| Duration::from_secs(frame) / 60) {
        network.exchange(now, &mut server, id, &mut client);
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                server.spawn(players.kind(), Some(owner), &Character::at(level.spawns()[0].position))?;
            }
        }
        while server.next_tick(now) {
            players.step_server(&mut server, |_, _, _, _| ());
        }
        while client.next_tick(now, circle_and_jump) {
            players.step_client(&mut client, |_, _, events, step| {
                if events.jumped && step.once(JUMP_SOUND).is_some() {
                    jumps += 1;
                }
            });
        }
    }

    let stats = client.stats();
    println!(
        "{jumps} jumps in {} predicted ticks, with {} corrections",
        stats.predicted_ticks,
        stats.corrections.total()
    );
    assert_eq!(stats.corrections.unexplained, 0);
    Ok(())
}
