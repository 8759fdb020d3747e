//! A game's own dedicated server, which checks its recording when it has stopped.
//!
//! `cargo run --example dedicated_server --features dedicated -- --serve-seconds 10 --serve-record match.sfrec`

use std::env;
use std::error::Error;
use std::fs::File;

use surefoot::Players;
use surefoot::dedicated::{Dedicated, DedicatedSettings, Logs};
use surefoot::level::Level;
use surefoot::motion::{Character, Command, FirstPerson, FirstPersonSettings, Layered};
use surefoot::net::{Protocol, Recording, Replay, Server, ServerEvent, Settings};

fn main() -> Result<(), Box<dyn Error>> {
    let settings: DedicatedSettings = Layered::load(None, &mut env::args_os().collect())?;
    let _logs = Logs::start(&settings);

    let (level, mut protocol) = (Level::course(), Protocol::<Command>::new(Settings::default())?);
    let players =
        Players::new(&mut protocol, FirstPerson::new(FirstPersonSettings::default(), 60)?, level.world().clone())?;
    let mut server = Server::new(&protocol);
    let mut dedicated = Dedicated::start(&settings, &mut server, b"course")?;
    while let Some(now) = dedicated.next_frame(&mut server)? {
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Joined { client, .. } = event
                && server.is_connected(client)
            {
                server.spawn(players.kind(), Some(client), &Character::at(level.spawns()[0].position))?;
            }
        }
        while server.next_tick(now) {
            players.step_server(&mut server, |_, _, _, _| {});
        }
    }
    drop(dedicated);

    if let Some(file) = &settings.record {
        let mut replay = Replay::new(&protocol, Recording::open(File::open(file)?)?)?;
        while replay.next_tick()? {
            players.step_server(replay.server(), |_, _, _, _| {});
        }
        println!("{} ticks came out the same", replay.verified_ticks());
    }
    Ok(())
}
