//! The shooter's own part of the report.

use serde::Serialize;
use surefoot::net::ClientStats;
use surefoot_games::shooter::{Bot, Host, Usage};

use super::shots::Shots;
use crate::demo::game::OwnKeys;

#[derive(Serialize)]
pub(super) struct Keys {
    respawns: u64,
    knock_backs: u64,
    shots: Shots,
    projectiles: Projectiles,
    /// Of all players together.
    seconds_spent: SecondsSpent,
    launches: u64,
}

#[derive(Serialize)]
struct Projectiles {
    confirmed: u64,
    adjusted: u64,
    rejected: u64,
}

#[derive(Serialize)]
struct SecondsSpent {
    on_platforms: f64,
    on_turntables: f64,
    on_ice: f64,
    on_ladders: f64,
    swimming: f64,
    sliding: f64,
    in_third_person: f64,
}

impl Keys {
    pub(super) fn new(host: &Host, bots: &[Bot], shots: Shots) -> Self {
        let sum = |count: fn(ClientStats) -> u64| bots.iter().map(|bot| count(bot.guest.client.stats())).sum::<u64>();
        let used = |amount: fn(&Usage) -> f64| bots.iter().map(|bot| amount(bot.guest.usage())).sum::<f64>();
        Self {
            respawns: host.respawns(),
            knock_backs: host.knock_backs(),
            shots,
            projectiles: Projectiles {
                confirmed: sum(|stats| stats.spawns_confirmed),
                adjusted: sum(|stats| stats.spawns_adjusted),
                rejected: sum(|stats| stats.spawns_rejected),
            },
            seconds_spent: SecondsSpent {
                on_platforms: used(|usage| usage.on_platforms),
                on_turntables: used(|usage| usage.on_turntables),
                on_ice: used(|usage| usage.on_ice),
                on_ladders: used(|usage| usage.on_ladders),
                swimming: used(|usage| usage.swimming),
                sliding: used(|usage| usage.sliding),
                in_third_person: used(|usage| usage.in_third_person),
            },
            launches: bots.iter().map(|bot| bot.guest.usage().launches).sum(),
        }
    }
}

impl OwnKeys for Keys {
    fn rows(&self, speed: f64) -> Vec<(&'static str, String)> {
        let Self { respawns, launches, knock_backs, .. } = self;
        let Projectiles { confirmed, adjusted, rejected } = self.projectiles;
        vec![
            ("movement", format!("{speed:.1} m/s a player, {respawns} respawns, {launches} launches")),
            ("seconds", self.seconds_spent.to_text()),
            ("shots", self.shots.to_text()),
            (
                "rockets",
                format!("{confirmed} confirmed ({adjusted} adjusted), {rejected} rejected, {knock_backs} knock-backs"),
            ),
        ]
    }
}

impl SecondsSpent {
    fn to_text(&self) -> String {
        let all = [
            (self.in_third_person, "in third person"),
            (self.on_platforms + self.on_turntables, "riding"),
            (self.on_ice, "on ice"),
            (self.on_ladders, "climbing"),
            (self.swimming, "swimming"),
            (self.sliding, "sliding"),
        ];
        all.map(|(seconds, what)| format!("{seconds:.0} {what}")).join(", ")
    }
}
