use glam::Vec3;

use crate::Rotation;

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the lowest coordinates.
    pub min: Vec3,
    /// The corner with the highest coordinates.
    pub max: Vec3,
}

impl Bounds {
    /// Holds nothing, and changes nothing that it is joined with.
    pub(crate) const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    #[inline]
    pub(crate) fn of_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// This box with every side moved out by `margin`.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// This box moved by `offset`.
    #[inline]
    pub fn moved(self, offset: Vec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The space that this box passes through as it moves by `motion`.
    #[inline]
    pub(crate) fn swept(self, motion: Vec3) -> Self {
        self.union(self.moved(motion))
    }

    /// The box around this one when it is turned about the origin.
    pub(crate) fn turned(self, rotation: Rotation) -> Self {
        let (centre, half) = (rotation * self.centre(), (self.max - self.min) / 2.0);
        let half: Vec3 = Vec3::AXES.into_iter().map(|axis| (rotation * (axis * half)).abs()).sum();
        Self { min: centre - half, max: centre + half }
    }

    /// A box that holds this one however it is turned about the origin.
    pub(crate) fn under_any_turn(self) -> Self {
        Self { min: Vec3::ZERO, max: Vec3::ZERO }.grown(self.min.abs().max(self.max.abs()).length())
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }

    #[inline]
    pub(crate) fn contains(self, other: Self) -> bool {
        // Chained, the compiler keeps them apart. Side by side, it reloads as pairs what was stored singly, which stalls.
        (0..3).all(|axis| self.min[axis] <= other.min[axis] && self.max[axis] >= other.max[axis])
    }

    #[inline]
    pub(crate) fn centre(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    pub(crate) fn half_area(self) -> f32 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}
