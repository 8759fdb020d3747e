use surefoot::arena::{Command, Events, State};
use surefoot::wire::Wire;

use super::{Blobs, Claim, Meals};

/// The most pieces that a player has.
pub const PIECES: usize = 16;

/// One tick of a player's wishes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub struct Input {
    /// Where it points, and whether it splits or ejects.
    pub command: Command,
    /// What it grows by. Repeating it does nothing, and costs nothing to send.
    pub claim: Claim,
}

/// All that a client predicts.
#[derive(Clone, Copy, Debug, PartialEq, Wire)]
pub struct Player {
    /// Its pieces.
    pub state: State<PIECES>,
    /// The part of its meals that has become mass.
    pub(super) digested: Meals,
}

impl Player {
    /// The step of both ends. Also returns the mass that did not fit into a piece.
    pub(super) fn step(&mut self, command: Command, claim: Option<Claim>, game: &Blobs) -> (Events<PIECES>, f32) {
        let spilt = claim.map_or(0.0, |claim| self.digest(claim, game.motor.rules()));
        (game.motor.step(&mut self.state, command, &game.arena), spilt)
    }
}
