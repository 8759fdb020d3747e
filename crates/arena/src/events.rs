use crate::{Hit, Piece};

/// What happened to a player in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Events<const PIECES: usize = 1> {
    /// For each slot, the first wall that its piece ran into. It is there in every tick that the piece presses on it.
    pub hits: [Option<Hit>; PIECES],
    /// For each slot, what its piece ejected. Add it to the game, and move it with
    /// [`Motor::coast`](crate::Motor::coast).
    pub ejected: [Option<Piece>; PIECES],
    /// How many pieces split in two.
    pub splits: u32,
    /// How many pieces joined another.
    pub merges: u32,
    /// The mass that decayed.
    pub decayed: f32,
    /// The mass that ejecting took, of which a part is in `ejected`. Nothing else in a tick changes a player's mass.
    pub spent: f32,
    /// Whether a button changed the feel.
    pub switched: bool,
}

impl<const PIECES: usize> Default for Events<PIECES> {
    #[inline]
    fn default() -> Self {
        let (hits, ejected) = ([None; PIECES], [None; PIECES]);
        Self { hits, ejected, splits: 0, merges: 0, decayed: 0.0, spent: 0.0, switched: false }
    }
}
