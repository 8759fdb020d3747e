use std::time::Duration;

use surefoot::motion::{Character2d, Command2d};
use surefoot::net::{Client, Correction};

use super::brain::Brain;
use super::{Playground, Usage};
use crate::events::keep_first_unexplained;

/// A predicted client whose player is a bot.
#[derive(Debug)]
pub struct Bot<'a> {
    /// The end that a transport talks to.
    pub client: Client<Command2d>,
    game: &'a Playground<'a>,
    brain: Brain,
    usage: Usage,
    first_unexplained: Option<Correction>,
}

impl<'a> Bot<'a> {
    /// A client that is about to join. The seed decides how it plays.
    pub fn new(game: &'a Playground<'a>, seed: u64) -> Self {
        let client = Client::new(&game.protocol);
        Self { client, game, brain: Brain::new(seed), usage: Usage::default(), first_unexplained: None }
    }

    /// Runs one frame.
    pub fn update(&mut self, now: Duration) {
        let game = self.game;
        while self.next_tick(now) {
            game.players.step_client(&mut self.client, |player, &command, events, step| {
                self.usage.count(game, player, command, events, step);
            });
        }
        keep_first_unexplained(&mut self.client, &mut self.first_unexplained);
    }

    /// Its player, once it has one.
    pub fn player(&self) -> Option<Character2d> {
        self.client.owned().find_map(|entity| self.client.predicted(self.game.players.kind(), entity))
    }

    /// What it has done so far.
    pub fn usage(&self) -> &Usage {
        &self.usage
    }

    /// The first correction that nothing excuses.
    pub fn first_unexplained(&self) -> Option<&Correction> {
        self.first_unexplained.as_ref()
    }

    fn next_tick(&mut self, now: Duration) -> bool {
        let me = self.player();
        self.client.next_tick(now, |tick| me.map(|me| self.brain.decide(&me, self.game, tick)).unwrap_or_default())
    }
}
