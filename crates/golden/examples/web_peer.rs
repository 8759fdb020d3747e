//! A native server for the npm package's tests, in virtual time.
//!
//! Each line that it reads is a frame of 1/60 s, with the client's datagrams in hexadecimal. It answers with its own.

#![expect(clippy::disallowed_types, reason = "a `Quat` is only sent back")]

use std::io;
use std::time::Duration;

use anyhow::{Result, bail};
use surefoot::arena::{self, Arena, ArenaSettings, Motor, Obstacle};
use surefoot::collide::{Path, Shape, Shape2d, Solid, Solid2d, SolidId, World, World2d};
use surefoot::glam::{Quat, Vec2, Vec3};
use surefoot::motion::{Buttons, Character, Character2d, Command, Command2d, FirstPerson, FirstPersonSettings};
use surefoot::motion::{Platformer, PlatformerSettings};
use surefoot::net::{ClientId, Delivery, Direction, Entity, Protocol, Server, ServerEvent, Settings, Tick};
use surefoot::wire::{Text, Value, Wire};
use surefoot::{Players, Players2d};

const CLIENT: ClientId = ClientId(7);

#[derive(Clone, Copy, Debug, Wire)]
enum Team {
    Red,
    Blue,
}

#[derive(Clone, Copy, Debug, Wire)]
struct Everything {
    flag: bool,
    small: (u8, i8),
    middle: (u16, i16),
    large: (u32, i32),
    huge: (u64, i64),
    #[wire(bits = 5)]
    narrow: u8,
    #[wire(varint)]
    count: u32,
    #[wire(range = 0.0..=2.0, bits = 8)]
    share: f32,
    vectors: (Vec2, Vec3, Quat),
    name: Text<7>,
    team: Team,
    target: Option<Entity>,
    scores: [u16; 3],
    held: Buttons,
}

#[derive(Clone, Copy, Wire)]
struct Dart {
    flown: u16,
}

#[derive(Clone, Copy, Wire)]
struct Beacon {
    #[wire(position, interpolate)]
    position: Vec3,
}

fn main() -> Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("spatial") => spatial(),
        Some("planar") => planar(),
        Some("arena") => arena(),
        _ => bail!("name a match: spatial, planar or arena"),
    }
}

/// A door opens at tick 150, and gravity drops at 300. Firing throws a dart.
fn spatial() -> Result<()> {
    let floor = Solid::new(Shape::cuboid([200.0, 1.0, 200.0])?).at([0.0, -0.5, 0.0]);
    let door = Solid::new(Shape::cuboid([200.0, 3.0, 0.25])?).at([0.0, 1.5, -3.0]);
    let (shut, build) = (door.pose(), |settings: FirstPersonSettings| FirstPerson::new(settings, 60));
    let mut protocol = Protocol::<Command>::new(Settings::default())?;
    let mut players = Players::new(&mut protocol, build(Default::default())?, World::new([floor, door])?)?;
    players = players.rebuilding_with(build);
    let (darts, beacons) = (protocol.add_kind::<Dart>("dart")?, protocol.add_kind::<Beacon>("beacon")?);
    let everything = protocol.add_channel::<Everything>("everything", Direction::Both, Delivery::Ordered)?;
    let said = protocol.add_text_channel("said", Direction::ToClient, Delivery::Ordered)?;
    let bytes = protocol.add_bytes_channel("bytes", Direction::Both, Delivery::Unordered)?;

    serve(&protocol, |server, has_joined| {
        if has_joined {
            server.spawn(players.kind(), Some(CLIENT), &Character::default())?;
            server.spawn(beacons, None, &Beacon { position: Vec3::Y })?;
        }
        if server.tick() == Tick(120) {
            let rise = Path::default().to(0.5, [0.0, 9.0, 0.0], [0.0; 3]);
            players.move_solid_along(SolidId::new(1), Tick(150), shut, rise)?;
            players.change_settings(&FirstPersonSettings::with(|settings| settings.gravity = 4.0), Tick(300))?;
        }
        players.step_server(server, |_, command, _, step| {
            if command.buttons().contains(Buttons::FIRE) {
                step.spawn(darts, &Dart { flown: 0 });
            }
        });
        server.step(darts, |dart, _, step| {
            dart.flown += 1;
            if dart.flown == 60 {
                step.despawn();
            }
        });
        let position = Vec3::new(server.tick().0 as f32 / 60.0, 1.0, 0.0);
        for (beacon, _) in server.entities(beacons).collect::<Vec<_>>() {
            server.set(beacons, beacon, &Beacon { position })?;
        }
        for (client, message) in server.receive(everything) {
            server.send(said, client, &format!("{message:?}"))?;
            server.send(everything, client, &message)?;
        }
        for (client, message) in server.receive(bytes) {
            server.send(bytes, client, &message.into_iter().rev().collect())?;
        }
        Ok(players.send_changes(server)?)
    })
}

fn planar() -> Result<()> {
    let floor = Solid2d::new(Shape2d::rectangle([3000.0, 32.0])?).at([0.0, 64.0]);
    let mut protocol = Protocol::<Command2d>::new(Settings::default())?;
    let controller = Platformer::new(PlatformerSettings::agile(), 60)?;
    let players = Players2d::new(&mut protocol, controller, World2d::new([floor])?)?;
    serve(&protocol, |server, has_joined| {
        if has_joined {
            server.spawn(players.kind(), Some(CLIENT), &Character2d::default())?;
        }
        players.step_server(server, |_, _, _, _| ());
        Ok(())
    })
}

fn arena() -> Result<()> {
    let settings = ArenaSettings::with(|settings| settings.start_mass = 400.0);
    let arena = Arena::new(&settings)?.with_obstacles([Obstacle::circle([300.0, 10.0], 80.0)?]);
    let (motor, mut netcode) = (Motor::new(&settings, 60)?, Settings::default());
    netcode.space = arena.space();
    let mut protocol = Protocol::<arena::Command>::new(netcode)?;
    let blobs = protocol.add_kind::<arena::State<16>>("blob")?;
    protocol.add_fingerprint_of_fields("motor", motor.fingerprint().fields())?;
    protocol.add_fingerprint_of_fields("walls", arena.fingerprint().fields())?;
    serve(&protocol, |server, has_joined| {
        if has_joined {
            server.spawn(blobs, Some(CLIENT), &motor.spawn([0.0, 0.0]))?;
        }
        server.step(blobs, |blob, command, _| _ = motor.step(blob, *command, &arena));
        Ok(())
    })
}

fn serve<I: Value>(protocol: &Protocol<I>, mut tick: impl FnMut(&mut Server<I>, bool) -> Result<()>) -> Result<()> {
    let mut server = Server::new(protocol);
    server.connect(CLIENT)?;
    for (frame, line) in (0..).zip(io::stdin().lines()) {
        let now = Duration::from_secs(frame) / 60;
        for digits in line?.split_whitespace() {
            let bytes = (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16));
            server.handle_datagram(now, CLIENT, &bytes.collect::<Result<Vec<u8>, _>>()?);
        }
        while server.next_tick(now) {
            let events = std::iter::from_fn(|| server.poll_event());
            let joins = events.filter(|event| matches!(event, ServerEvent::Joined { .. })).count();
            tick(&mut server, joins > 0)?;
        }
        while let Some(datagram) = server.poll_datagram(CLIENT) {
            datagram.iter().for_each(|byte| print!("{byte:02x}"));
            print!(" ");
        }
        println!();
    }
    Ok(())
}
