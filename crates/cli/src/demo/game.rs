//! What the demo needs of a game.
//!
//! A game is a module with a [`Listing`], whose `run` opens the level, implements [`Game`] and calls `play`. It has one
//! line in each of `Choice` and `Choice::listing`, and its own flags are flattened into `Args`.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use surefoot::glam::Vec3;
use surefoot::motion::SettingsError;
use surefoot::net::{Client, Correction, Server};
use surefoot::wire::Value;

use super::Args;
use crate::picture::PlayerPath;

/// A game, before the command line has been read.
pub(super) struct Listing {
    /// Its flags that not every game has, without the dashes in front. One that ends in `-` is a prefix.
    pub(super) flags: &'static [&'static str],
    /// Takes the flags of its layered settings out of a command line.
    pub(super) take_settings: fn(&mut Vec<OsString>) -> Result<(), SettingsError>,
    pub(super) run: fn(&Args) -> Result<()>,
}

/// The server's side of a match, and the way to its bots.
pub(super) trait Game {
    type Input: Value;
    type Bot;
    type Keys: OwnKeys;

    /// What the server does to a player that no client can predict, as in "respawns and knock-backs".
    const INTERFERENCE: &str;
    /// What an entity update is about, as in "other player that moved".
    const UPDATED: &str = "other player that moved";

    /// A client that is about to join. It has the wrong settings under `--sabotage`.
    fn bot(&self, seed: u64) -> Self::Bot;
    fn server(&mut self) -> &mut Server<Self::Input>;
    fn client(bot: &mut Self::Bot) -> &mut Client<Self::Input>;
    fn update_server(&mut self, now: Duration) -> Result<()>;
    fn update_bot(bot: &mut Self::Bot, now: Duration);
    fn progress(bot: &Self::Bot) -> Progress<'_>;

    /// Called after every frame.
    fn observe(&mut self, _bots: &[Self::Bot]) {}
    /// Called when the time is up, and after each further frame until it returns true.
    fn wind_down(&mut self, _bots: &mut [Self::Bot]) -> bool {
        true
    }

    fn keys(&self, bots: &[Self::Bot]) -> Self::Keys;
    /// What the text says that the match was played on.
    fn place(&self, args: &Args) -> String {
        args.level.display().to_string()
    }

    /// How many of its units are about a metre, which decides how finely paths are kept.
    fn units_per_metre(&self) -> f32 {
        1.0
    }
    fn save_picture(&self, paths: &[PlayerPath], file: &Path) -> Result<()>;
}

/// A game's own keys of the report.
pub(super) trait OwnKeys: Serialize {
    /// Their rows of the text, as labels and values. `speed` is the mean of a player.
    fn rows(&self, speed: f64) -> Vec<(&'static str, String)>;
}

/// How far a bot has got.
pub(super) struct Progress<'a> {
    /// `None` until it has joined. In 2D, z is 0.
    pub(super) position: Option<Vec3>,
    /// One for each tick that it played, however many entities it has.
    pub(super) predicted_ticks: u64,
    pub(super) replayed_ticks: u64,
    pub(super) distance: f64,
    pub(super) first_unexplained: Option<&'a Correction>,
}
