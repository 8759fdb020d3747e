//! A match over a bad link, hashed by what its clients predict.
//!
//! The hash holds nothing that depends on when a packet came, so the netcode can be tuned without changing it.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, ensure};
use glam::Vec3;
use surefoot_collide::{Moment, Scene};
use surefoot_level::Level;
use surefoot_motion::{Character, Command, Controller, FirstPerson, FirstPersonSettings};
use surefoot_net::{
    Client, ClientId, Conditions, Protocol, Server, ServerEvent, Settings, SimulatedNetwork, Step, Tick,
};

use crate::spatial::Walker;
use crate::{TICK_RATE, Trace};

/// Nobody moves before this tick, by which all have joined.
const START: u64 = 180;
/// The server knocks everyone about, unforeseen, at the start of each round. By its end they have replayed.
const ROUND: u64 = 120;
const END: u64 = START + 6 * ROUND;

pub(crate) fn predictions(trace: &mut Trace) -> Result<()> {
    let level = Level::course();
    let scene = Scene::new(level.world().clone(), TICK_RATE)?;
    let controller =
        FirstPerson::new(FirstPersonSettings::with(|it| it.gravity = trace.nudged(it.gravity)), TICK_RATE)?;
    let round_of = |step: &Step| step.tick.0.checked_sub(START).map(|ticks| (ticks / ROUND, ticks % ROUND));
    let walk = |me: &mut Character, command: &Command, step: &Step, ends: &mut BTreeMap<_, _>| {
        let Some((round, tick)) = round_of(step) else { return };
        controller.step(me, *command, &scene.at(Moment(step.tick.0)));
        if tick == ROUND - 1 {
            ends.insert((step.owner, round), *me);
        }
    };

    let mut settings = Settings::default();
    settings.input_wait = Duration::from_millis(500);
    let mut protocol = Protocol::<Command>::new(settings)?;
    let kind = protocol.add_kind::<Character>("player")?;
    let bad = Conditions::from_round_trip(Duration::from_millis(120), Duration::from_millis(15), 0.1);
    let (mut server, mut network) = (Server::new(&protocol), SimulatedNetwork::new(bad, bad, 0)?);
    let mut clients = [0, 1, 2].map(|id| (ClientId(id), Client::new(&protocol), script(id)));
    clients.iter().try_for_each(|(id, ..)| server.connect(*id))?;

    let (mut truths, mut predictions) = (BTreeMap::new(), BTreeMap::new());
    for now in (0..END + ROUND / 2).map(|frame| Duration::from_secs(frame) / TICK_RATE) {
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                server.spawn(kind, Some(owner), &Character::at(level.spawns()[owner.0 as usize].position))?;
            }
        }
        while server.next_tick(now) {
            server.step(kind, |me, command, step| {
                if round_of(step).is_some_and(|(_, tick)| tick == 0) {
                    me.velocity += Vec3::new(2.0, 5.0, -1.0);
                }
                walk(me, command, step, &mut truths);
            });
        }
        for (id, client, script) in &mut clients {
            network.exchange(now, &mut server, *id, client);
            while client.next_tick(now, |Tick(tick)| script.get(tick as usize).copied().unwrap_or_default()) {
                client.step(kind, |me, command, step| walk(me, command, step, &mut predictions));
            }
        }
    }
    ensure!(predictions == truths, "the clients did not end their rounds where the server did");
    trace.count("rounds", predictions.len() as u64);
    trace.count(
        "clients_that_replayed",
        clients.iter().filter(|(_, it, _)| it.stats().replayed_ticks > 0).count() as u64,
    );
    trace.add_all(predictions.into_values());
    Ok(())
}

/// A command for each tick.
fn script(seed: u64) -> Vec<Command> {
    let mut walker = Walker::new(seed);
    (0..END).map(|_| walker.command()).collect()
}
