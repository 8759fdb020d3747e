//! What the demo needs of a game, besides running it.
//!
//! A game is a module with a [`Listing`], whose `run` opens the level and calls `play` with a [`Referee`]. It has one
//! line in each of `Choice` and `choice::listing`, and its own flags are flattened into `Args`.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use surefoot::dedicated::RecordingFile;
use surefoot_games::Game;

use super::Args;
use crate::picture::PlayerPath;

/// A game, before the command line has been read.
pub(super) struct Listing {
    /// Its flags that not every game has, without the dashes in front. One that ends in `-` is a prefix.
    pub(super) flags: &'static [&'static str],
    pub(super) run: fn(&Args) -> Result<()>,
}

/// A server and its clients.
pub(super) struct Match<G: Game> {
    pub(super) game: G,
    pub(super) host: G::Host,
    pub(super) bots: Vec<G::Bot>,
    pub(super) recording: Option<RecordingFile>,
}

/// Watches a match of one game, and reports on it.
pub(super) trait Referee<G: Game> {
    type Keys: OwnKeys;

    /// What the server does to a player that no client can predict, as in "respawns and knock-backs".
    const INTERFERENCE: &str;
    /// What an entity update is about, as in "other player that moved".
    const UPDATED: &str = "other player that moved";

    /// Called after every frame.
    fn observe(&mut self, _play: &Match<G>) {}
    /// Called when the time is up, and after each further frame until it returns true.
    fn wind_down(&mut self, _play: &mut Match<G>) -> bool {
        true
    }

    fn keys(&self, play: &Match<G>) -> Self::Keys;
    /// What the text says that the match was played on.
    fn place(_game: &G, args: &Args) -> String {
        args.level.display().to_string()
    }

    /// How many of its units are about a metre, which decides how finely paths are kept.
    fn units_per_metre(_game: &G) -> f32 {
        1.0
    }
    fn save_picture(play: &Match<G>, paths: &[PlayerPath], file: &Path) -> Result<()>;
}

/// A game's own keys of the report.
pub(super) trait OwnKeys: Serialize {
    /// Their rows of the text, as labels and values. `speed` is the mean of a player.
    fn rows(&self, speed: f64) -> Vec<(&'static str, String)>;
}
