//! The blob game's part of the report.

use serde::Serialize;
use surefoot_games::blobs::{Blobs, Bot, Host};

use crate::demo::game::OwnKeys;

#[derive(Serialize)]
pub(in crate::demo) struct Keys {
    eaten: Eaten,
    deaths: u64,
    splits: u64,
    merges: u64,
    ejections: u64,
    forced_meals: u64,
    mass: Mass,
    pellets: usize,
    clients_with_equal_pellets: usize,
}

#[derive(Serialize)]
struct Eaten {
    pellets: u64,
    pieces: u64,
    lumps: u64,
}

#[derive(Serialize)]
struct Mass {
    entered: f64,
    left: f64,
    in_play: f64,
    of_largest_player: f32,
}

impl Keys {
    pub(super) fn new(game: &Blobs, host: &Host, bots: &[Bot]) -> Self {
        let census = host.census();
        let players = || host.server.entities(game.players()).map(|(_, player)| player.state);
        let lumps = host.server.entities(game.lumps()).map(|(_, lump)| lump);
        let pieces = players().flat_map(|state| state.pieces).flatten().chain(lumps);
        let is_equal = |bot: &&Bot| bot.guest.pellets().iter().eq(host.pellets().iter());
        Self {
            eaten: Eaten { pellets: census.pellets_eaten, pieces: census.pieces_eaten, lumps: census.lumps_eaten },
            deaths: census.deaths,
            splits: census.splits,
            merges: census.merges,
            ejections: census.ejections,
            forced_meals: census.forced_meals,
            mass: Mass {
                entered: census.mass_in,
                left: census.mass_out,
                in_play: pieces.map(|piece| f64::from(piece.mass)).sum::<f64>() + host.undigested_mass(),
                of_largest_player: players().map(|state| state.mass()).max_by(f32::total_cmp).unwrap_or(0.0),
            },
            pellets: host.pellets().len(),
            clients_with_equal_pellets: bots.iter().filter(is_equal).count(),
        }
    }
}

impl OwnKeys for Keys {
    fn rows(&self, speed: f64) -> Vec<(&'static str, String)> {
        let Self { deaths, splits, merges, ejections, clients_with_equal_pellets: equal, .. } = self;
        let (Eaten { pellets, pieces, lumps }, Mass { entered, left, in_play, of_largest_player }) =
            (&self.eaten, &self.mass);
        vec![
            ("movement", format!("{speed:.0} units a second; {splits} splits, {merges} merges, {ejections} ejections")),
            ("eaten", format!("{pellets} pellets, {lumps} lumps, and {pieces} pieces, of which {deaths} were a last")),
            (
                "mass",
                format!(
                    "{entered:.1} came and {left:.1} went; {in_play:.1} in play, {of_largest_player:.1} in the leader"
                ),
            ),
            ("pellets", format!("{} at the end, the same on {equal} of the clients", self.pellets)),
        ]
    }
}
