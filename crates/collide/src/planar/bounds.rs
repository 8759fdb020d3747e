use glam::Vec2;

use crate::Bounds;

/// A rectangle along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds2d {
    /// The corner with the lowest coordinates.
    pub min: Vec2,
    /// The corner with the highest coordinates.
    pub max: Vec2,
}

impl Bounds2d {
    /// A rectangle of this width and height about a point.
    #[inline]
    pub fn around(centre: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let (centre, half) = (centre.into(), size.into() / 2.0);
        Self { min: centre - half, max: centre + half }
    }

    /// Its middle.
    #[inline]
    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Its width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Whether the two have a point in common.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Its nearest point to `point`.
    #[inline]
    pub fn nearest(self, point: impl Into<Vec2>) -> Vec2 {
        self.max.min(self.min.max(point.into()))
    }

    /// With each side moved in by that axis's margin. An axis with no room shrinks to its middle.
    #[inline]
    #[must_use]
    pub fn shrunk(self, margins: impl Into<Vec2>) -> Self {
        let (margins, centre) = (margins.into(), self.centre());
        Self { min: centre.min(self.min + margins), max: centre.max(self.max - margins) }
    }

    /// The smallest that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// With every side moved out by `margin`.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub(super) fn of_points(points: impl IntoIterator<Item = Vec2>) -> Self {
        let empty = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        points.into_iter().fold(empty, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    #[inline]
    pub(super) fn in_space(self) -> Bounds {
        Bounds { min: self.min.extend(0.0), max: self.max.extend(0.0) }
    }
}
