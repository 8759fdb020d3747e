//! The client, whoever plays it.

use std::time::Duration;

use surefoot::arena::{Command, Scatter};
use surefoot::net::{Client, Correction};

use super::{Blobs, Claim, Input, Player};
use crate::events::keep_first_unexplained;
use crate::{Error, Progress};

/// Whoever is at the controls.
pub(super) trait Pilot {
    /// Called before each tick, and once more in each frame.
    fn look(&mut self, _guest: &Guest, _me: &Player) {}
    fn decide(&mut self, game: &Blobs, me: &Player) -> Command;
}

/// A predicted client.
#[derive(Debug)]
pub struct Guest {
    /// The end that a transport talks to.
    pub client: Client<Input>,
    pub(super) game: Blobs,
    pellets: Scatter,
    claim: Claim,
    predicted_ticks: u64,
    replayed_ticks: u64,
    /// Covered by the centre of its mass. Respawns add nothing.
    distance: f64,
    first_unexplained: Option<Correction>,
}

impl Guest {
    pub(super) fn new(game: &Blobs) -> Self {
        let (client, pellets) = (Client::new(&game.protocol), game.empty_field.clone());
        let (claim, predicted_ticks, replayed_ticks, distance, first_unexplained) = Default::default();
        Self {
            client,
            game: game.clone(),
            pellets,
            claim,
            predicted_ticks,
            replayed_ticks,
            distance,
            first_unexplained,
        }
    }

    /// The pellets, as far as it has been told.
    pub fn pellets(&self) -> &Scatter {
        &self.pellets
    }

    pub(super) fn update(&mut self, now: Duration, pilot: &mut impl Pilot) {
        for changes in self.client.receive(self.game.pellets) {
            if self.pellets.apply(&changes).is_err() {
                self.client.disconnect();
            }
        }
        if self.receive_settings().is_err() {
            self.client.disconnect();
        }
        while self.next_tick(now, pilot) {
            self.predict();
        }
        keep_first_unexplained(&mut self.client, &mut self.first_unexplained);
    }

    pub(super) fn progress(&self) -> Progress<'_> {
        let Self { predicted_ticks, replayed_ticks, distance, .. } = *self;
        let position = self.player().map(|player| player.state.centre().extend(0.0));
        Progress {
            position,
            predicted_ticks,
            replayed_ticks,
            distance,
            first_unexplained: self.first_unexplained.as_ref(),
        }
    }

    fn receive_settings(&mut self) -> Result<(), Error> {
        let newest = self.game.tunings.and_then(|channel| self.client.receive(channel).pop());
        newest.map_or(Ok(()), |json| self.game.adopt(&serde_json::from_slice(&json)?))
    }

    fn player(&self) -> Option<Player> {
        self.client.owned().find_map(|entity| self.client.predicted(self.game.players, entity))
    }

    fn next_tick(&mut self, now: Duration, pilot: &mut impl Pilot) -> bool {
        let player = self.player();
        if let Some(player) = &player {
            self.claim = self.largest_claim(player).unwrap_or(self.claim);
            pilot.look(self, player);
        }
        self.client.next_tick(now, |_| {
            let command = player.map(|player| pilot.decide(&self.game, &player)).unwrap_or_default();
            Input { command, claim: self.claim }
        })
    }

    fn largest_claim(&self, player: &Player) -> Option<Claim> {
        let eaten = self.client.owned().find_map(|entity| self.client.view(self.game.meals, entity))?;
        let owed = eaten.claims().map(|claim| (player.digested.mass_to(claim), claim)).filter(|(mass, _)| *mass > 0.0);
        owed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, claim)| claim)
    }

    fn predict(&mut self) {
        self.client.step(self.game.players, |player, input, step| {
            let before = player.state.centre();
            player.step(input.command, Some(input.claim), &self.game);
            if step.is_replay {
                self.replayed_ticks += 1;
            } else {
                self.predicted_ticks += 1;
                self.distance += f64::from(player.state.centre().distance(before));
            }
        });
    }
}
