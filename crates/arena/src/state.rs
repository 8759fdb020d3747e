use glam::Vec2;
use surefoot_collide::math;
use surefoot_wire::Wire;

use crate::Buttons;

/// One disc of a player, or a lump that a player has ejected. Its radius follows from its mass, by
/// [`MassRules::circle`](crate::MassRules::circle).
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Piece {
    /// Of its centre.
    #[wire(position, interpolate)]
    pub position: Vec2,
    /// Change it with [`MassRules::feed`](crate::MassRules::feed), which keeps sums exact.
    #[wire(interpolate)]
    pub mass: f32,
    /// What steering gives it, in units a second.
    #[wire(owner_only)]
    pub velocity: Vec2,
    /// A second velocity, which dies away and which steering does not touch. Add a knock-back here.
    #[wire(owner_only)]
    pub launch: Vec2,
    /// How many more ticks it pushes the player's other pieces away, before it may merge.
    #[wire(owner_only, varint)]
    pub merges_in: u32,
}

impl Piece {
    /// A piece at rest.
    pub fn new(position: impl Into<Vec2>, mass: f32) -> Self {
        Self { position: position.into(), mass, ..Self::default() }
    }
}

/// All that a player's next tick depends on. `PIECES` is the room for its pieces, from 1 to 16.
///
/// The pieces push and join each other, so they are predicted as one entity. Its owner gets it bit for bit. Others get
/// each piece's position and mass, the facing, the feel and the freeze.
#[derive(Clone, Copy, Debug, PartialEq, Wire)]
#[non_exhaustive]
pub struct State<const PIECES: usize = 1> {
    /// Netcode takes the first position for an entity's place, and the first slot may be empty. No step reads it.
    #[wire(position, others_only, max_rate = 1)]
    pub(crate) place: Vec2,
    /// A piece keeps its slot for as long as it lasts. With none left, the player has been eaten.
    pub pieces: [Option<Piece>; PIECES],
    /// In degrees from +X towards +Y.
    #[wire(angle, bits = 9, interpolate)]
    pub facing: f32,
    /// While this is set, commands and time do nothing to the player.
    pub frozen: bool,
    pub(crate) feel: u8,
    #[wire(owner_only)]
    pub(crate) buttons: Buttons,
    /// Ticks since the last decay.
    #[wire(owner_only, varint)]
    pub(crate) since_decay: u16,
}

impl<const PIECES: usize> State<PIECES> {
    pub(crate) fn of(piece: Piece) -> Self {
        const { assert!(PIECES >= 1 && PIECES <= 16, "a state has room for 1 to 16 pieces") };
        Self {
            place: piece.position,
            pieces: std::array::from_fn(|slot| (slot == 0).then_some(piece)),
            facing: 0.0,
            frozen: false,
            feel: 0,
            buttons: Buttons::NONE,
            since_decay: 0,
        }
    }

    /// The pieces that there are, each with its slot.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Piece)> {
        self.pieces.iter().enumerate().filter_map(|(slot, piece)| Some((slot, piece.as_ref()?)))
    }

    /// Of all its pieces.
    #[inline]
    pub fn mass(&self) -> f32 {
        self.iter().fold(0.0, |sum, (_, piece)| sum + piece.mass)
    }

    /// The centre of its mass, which a pointer is measured from. It is zero if there is no piece.
    #[inline]
    pub fn centre(&self) -> Vec2 {
        let (mass, mut pieces) = (self.mass(), self.iter().map(|(_, piece)| piece));
        // Measured from the first piece, so that it is exact for a lone one.
        let first = pieces.next().map_or(Vec2::ZERO, |piece| piece.position);
        pieces.fold(first, |centre, piece| centre + (piece.position - first) * (piece.mass / mass))
    }

    /// The buttons of its last tick, from which the next finds presses and releases.
    pub fn held(&self) -> Buttons {
        self.buttons
    }

    /// The picture at this share, from 0 to 1, of the way from this state to the `next`.
    #[must_use]
    pub fn interpolated(&self, next: &Self, share: f32) -> Self {
        let (mut picture, back) = (*next, 1.0 - math::max(0.0, math::min(1.0, share)));
        for (piece, before) in picture.pieces.iter_mut().zip(&self.pieces) {
            if let (Some(piece), Some(before)) = (piece, before) {
                piece.position += (before.position - piece.position) * back;
                piece.mass += (before.mass - piece.mass) * back;
            }
        }
        let turn = math::wrap_degrees(self.facing - picture.facing);
        picture.facing = math::wrap_degrees(picture.facing + turn * back);
        picture
    }
}
