//! What really happened in the timed ticks, which shows that the server was not quick by doing less.

use anyhow::{Result, ensure};
use serde::Serialize;
use surefoot::glam::{Vec3, Vec3Swizzles};
use surefoot::motion::Character;
use surefoot::net::{ClientStats, ServerStats};

use super::TICK_RATE;
use super::bot::Bot;
use super::host::Host;

/// A longer step, in metres, is a respawn.
const LONGEST_STEP: f32 = 1.0;

/// Rates are for one player and one second.
#[derive(Clone, Copy, Serialize)]
pub struct Work {
    /// The others that a client shows: the mean, and the least and most that it was in any second.
    pub seen: f64,
    pub seen_range: [f64; 2],
    /// Changes to others, as the server counts them.
    pub updates_sent: f64,
    /// As the clients count them: those, the client's own, and others that come into view.
    pub states_decoded: f64,
    pub inputs_run: f64,
    pub bytes_down: f64,
    pub bytes_up: f64,
    /// Over the ground.
    pub metres: f64,
    pub ground_share: f64,
    pub falls: u64,
    pub predictions_checked: u64,
}

pub struct Census {
    server_before: ServerStats,
    clients_before: Vec<ClientStats>,
    feet: Vec<Vec3>,
    ticks: u32,
    metres: f64,
    grounded: u64,
    seen: Vec<f64>,
}

impl Census {
    pub fn start(host: &Host, bots: &[Bot]) -> Result<Self> {
        let feet: Vec<_> = characters(host).map(|character| character.position).collect();
        ensure!(feet.len() == bots.len(), "only {} of {} players joined", feet.len(), bots.len());
        let (server_before, clients_before) =
            (host.server.stats(), bots.iter().map(|bot| bot.client.stats()).collect());
        Ok(Self { server_before, clients_before, feet, ticks: 0, metres: 0.0, grounded: 0, seen: Vec::new() })
    }

    pub fn count(&mut self, host: &Host, bots: &[Bot]) {
        for (character, feet) in characters(host).zip(&mut self.feet) {
            let step = std::mem::replace(feet, character.position).xz().distance(character.position.xz());
            self.metres += if step < LONGEST_STEP { step.into() } else { 0.0 };
            self.grounded += u64::from(character.is_grounded());
        }
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICK_RATE) {
            let shown = |bot: &Bot| bot.client.entities(host.venue.players.kind()).count() - bot.client.owned().count();
            self.seen.push(bots.iter().map(shown).sum::<usize>() as f64 / bots.len() as f64);
        }
    }

    pub fn finish(self, host: &Host, bots: &[Bot]) -> Result<Work> {
        let server = |count: fn(&ServerStats) -> u64| count(&host.server.stats()) - count(&self.server_before);
        let clients = |count: fn(&ClientStats) -> u64| -> u64 {
            bots.iter().zip(&self.clients_before).map(|(bot, before)| count(&bot.client.stats()) - count(before)).sum()
        };
        ensure!(host.server.clients().count() == bots.len(), "some players left");
        for (what, count) in [
            ("updates were put off by the budget", server(|stats| stats.deferred)),
            ("inputs were guessed", server(|stats| stats.inputs_guessed)),
            ("snapshot datagrams were lost", server(|stats| stats.datagrams_lost)),
            ("datagrams did not decode", clients(|stats| stats.traffic.malformed + stats.traffic.stale)),
            ("predictions were wrong for no reason", clients(|stats| stats.corrections.unexplained)),
        ] {
            ensure!(count == 0, "{count} {what}");
        }

        let steps = f64::from(self.ticks) * bots.len() as f64;
        let rate = |count: f64| count / steps * f64::from(TICK_RATE);
        Ok(Work {
            seen: self.seen.iter().sum::<f64>() / self.seen.len() as f64,
            seen_range: [f64::min, f64::max].map(|pick| self.seen.iter().copied().reduce(pick).unwrap_or_default()),
            updates_sent: rate(server(|stats| stats.entity_updates) as f64),
            states_decoded: rate(clients(|stats| stats.states_received) as f64),
            inputs_run: rate(server(|stats| stats.inputs_run) as f64),
            bytes_down: rate(clients(|stats| stats.traffic.bytes_received) as f64),
            bytes_up: rate(server(|stats| stats.traffic.bytes_received) as f64),
            metres: rate(self.metres),
            ground_share: self.grounded as f64 / steps,
            falls: host.falls,
            predictions_checked: clients(|stats| stats.predictions_checked),
        })
    }
}

fn characters(host: &Host) -> impl Iterator<Item = Character> {
    host.server.entities(host.venue.players.kind()).map(|(_, character)| character)
}
