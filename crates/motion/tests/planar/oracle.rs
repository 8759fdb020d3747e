//! Distances by brute force, sharing nothing with the product.

use glam::{DVec2, Vec2};
use surefoot_collide::Solid2d;
use surefoot_motion::BodyShape2d;

/// A convex set of points, grown by a radius.
pub(crate) struct Figure(pub(crate) Vec<DVec2>, pub(crate) f64);

impl Figure {
    pub(crate) fn of_body(shape: BodyShape2d, at: Vec2) -> Self {
        let (half, radius) = match shape {
            BodyShape2d::Box { size } => (Vec2::from(size) / 2.0, 0.0),
            BodyShape2d::Circle { radius } => (Vec2::ZERO, radius),
            BodyShape2d::Capsule { radius, height } => (Vec2::Y * (height / 2.0 - radius), radius),
            _ => unreachable!(),
        };
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|side| at.as_dvec2() + half.as_dvec2() * DVec2::from(side));
        Self(corners.into(), radius.into())
    }

    pub(crate) fn of_solid(solid: &Solid2d) -> Vec<Self> {
        solid
            .parts()
            .map(|(points, radius)| Self(points.iter().map(|point| point.as_dvec2()).collect(), radius.into()))
            .collect()
    }

    /// Negative by the least push that would part them.
    pub(crate) fn gap(&self, other: &Self) -> f64 {
        let axes = self.edges().chain(other.edges()).filter_map(|(from, to)| (to - from).perp().try_normalize());
        let apart = |axis: DVec2| -other.reach(-axis) - self.reach(axis);
        let separation =
            axes.flat_map(|axis| [axis, -axis, axis.perp(), -axis.perp()]).map(apart).max_by(f64::total_cmp);
        let distances = self.distances(other).chain(other.distances(self));
        separation.filter(|&separation| separation < 0.0).unwrap_or_else(|| distances.min_by(f64::total_cmp).unwrap())
            - self.1
            - other.1
    }

    /// True only if their gap is over 1.
    pub(crate) fn is_far_from(&self, other: &Self) -> bool {
        let apart = |axis: DVec2| -other.reach(-axis) - self.reach(axis) - self.1 - other.1;
        [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].into_iter().any(|axis| apart(axis) > 1.0)
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    fn reach(&self, axis: DVec2) -> f64 {
        self.0.iter().map(|point| point.dot(axis)).max_by(f64::total_cmp).unwrap()
    }

    /// From each of the other's points to each edge.
    fn distances(&self, other: &Self) -> impl Iterator<Item = f64> {
        self.edges().flat_map(move |(from, to)| {
            other.0.iter().map(move |&point| {
                let share = (point - from).dot(to - from) / ((to - from).length_squared() + 1e-300);
                point.distance(from + (to - from) * share.clamp(0.0, 1.0))
            })
        })
    }
}
