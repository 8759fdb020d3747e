//! Measures `LineOfSight` on a level, with 32 players who run about at a round trip of 150 ms: what it costs, how much
//! it withholds, and how often it withholds a player who is in plain sight.
//!
//! `cargo run -p surefoot --example sight_cost -- LEVEL`

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use surefoot::collide::Layers;
use surefoot::glam::Vec3;
use surefoot::level::Level;
use surefoot::motion::{Buttons, Character, Command, FirstPerson};
use surefoot::net::*;
use surefoot::{LineOfSight, Players, SightSettings};

const CLIENTS: u64 = 32;
const SECONDS: u64 = 60;

/// A new direction every second and a half, and a jump now and then.
fn wander(ClientId(client): ClientId, Tick(tick): Tick) -> Command {
    let yaw = Pcg64Mcg::seed_from_u64((client << 32) + tick / 90).random_range(0.0..360.0);
    Command::new([0.0, 1.0], yaw, 0.0, Buttons::JUMP.when((tick + 7 * client).is_multiple_of(200)))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = Level::load(std::env::args().nth(1).ok_or("give the path of a level")?, &Default::default())?;
    let mut protocol = Protocol::<Command>::new(Settings::default())?;
    let players = Players::new(&mut protocol, FirstPerson::new(Default::default(), 60)?, level.world().clone())?;
    let (mut server, kind, mut spawns) = (Server::new(&protocol), players.kind(), level.spawns().iter().cycle());
    let mut spawn = || spawns.next().map(|spawn| Character::at(spawn.position)).ok_or("the level has no spawns");

    // Withheld, and sent.
    let times = Arc::new(Mutex::new([Vec::new(), Vec::new()]));
    let (rule, log) = (LineOfSight::new(&players, SightSettings::default())?, times.clone());
    server.set_interest(move |sighting: &Sighting| {
        let start = Instant::now();
        let (is_sent, time) = (rule.is_relevant(sighting), start.elapsed());
        log.lock().expect("nobody panics with it")[usize::from(is_sent)].push(time);
        is_sent
    });
    let mut clients: Vec<_> = (0..CLIENTS).map(|id| (ClientId(id), Client::new(&protocol))).collect();
    clients.iter().try_for_each(|(id, _)| server.connect(*id))?;
    let link = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(20), 0.0);
    let mut network = SimulatedNetwork::new(link, link, 1)?;

    let (mut in_sight, mut missing) = (0, 0);
    for now in (0..SECONDS * 60).map(|frame| Duration::from_secs(frame) / 60) {
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                server.spawn(kind, Some(owner), &spawn()?)?;
            }
        }
        while server.next_tick(now) {
            players.step_server(&mut server, |_, _, _, _| ());
        }
        // Those who fell off the level are left out.
        let all: Vec<_> = server.entities(kind).filter(|(_, each)| each.position.y > level.bounds().min.y).collect();
        for (id, client) in &mut clients {
            network.exchange(now, &mut server, *id, client);
            while client.next_tick(now, |tick| wander(*id, tick)) {
                players.step_client(client, |_, _, _, _| ());
            }
            let me = all.iter().find_map(|(entity, _)| client.predicted(kind, *entity));
            let Some(eye) = me.filter(|_| now.as_secs() >= 2).map(|me| me.position + Vec3::Y * 1.6) else { continue };
            for (entity, other) in all.iter().filter(|(entity, _)| server.owner(*entity) != Some(*id)) {
                if level.world().ray(eye, other.position + Vec3::Y - eye, Layers::ALL).is_none() {
                    in_sight += 1;
                    missing += u32::from(client.view(kind, *entity).is_none());
                }
            }
        }
    }

    for (name, times) in ["withheld", "sent"].into_iter().zip(&mut *times.lock().expect("nobody panics with it")) {
        times.sort();
        let (mean, median) = (times.iter().sum::<Duration>() / times.len().max(1) as u32, times.get(times.len() / 2));
        println!("{name}: {} pairs, mean {mean:.1?}, median {:.1?}", times.len(), median.unwrap_or(&mean));
    }
    println!("of {in_sight} pairs and frames in plain sight, {missing} had nothing to draw");
    Ok(())
}
