//! The solids that hide, and points that move among them.

use glam::Vec3;
use surefoot_collide::{Hit, Layers, World, math};

use crate::changes::ChangedSolids;

/// How far short of a wall a point stops, in metres, so that rounding never puts it on the other side.
const CLEARANCE: f32 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct Walls {
    pub(super) world: World,
    pub(super) changed: ChangedSolids,
    pub(super) layers: Layers,
}

impl Walls {
    pub(super) fn is_any_clear(&self, pairs: impl IntoIterator<Item = (Vec3, Vec3)>) -> bool {
        self.world.is_any_clear(pairs, self.layers, |solid| !self.changed.contains(solid))
    }

    /// Where a point ends that stops at the first wall.
    pub(super) fn advance(&self, from: Vec3, motion: Vec3) -> Vec3 {
        self.travel(from, motion).0
    }

    /// Where a point ends that goes on along the first wall, as up a ramp or towards a corner.
    pub(super) fn slide(&self, from: Vec3, motion: Vec3) -> Vec3 {
        let (stop, Some(hit)) = self.travel(from, motion) else { return from + motion };
        let along = motion.reject_from_normalized(hit.normal).normalize_or_zero();
        self.advance(stop, along * motion.length() * (1.0 - hit.fraction))
    }

    /// It looks a little further than it goes, so as not to end on a wall either.
    fn travel(&self, from: Vec3, motion: Vec3) -> (Vec3, Option<Hit>) {
        let beyond = motion.normalize_or_zero() * CLEARANCE;
        let Some(hit) = self.first(from, motion + beyond) else { return (from + motion, None) };
        let distance = math::max(from.distance(hit.point) - CLEARANCE, 0.0);
        (from + motion.normalize_or_zero() * distance, Some(hit))
    }

    fn first(&self, from: Vec3, motion: Vec3) -> Option<Hit> {
        self.world.ray_among(from, motion, self.layers, &|solid| !self.changed.contains(solid))
    }
}
