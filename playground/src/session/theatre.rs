//! A recording, in the place of a match.

use anyhow::Result;
use bevy::math::Vec3;
use surefoot::net::{ClientId, Playback, Recording};
use surefoot_games::{Recorded, Viewing};

use super::seat::PictureOf;
use super::{Picture, Reading, Shown};

type Players = dyn Fn(&Playback) -> Vec<(ClientId, Vec3)> + Send + Sync;
type Painter = dyn FnMut(&mut Playback, ClientId, f32) -> Option<Picture> + Send + Sync;

pub(crate) struct Theatre {
    /// Since the recording's start. The next frame goes there.
    pub(crate) seconds: f64,
    pub(crate) speed: f64,
    pub(crate) is_paused: bool,
    pub(crate) followed: Option<ClientId>,
    playback: Playback,
    players: Box<Players>,
    painter: Box<Painter>,
}

impl Theatre {
    pub(super) fn new<G>(game: &G, recording: Recording, wrap: fn(PictureOf<G>) -> Picture) -> Result<Self>
    where
        G: Recorded<Viewer: Sync> + Send + Sync,
    {
        let (playback, mut viewer, game) = (Playback::new(game.protocol(), recording)?, game.viewer()?, game.clone());
        Ok(Self {
            seconds: 0.0,
            speed: 1.0,
            is_paused: false,
            followed: None,
            playback,
            players: Box::new(move |playback| game.players_in(playback)),
            painter: Box::new(move |playback, followed, seconds| viewer.picture(playback, followed, seconds).map(wrap)),
        })
    }

    /// In seconds.
    pub(crate) fn length(&self) -> f64 {
        let recording = self.playback.recording();
        (recording.end().0 - recording.start().0) as f64 / f64::from(recording.tick_rate())
    }

    pub(crate) fn follow_next(&mut self) {
        let players = || (self.players)(&self.playback).into_iter().map(|(player, _)| player);
        self.followed = players().filter(|player| Some(*player) > self.followed).min().or_else(|| players().min());
    }

    /// At the end, it starts again.
    pub(crate) fn play_or_pause(&mut self) {
        if self.seconds >= self.length() {
            (self.seconds, self.is_paused) = (0.0, false);
        } else {
            self.is_paused = !self.is_paused;
        }
    }

    pub(super) fn frame(&mut self, seconds: f32) -> Result<Shown> {
        let played = if self.is_paused { 0.0 } else { self.speed * f64::from(seconds) };
        self.seconds = (self.seconds + played).clamp(0.0, self.length());
        let recording = self.playback.recording();
        self.playback.seek(recording.start().0 as f64 + self.seconds * f64::from(recording.tick_rate()))?;

        let players = (self.players)(&self.playback);
        let followed = players.iter().find(|(player, _)| Some(*player) == self.followed).or(players.first());
        self.followed = followed.map(|(player, _)| *player).or(self.followed);
        let picture = followed.and_then(|(player, _)| (self.painter)(&mut self.playback, *player, seconds));
        let reading = Reading { position: followed.map(|(_, position)| *position), ..Reading::default() };
        Ok(Shown { picture, reading, ghosts: Vec::new() })
    }
}
