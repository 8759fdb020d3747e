use std::time::Duration;

use surefoot::arena::{Command, Piece, Scatter};
use surefoot::glam::Vec2;
use surefoot::net::{Client, Correction};

use super::brain::{Brain, Sight};
use super::{Blobs, Claim, Input, Player};
use crate::events::keep_first_unexplained;

/// How much a client has predicted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// The ticks through which its player was predicted.
    pub predicted_ticks: u64,
    /// Those that were run again after a correction.
    pub replayed_ticks: u64,
    /// Covered by the centre of its mass. Respawns add nothing.
    pub distance: f64,
}

/// A predicted client whose player is a bot.
#[derive(Debug)]
pub struct Bot<'a> {
    /// The end that a transport talks to.
    pub client: Client<Input>,
    game: &'a Blobs,
    pellets: Scatter,
    brain: Brain,
    claim: Claim,
    others: Vec<Piece>,
    lumps: Vec<Piece>,
    usage: Usage,
    first_unexplained: Option<Correction>,
}

impl<'a> Bot<'a> {
    /// A client that is about to join. The seed decides how it plays.
    pub fn new(game: &'a Blobs, seed: u64) -> Self {
        let (client, pellets, brain) = (Client::new(&game.protocol), game.empty_field.clone(), Brain::new(seed));
        let (claim, others, lumps, usage) = Default::default();
        Self { client, game, pellets, brain, claim, others, lumps, usage, first_unexplained: None }
    }

    /// Runs one frame.
    pub fn update(&mut self, now: Duration) {
        for changes in self.client.receive(self.game.pellets) {
            if self.pellets.apply(&changes).is_err() {
                self.client.disconnect();
            }
        }
        while self.next_tick(now) {
            self.predict();
        }
        keep_first_unexplained(&mut self.client, &mut self.first_unexplained);
    }

    /// The centre of its player, once it has one.
    pub fn position(&self) -> Option<Vec2> {
        self.player().map(|player| player.state.centre())
    }

    /// The pellets, as far as it has been told.
    pub fn pellets(&self) -> &Scatter {
        &self.pellets
    }

    /// What it has done so far.
    pub fn usage(&self) -> &Usage {
        &self.usage
    }

    /// The first correction that nothing excuses.
    pub fn first_unexplained(&self) -> Option<&Correction> {
        self.first_unexplained.as_ref()
    }

    fn player(&self) -> Option<Player> {
        self.client.owned().find_map(|entity| self.client.predicted(self.game.players, entity))
    }

    fn next_tick(&mut self, now: Duration) -> bool {
        let player = self.player();
        if let Some(player) = &player {
            self.claim = self.largest_claim(player).unwrap_or(self.claim);
            if self.brain.wants_to_look() {
                self.look(player);
            }
        }
        self.client.next_tick(now, |_| {
            let command = player.map_or(Command::default(), |player| self.brain.command(&player.state, self.game));
            Input { command, claim: self.claim }
        })
    }

    fn largest_claim(&self, player: &Player) -> Option<Claim> {
        let eaten = self.client.owned().find_map(|entity| self.client.view(self.game.meals, entity))?;
        let owed = eaten.claims().map(|claim| (player.digested.mass_to(claim), claim)).filter(|(mass, _)| *mass > 0.0);
        owed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, claim)| claim)
    }

    /// It plays by what it would draw, and knows no more than a person would.
    fn look(&mut self, me: &Player) {
        let Self { client, game, pellets, others, lumps, .. } = self;
        others.clear();
        for (_, other) in client.entities(game.players).filter(|&(entity, _)| client.owner(entity) != client.id()) {
            others.extend(other.state.pieces.into_iter().flatten());
        }
        lumps.clear();
        lumps.extend(client.entities(game.lumps).map(|(_, lump)| lump));
        self.brain.think(&Sight { game, me: &me.state, others, lumps, pellets });
    }

    fn predict(&mut self) {
        self.client.step(self.game.players, |player, input, step| {
            let before = player.state.centre();
            player.step(input.command, Some(input.claim), self.game);
            if step.is_replay {
                self.usage.replayed_ticks += 1;
            } else {
                self.usage.predicted_ticks += 1;
                self.usage.distance += f64::from(player.state.centre().distance(before));
            }
        });
    }
}
