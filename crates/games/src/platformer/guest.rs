//! The client, whoever plays it.

use std::time::Duration;

use surefoot::motion::{Character2d, Command2d, Events2d};
use surefoot::net::{Client, Correction, Tick};

use super::{Platforms, Usage};
use crate::Progress;
use crate::events::keep_first_unexplained;

/// A predicted client.
#[derive(Debug)]
pub struct Guest {
    /// The end that a transport talks to.
    pub client: Client<Command2d>,
    pub(super) game: Platforms,
    usage: Usage,
    first_unexplained: Option<Correction>,
}

impl Guest {
    pub(super) fn new(game: &Platforms) -> Self {
        Self {
            client: Client::new(&game.protocol),
            game: game.clone(),
            usage: Usage::default(),
            first_unexplained: None,
        }
    }

    /// What it has done so far.
    pub fn usage(&self) -> &Usage {
        &self.usage
    }

    /// `follow` is called once for each tick, and not for its replays.
    pub(super) fn update(
        &mut self,
        now: Duration,
        mut decide: impl FnMut(&Character2d, &Platforms, Tick) -> Command2d,
        mut follow: impl FnMut(&Character2d, &Events2d),
    ) {
        if self.game.players.receive_changes(&mut self.client).is_err() {
            self.client.disconnect();
        }
        let (game, mut me) = (&self.game, self.player());
        while self.client.next_tick(now, |tick| me.map(|me| decide(&me, game, tick)).unwrap_or_default()) {
            game.players.step_client(&mut self.client, |player, &command, events, step| {
                self.usage.count(game, player, command, events, step);
                if !step.is_replay {
                    follow(player, events);
                }
            });
            me = self.player();
        }
        keep_first_unexplained(&mut self.client, &mut self.first_unexplained);
    }

    pub(super) fn progress(&self) -> Progress<'_> {
        let Usage { predicted_ticks, replayed_ticks, distance, .. } = self.usage;
        let position = self.player().map(|me| me.position.extend(0.0));
        Progress {
            position,
            predicted_ticks,
            replayed_ticks,
            distance,
            first_unexplained: self.first_unexplained.as_ref(),
        }
    }

    fn player(&self) -> Option<Character2d> {
        self.client.owned().find_map(|entity| self.client.predicted(self.game.players.kind(), entity))
    }
}
