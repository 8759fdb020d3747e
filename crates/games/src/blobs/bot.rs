use std::time::Duration;

use surefoot::arena::{Command, Piece};
use surefoot::net::Client;

use super::brain::{Brain, Sight};
use super::guest::Pilot;
use super::{Blobs, Guest, Input, Player};
use crate::{Playing, Progress};

/// A client whose player is a bot.
#[derive(Debug)]
pub struct Bot {
    /// The client.
    pub guest: Guest,
    mind: Mind,
}

#[derive(Debug)]
struct Mind {
    brain: Brain,
    /// These two are kept for their room.
    others: Vec<Piece>,
    lumps: Vec<Piece>,
}

impl Bot {
    pub(super) fn new(game: &Blobs, seed: u64) -> Self {
        Self { guest: Guest::new(game), mind: Mind { brain: Brain::new(seed), others: Vec::new(), lumps: Vec::new() } }
    }
}

impl Playing<Input> for Bot {
    fn client(&mut self) -> &mut Client<Input> {
        &mut self.guest.client
    }

    fn update(&mut self, now: Duration) {
        self.guest.update(now, &mut self.mind);
    }

    fn progress(&self) -> Progress<'_> {
        self.guest.progress()
    }
}

impl Pilot for Mind {
    /// It plays by what it would draw, and knows no more than a person would.
    fn look(&mut self, guest: &Guest, me: &Player) {
        let (Self { brain, others, lumps }, Guest { client, game, .. }) = (self, guest);
        if !brain.wants_to_look() {
            return;
        }
        others.clear();
        for (_, other) in client.entities(game.players).filter(|&(entity, _)| client.owner(entity) != client.id()) {
            others.extend(other.state.pieces.into_iter().flatten());
        }
        lumps.clear();
        lumps.extend(client.entities(game.lumps).map(|(_, lump)| lump));
        brain.think(&Sight { game, me: &me.state, others, lumps, pellets: guest.pellets() });
    }

    fn decide(&mut self, game: &Blobs, me: &Player) -> Command {
        self.brain.command(&me.state, game)
    }
}
