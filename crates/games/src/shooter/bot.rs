use std::time::Duration;

use surefoot::glam::Vec3;
use surefoot::motion::{Command, FirstPersonState};
use surefoot::net::{Cause, Client, ClientEvent, Correction};

use super::Shooter;
use super::brain::Brain;

/// A predicted client whose player is a bot.
#[derive(Debug)]
pub struct Bot<'a> {
    /// The end that a transport talks to.
    pub client: Client<Command>,
    game: &'a Shooter<'a>,
    brain: Brain,
    distance: f64,
    first_unexplained: Option<Correction>,
}

impl<'a> Bot<'a> {
    /// A client that is about to join. The seed decides how it plays.
    pub fn new(game: &'a Shooter<'a>, seed: u64) -> Self {
        let client = Client::new(&game.protocol);
        Self { client, game, brain: Brain::new(seed), distance: 0.0, first_unexplained: None }
    }

    /// Runs one frame.
    pub fn update(&mut self, now: Duration) {
        let (players, world) = (&self.game.players, self.game.level.world());
        loop {
            let me = self.player();
            if !self.client.next_tick(now, |_| me.map(|me| self.brain.decide(&me, world)).unwrap_or_default()) {
                break;
            }
            self.client.step(players.kind(), |player, command, step| {
                let from = player.position;
                players.step(player, command, step);
                if !step.is_replay {
                    self.distance += f64::from((player.position - from).with_y(0.0).length());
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

    /// The metres that it has covered, as seen from above. Falls and respawns add nothing.
    pub fn distance(&self) -> f64 {
        self.distance
    }

    /// The first correction that nothing excuses.
    pub fn first_unexplained(&self) -> Option<&Correction> {
        self.first_unexplained.as_ref()
    }

    fn player(&self) -> Option<FirstPersonState> {
        self.client.predicted(self.game.players.kind(), self.client.owned().next()?)
    }
}
