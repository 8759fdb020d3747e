//! Points and boxes in vector registers, for the bookkeeping around every query.

use glam::Vec3;

use crate::Bounds;

/// Only for arithmetic on each axis alone and for comparisons, which are the same everywhere. `min` and `max` are for the sides
/// of finite boxes, where the sign of a zero is of no account.
#[allow(clippy::disallowed_types, reason = "no result depends on an operation that differs between processors")]
pub(crate) type Point = glam::Vec3A;

/// Unlike `From`, this loads x and y as a pair, which is how they were stored. Any other way stalls.
#[inline(always)]
pub(crate) fn point(vector: Vec3) -> Point {
    Point::from_vec4(vector.extend(0.0))
}

/// The same as [`Bounds`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub(crate) min: Point,
    pub(crate) max: Point,
}

impl Region {
    pub(crate) const EMPTY: Self = Self { min: Point::INFINITY, max: Point::NEG_INFINITY };

    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub(crate) fn grown(self, margin: Point) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline(always)]
    pub(crate) fn moved(self, offset: Point) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The space that it passes through as it is moved from one offset to another.
    #[inline(always)]
    pub(crate) fn swept(self, from: Point, to: Point) -> Self {
        // Spelled out, since `min` and `max` treat a NaN differently on wasm.
        let (least, greatest) = (Point::select(from.cmplt(to), from, to), Point::select(from.cmpgt(to), from, to));
        Self { min: self.min + least, max: self.max + greatest }
    }

    #[inline(always)]
    pub(crate) fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & self.max.cmpge(other.max)).all()
    }
}

impl From<Bounds> for Region {
    #[inline(always)]
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

impl From<Region> for Bounds {
    #[inline(always)]
    fn from(region: Region) -> Self {
        Self { min: region.min.into(), max: region.max.into() }
    }
}
