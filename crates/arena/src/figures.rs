use glam::Vec2;
use surefoot_collide::math;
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
    pub fn bounds(self) -> Rect {
        Rect::around(self.centre, Vec2::splat(2.0 * self.radius))
    }
}

/// A rectangle along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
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

    /// With each side moved out by `margin`, or in if that is negative. An axis with no room shrinks to its middle.
    #[inline]
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        self.inset(Vec2::splat(-margin))
    }

    /// Whether the two have a point in common.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Its nearest point to `point`.
    #[inline]
    pub fn nearest(self, point: impl Into<Vec2>) -> Vec2 {
        lesser(greater(point.into(), self.min), self.max)
    }

    #[inline]
    pub(crate) fn inset(self, by: Vec2) -> Self {
        Self { min: lesser(self.min + by, self.centre()), max: greater(self.max - by, self.centre()) }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: lesser(self.min, other.min), max: greater(self.max, other.max) }
    }

    /// One of a series of points that are spread evenly, and alike on every machine.
    pub(crate) fn hashed_point(self, seed: u64, index: u32) -> Vec2 {
        let hash = xxh3_64_with_seed(&index.to_le_bytes(), seed);
        let share = Vec2::new((hash >> 40) as f32, (hash & 0xff_ffff) as f32) / (1 << 24) as f32;
        self.nearest(self.min + self.size() * share)
    }
}

#[inline]
fn lesser(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(math::min(a.x, b.x), math::min(a.y, b.y))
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
