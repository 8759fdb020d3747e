use std::time::Duration;

use surefoot::collide::Moment;
use surefoot::motion::{Character, Events};
use surefoot::net::{Client, Tick};

use super::brain::Brain;
use super::guest::{Glimpse, Pilot};
use super::gunner::Gunner;
use super::{Arms, Guest, Input, Shooter};
use crate::{Playing, Progress};

/// A client whose player is a bot.
#[derive(Debug)]
pub struct Bot {
    /// The client.
    pub guest: Guest,
    /// While this is set, it only moves.
    pub holds_fire: bool,
    mind: Mind,
}

#[derive(Debug)]
struct Mind {
    brain: Brain,
    gunner: Gunner,
}

impl Bot {
    pub(super) fn new(game: &Shooter, seed: u64) -> Self {
        let mind = Mind { brain: Brain::new(seed), gunner: Gunner::new(seed) };
        Self { guest: Guest::new(game), holds_fire: false, mind }
    }
}

impl Playing<Input> for Bot {
    fn client(&mut self) -> &mut Client<Input> {
        &mut self.guest.client
    }

    fn update(&mut self, now: Duration) {
        self.guest.update(now, &mut self.mind);
        self.guest.glimpse = (self.mind.gunner.is_looking() && !self.holds_fire).then(|| self.guest.look());
    }

    fn progress(&self) -> Progress<'_> {
        self.guest.progress()
    }
}

impl Pilot for Mind {
    fn decide(&mut self, game: &Shooter, me: (&Character, &Arms), glimpse: Option<&Glimpse>, tick: Tick) -> Input {
        let command = self.brain.decide(me.0, game, Moment(tick.0));
        self.gunner.aim(game, me, glimpse, command, tick)
    }

    fn follow(&mut self, events: &Events) {
        self.brain.follow(events);
    }
}
