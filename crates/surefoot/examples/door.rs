//! A player runs against a door, which the server opens in mid-match. The client predicts running through it.

use std::time::Duration;

use surefoot::Players;
use surefoot::collide::{Path, Shape, Solid, SolidId, World};
use surefoot::motion::{Buttons, Character, Command, FirstPerson};
use surefoot::net::{Client, ClientId, Conditions, Protocol, Server, ServerEvent, Settings, SimulatedNetwork, Tick};

/// A world numbers its solids in the order given.
const DOOR: SolidId = SolidId::new(1);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let floor = Solid::new(Shape::cuboid([100.0, 1.0, 100.0])?).at([0.0, -0.5, 0.0]);
    let door = Solid::new(Shape::cuboid([2.0, 3.0, 0.2])?).at([0.0, 1.5, -3.0]);
    let shut = door.pose();
    let mut protocol = Protocol::<Command>::new(Settings::default())?;
    let controller = FirstPerson::new(Default::default(), protocol.settings().tick_rate)?;
    let mut host = Players::new(&mut protocol, controller, World::new([floor, door])?)?;
    let mut guest = host.clone();

    let (mut server, mut client, id) = (Server::new(&protocol), Client::new(&protocol), ClientId(1));
    server.connect(id)?;
    let link = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(20), 0.05);
    let mut network = SimulatedNetwork::new(link, link, 1)?;

    for now in (0..360).map(|frame| Duration::from_secs(frame) / 60) {
        network.exchange(now, &mut server, id, &mut client);
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                server.spawn(host.kind(), Some(owner), &Character::at([0.0; 3]))?;
            }
        }
        while server.next_tick(now) {
            if server.tick() == Tick(180) {
                // Half a second's notice gets to the client before it predicts that tick.
                host.move_solid_along(DOOR, Tick(210), shut, Path::default().to(1.0, [0.0, 3.0, 0.0], [0.0; 3]))?;
            }
            host.step_server(&mut server, |_, _, _, _| ());
            host.send_changes(&mut server)?;
        }
        guest.receive_changes(&mut client)?;
        while client.next_tick(now, |_| Command::new([0.0, 1.0], 0.0, 0.0, Buttons::NONE)) {
            guest.step_client(&mut client, |_, _, _, _| ());
        }
    }

    let (_, player) = client.entities(guest.kind()).next().ok_or("the player has not spawned")?;
    let corrections = client.stats().corrections.total();
    println!("{:.1} m past the door, with {corrections} corrections", shut.position.z - player.position.z);
    assert!(player.position.z < -10.0 && corrections == 0);
    Ok(())
}

#[test]
fn the_player_gets_through() {
    main().unwrap();
}
