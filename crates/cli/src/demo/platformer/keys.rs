//! The platformer's own part of the report.

use serde::Serialize;
use surefoot_games::platformer::{Bot, Host, Usage};

use crate::demo::game::OwnKeys;

#[derive(Serialize)]
pub(super) struct Keys {
    scale: f32,
    respawns: u64,
    falls: u64,
    input_changes: u64,
    moves: Moves,
    /// Of all players together.
    seconds_spent: SecondsSpent,
}

#[derive(Serialize)]
struct Moves {
    jumps: u64,
    short_jumps: u64,
    gaps_jumped: u64,
    walls_cleared: u64,
    wall_jumps: u64,
    drops: u64,
    switches: u64,
}

#[derive(Serialize)]
struct SecondsSpent {
    in_air: f64,
    on_platforms: f64,
    wall_sliding: f64,
    plain: f64,
}

impl Keys {
    pub(super) fn new(host: &Host, bots: &[Bot], scale: f32) -> Self {
        let count = |count: fn(&Usage) -> u64| bots.iter().map(|bot| bot.guest.usage()).map(count).sum();
        let time = |seconds: fn(&Usage) -> f64| bots.iter().map(|bot| bot.guest.usage()).map(seconds).sum();
        Self {
            scale,
            respawns: host.respawns(),
            falls: host.falls(),
            input_changes: count(|usage| usage.input_changes),
            moves: Moves {
                jumps: count(|usage| usage.jumps),
                short_jumps: count(|usage| usage.short_jumps),
                gaps_jumped: count(|usage| usage.gaps_jumped),
                walls_cleared: count(|usage| usage.walls_cleared),
                wall_jumps: count(|usage| usage.wall_jumps),
                drops: count(|usage| usage.drops),
                switches: count(|usage| usage.switches),
            },
            seconds_spent: SecondsSpent {
                in_air: time(|usage| usage.in_air),
                on_platforms: time(|usage| usage.on_platforms),
                wall_sliding: time(|usage| usage.wall_sliding),
                plain: time(|usage| usage.plain),
            },
        }
    }
}

impl OwnKeys for Keys {
    fn rows(&self, speed: f64) -> Vec<(&'static str, String)> {
        let Self { scale, respawns, falls, .. } = self;
        let Moves { jumps, short_jumps, gaps_jumped, walls_cleared, wall_jumps, drops, switches } = self.moves;
        let SecondsSpent { in_air, on_platforms, wall_sliding, plain } = self.seconds_spent;
        let seconds = format!("{in_air:.0} in the air, {on_platforms:.0} riding, {wall_sliding:.0} sliding down walls");
        vec![
            ("movement", format!("{speed:.0} px/s a player at a scale of {scale:.2}")),
            ("respawns", format!("{falls} after a fall, {} from a trap", respawns - falls)),
            ("jumps", format!("{jumps}: {short_jumps} short, {gaps_jumped} over gaps, {walls_cleared} over walls")),
            ("other moves", format!("{wall_jumps} wall jumps, {drops} drops, {switches} changes of controller")),
            ("seconds", format!("{seconds}, {plain:.0} under the plain controller")),
        ]
    }
}
