use glam::Vec2;
use surefoot_collide::{Bounds2d, math};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A disc, which is the shape of all that moves in an arena.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Circle {
    /// Its middle.
    pub centre: Vec2,
    /// Half its width.
    pub radius: f32,
}

impl Circle {
    /// A disc about this point.
    #[inline]
    pub fn new(centre: impl Into<Vec2>, radius: f32) -> Self {
        Self { centre: centre.into(), radius }
    }

    /// Whether the two have a point in common.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let reach = self.radius + other.radius;
        self.centre.distance_squared(other.centre) <= reach * reach
    }

    /// The smallest rectangle that holds it.
    #[inline]
    pub fn bounds(self) -> Bounds2d {
        Bounds2d::around(self.centre, Vec2::splat(2.0 * self.radius))
    }
}

/// One of a series of points that are spread evenly over an area, and alike on every machine.
pub(crate) fn hashed_point(area: Bounds2d, seed: u64, index: u32) -> Vec2 {
    let hash = xxh3_64_with_seed(&index.to_le_bytes(), seed);
    let share = Vec2::new((hash >> 40) as f32, (hash & 0xff_ffff) as f32) / (1 << 24) as f32;
    area.nearest(area.min + area.size() * share)
}

#[inline]
pub(crate) fn greater(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(math::max(a.x, b.x), math::max(a.y, b.y))
}

#[inline]
pub(crate) fn heading(degrees: f32) -> Vec2 {
    let (sin, cos) = math::sin_cos(degrees);
    Vec2::new(cos, sin)
}

pub(crate) fn angle_of(direction: Vec2) -> f32 {
    math::wrap_degrees(math::atan2(direction.y, direction.x))
}

#[inline]
pub(crate) fn finite_or_zero(vector: Vec2) -> Vec2 {
    if vector.is_finite() { vector } else { Vec2::ZERO }
}
