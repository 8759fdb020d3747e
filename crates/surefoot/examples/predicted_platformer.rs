//! A predicted 2D player runs and jumps about the built-in course, through a link that loses a fifth of its packets.

use std::time::Duration;

use surefoot::Players2d;
use surefoot::level::Level2d;
use surefoot::motion::{Buttons, Character2d, Command2d, Platformer, PlatformerSettings};
use surefoot::net::{Client, ClientId, Conditions, Protocol, Server, ServerEvent, Settings, SimulatedNetwork, Tick};

fn to_and_fro(Tick(tick): Tick) -> Command2d {
    Command2d::new([if tick % 120 < 60 { 1.0 } else { -1.0 }, 0.0], Buttons::JUMP.when(tick % 50 < 10))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = Level2d::course();
    // The defaults are for metres, and this game is in pixels.
    let mut settings = Settings::default();
    settings.space = settings.space.with_size(16_384.0);
    (settings.interest_radius, settings.snap_distance) = (600.0, 48.0);

    let mut protocol = Protocol::<Command2d>::new(settings)?;
    let controller = Platformer::new(PlatformerSettings::agile(), settings.tick_rate)?;
    let players = Players2d::new(&mut protocol, controller, level.world().clone())?;
    // A spawn is where the feet go, and a position is the centre.
    let start = Character2d::at(level.spawns()[0].centre(24.0));

    let bad = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(20), 0.2);
    let (mut network, mut jumps) = (SimulatedNetwork::new(bad, bad, 1)?, 0);
    let (mut server, mut client) = (Server::new(&protocol), Client::new(&protocol));
    server.connect(ClientId(1))?;
    for now in (0..600).map(|frame| Duration::from_secs(frame) / 60) {
        network.exchange(now, &mut server, ClientId(1), &mut client);
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                server.spawn(players.kind(), Some(owner), &start)?;
            }
        }
        while server.next_tick(now) {
            players.step_server(&mut server, |_, _, events, _| jumps += u32::from(events.jumped));
        }
        while client.next_tick(now, to_and_fro) {
            players.step_client(&mut client, |_, _, _, _| ());
        }
    }

    let corrections = client.stats().corrections;
    println!("{jumps} jumps, with {} corrections", corrections.total());
    assert!(jumps > 5 && corrections.unexplained == 0);
    Ok(())
}

#[test]
fn the_player_jumps_and_is_predicted() {
    main().unwrap();
}
