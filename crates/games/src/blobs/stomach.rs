//! How a meal, which only the server can decide, becomes mass, which the client predicts.

use surefoot::arena::MassRules;
use surefoot::wire::Wire;

use super::{PIECES, Player};

/// The most grains that can wait in one slot: more than any piece holds, and still exact as an `f32`.
const MOST_OWED: u32 = 1 << 24;

/// A client's word that it has heard of a meal.
///
/// If the server added each pellet to a player with `set`, it would correct the client several times a second, and each
/// time excuse any real fault as interference. So it only counts the meal, in an entity that the client sees but does not
/// predict. The client repeats the count in an input, and both ends grow the piece in that tick.
///
/// The server ignores a claim to more than it has counted, and feeds a client that does not claim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub struct Claim {
    /// Of the piece that ate.
    #[wire(bits = 4)]
    pub slot: u8,
    /// All the grains that pieces in this slot have ever eaten.
    #[wire(varint)]
    pub total: u32,
}

/// A running total of grains for each slot. It wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub(super) struct Meals {
    #[wire(owner_only, varint)]
    totals: [u32; PIECES],
}

impl Meals {
    /// Counts a meal, and returns the mass for which there was no room.
    pub(super) fn add(&mut self, slot: usize, mass: f64, digested: &Self) -> f64 {
        let room = MOST_OWED - digested.grains_to(self.claim(slot));
        let grains = ((mass / f64::from(MassRules::GRAIN)) as u32).min(room);
        self.totals[slot] = self.totals[slot].wrapping_add(grains);
        mass - f64::from(grains) * f64::from(MassRules::GRAIN)
    }

    /// The claim to all that one slot has eaten.
    pub(super) fn claim(&self, slot: usize) -> Claim {
        Claim { slot: slot as u8, total: self.totals[slot] }
    }

    pub(super) fn claims(&self) -> impl Iterator<Item = Claim> {
        (0..PIECES).map(|slot| self.claim(slot))
    }

    pub(super) fn covers(&self, claim: Claim) -> bool {
        self.totals[claim.index()].wrapping_sub(claim.total) <= MOST_OWED
    }

    /// By how much mass a claim is ahead of these totals.
    pub(super) fn mass_to(&self, claim: Claim) -> f32 {
        self.grains_to(claim) as f32 * MassRules::GRAIN
    }

    /// Catches up with a claim, and returns the mass by which it was ahead.
    pub(super) fn take(&mut self, claim: Claim) -> f32 {
        let mass = self.mass_to(claim);
        if mass > 0.0 {
            self.totals[claim.index()] = claim.total;
        }
        mass
    }

    fn grains_to(&self, claim: Claim) -> u32 {
        Some(claim.total.wrapping_sub(self.totals[claim.index()])).filter(|&grains| grains <= MOST_OWED).unwrap_or(0)
    }
}

impl Claim {
    fn index(self) -> usize {
        usize::from(self.slot) % PIECES
    }
}

impl Player {
    /// Grows by a claim, and returns the mass that did not fit.
    pub(super) fn digest(&mut self, claim: Claim, rules: &MassRules) -> f32 {
        let (mass, pieces) = (self.digested.take(claim), &mut self.state.pieces);
        // The piece that ate may since have merged.
        let eater = match &mut pieces[claim.index()] {
            Some(piece) => Some(piece),
            None => pieces.iter_mut().flatten().max_by(|a, b| a.mass.total_cmp(&b.mass)),
        };
        mass - eater.map_or(0.0, |piece| rules.feed(piece, mass))
    }
}
