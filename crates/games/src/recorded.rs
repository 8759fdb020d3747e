//! What a program needs in order to use a recording of any of the games.

use surefoot::glam::Vec3;
use surefoot::net::{ClientId, Playback, Replay, Tick};

use crate::{Error, Game, Presenting};

/// In ticks: an older event is one that a seek has passed over.
const FRESH: f64 = 15.0;
/// In ticks: what a speed is the mean over.
const SPAN: f64 = 6.0;

/// A game whose recordings can be simulated again and watched.
pub trait Recorded: Game {
    /// It draws what a person's client does.
    type Viewer: Viewing<Picture = <Self::Person as Presenting>::Picture> + Send;

    /// What to call in each tick of a replay.
    fn replayer(&self) -> impl FnMut(&mut Replay<Self::Input>) -> Result<(), Error>;
    /// Who is in the match at that moment, and where. In 2D, z is 0.
    fn players_in(&self, playback: &Playback) -> Vec<(ClientId, Vec3)>;
    /// With a camera of its own.
    fn viewer(&self) -> Result<Self::Viewer, Error>;
}

/// Turns a playback into pictures.
pub trait Viewing {
    /// What to draw.
    type Picture;

    /// This frame, which comes so many seconds after the last. There is none unless the followed player is in the match.
    fn picture(&mut self, playback: &mut Playback, followed: ClientId, seconds: f32) -> Option<Self::Picture>;
}

/// Only its owner is sent a player's velocity, so a viewer has to work it out.
#[derive(Debug, Default)]
pub(crate) struct Speedometer {
    mark: Option<(ClientId, f64, Vec3)>,
    velocity: Vec3,
}

impl Speedometer {
    pub(crate) fn measure(&mut self, playback: &Playback, player: ClientId, position: Vec3) -> Vec3 {
        let (now, tick_rate) = (playback.tick(), f64::from(playback.recording().tick_rate()));
        self.velocity =
            match self.mark.filter(|&(marked, then, _)| marked == player && (then..then + tick_rate).contains(&now)) {
                Some((_, then, _)) if now - then < SPAN => return self.velocity,
                Some((_, then, from)) => (position - from) * (tick_rate / (now - then)) as f32,
                None => Vec3::ZERO,
            };
        self.mark = Some((player, now, position));
        self.velocity
    }
}

pub(crate) fn is_fresh(Tick(happened): Tick, now: f64) -> bool {
    now - (happened as f64) < FRESH
}
