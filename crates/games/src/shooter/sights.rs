//! The places of a level that a bot likes to visit.

use surefoot::collide::{Solid, SolidId};
use surefoot::glam::Vec3;
use surefoot::level::Level;

use super::movement::{ICE, LADDER, LAUNCHER, WATER};

#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    pub(super) solid: SolidId,
    pub(super) position: Vec3,
    pub(super) moves: bool,
}

/// Whatever moves, or has a tag that the rulebook knows.
pub(super) fn of(level: &Level) -> Vec<Sight> {
    let is_sight = |solid: &Solid| solid.has_path() || [ICE, LADDER, LAUNCHER, WATER].contains(&solid.surface());
    let solids =
        level.solids().map(|(_, solid)| solid).zip((0..).map(SolidId::new)).filter(|(solid, _)| is_sight(solid));
    solids.map(|(solid, id)| Sight { solid: id, position: middle(solid), moves: solid.has_path() }).collect()
}

fn middle(solid: &Solid) -> Vec3 {
    let extreme =
        |pick: fn(Vec3, Vec3) -> Vec3| solid.triangles().flatten().reduce(pick).unwrap_or(solid.pose().position);
    extreme(Vec3::min).midpoint(extreme(Vec3::max))
}
