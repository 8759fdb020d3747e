use std::time::Duration;

use surefoot::motion::Command2d;
use surefoot::net::Client;

use super::brain::Brain;
use super::{Guest, Platforms};
use crate::{Playing, Progress};

/// A client whose player is a bot.
#[derive(Debug)]
pub struct Bot {
    /// The client.
    pub guest: Guest,
    brain: Brain,
}

impl Bot {
    pub(super) fn new(game: &Platforms, seed: u64) -> Self {
        Self { guest: Guest::new(game), brain: Brain::new(seed) }
    }
}

impl Playing<Command2d> for Bot {
    fn client(&mut self) -> &mut Client<Command2d> {
        &mut self.guest.client
    }

    fn update(&mut self, now: Duration) {
        self.guest.update(now, |me, game, tick| self.brain.decide(me, game, tick), |_, _| {});
    }

    fn progress(&self) -> Progress<'_> {
        self.guest.progress()
    }
}
