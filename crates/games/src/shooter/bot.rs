use std::time::Duration;

use surefoot::collide::Moment;
use surefoot::glam::Vec3;
use surefoot::motion::{Character, Command};
use surefoot::net::{Cause, Client, ClientEvent, Correction, Tick};

use super::brain::Brain;
use super::{Shooter, Usage};

/// A predicted client whose player is a bot.
#[derive(Debug)]
pub struct Bot<'a> {
    /// The end that a transport talks to.
    pub client: Client<Command>,
    game: &'a Shooter<'a>,
    brain: Brain,
    usage: Usage,
    first_unexplained: Option<Correction>,
}

impl<'a> Bot<'a> {
    /// A client that is about to join. The seed decides how it plays.
    pub fn new(game: &'a Shooter<'a>, seed: u64) -> Self {
        let client = Client::new(&game.protocol);
        Self { client, game, brain: Brain::new(seed), usage: Usage::default(), first_unexplained: None }
    }

    /// Runs one frame.
    pub fn update(&mut self, now: Duration) {
        let game = self.game;
        loop {
            let me = self.player();
            let decide = |tick: Tick| me.map(|me| self.brain.decide(&me, game, Moment(tick.0))).unwrap_or_default();
            if !self.client.next_tick(now, decide) {
                break;
            }
            game.players.step_client(&mut self.client, |player, _, events, step| {
                if !step.is_replay {
                    self.usage.count(game, player, events, step);
                    self.brain.follow(events);
                }
            });
        }
        while let Some(event) = self.client.poll_event() {
            if let ClientEvent::Corrected(correction @ Correction { cause: Cause::Unexplained, .. }) = event {
                self.first_unexplained.get_or_insert(correction);
            }
        }
    }

    /// Where its player's feet are, once it has one.
    pub fn position(&self) -> Option<Vec3> {
        self.player().map(|player| player.position)
    }

    /// What it has done so far.
    pub fn usage(&self) -> &Usage {
        &self.usage
    }

    /// The first correction that nothing excuses.
    pub fn first_unexplained(&self) -> Option<&Correction> {
        self.first_unexplained.as_ref()
    }

    fn player(&self) -> Option<Character> {
        self.client.predicted(self.game.players.kind(), self.client.owned().next()?)
    }
}
