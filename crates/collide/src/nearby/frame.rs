//! The point that gathered pieces are measured from.

use crate::region::Point;

/// Adding this rounds to a multiple of 8 m.
const TO_CELL: f32 = 100_663_296.0;
/// Adding this rounds anything within a cell to a multiple of 2⁻²⁰ m, which is as fine as a character's state.
const TO_STEP: f32 = 12.0;

/// How the frame of a body's queries lies in that of the pieces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// In the world, both.
    pub(super) position: Point,
    pub(super) origin: Point,
    is_lasting: bool,
}

impl Frame {
    /// The two are the same.
    #[inline(always)]
    pub(super) fn exact(position: Point) -> Self {
        Self { position, origin: position, is_lasting: false }
    }

    /// The pieces are measured from the middle of the cell that the body is in, so they stay the same from tick to tick.
    /// Nothing but the position decides that: a result must not depend on when a cache was filled.
    #[inline(always)]
    pub(super) fn lasting(position: Point) -> Self {
        Self { position, origin: position + TO_CELL - TO_CELL, is_lasting: true }
    }

    #[inline(always)]
    pub(super) fn is_lasting(&self) -> bool {
        self.is_lasting
    }

    /// A point of the body's frame, in that of the pieces. It is rounded as a state rounds it, so that a tick begins with
    /// exactly the question that ended the last.
    #[inline(always)]
    pub(super) fn to_pieces(self, point: Point) -> Point {
        if self.is_lasting { (self.position - self.origin + TO_STEP) + point - TO_STEP } else { point }
    }

    /// What brings a point of the pieces' frame into the body's.
    #[inline(always)]
    pub(super) fn offset(&self) -> Point {
        self.origin - self.position
    }
}
