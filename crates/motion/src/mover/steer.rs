//! Turns a level velocity into one that follows the floors and keeps out of the walls.

use glam::Vec3;
use surefoot_collide::math;

use super::level;
use super::tolerance::{ALONG_WALL, BETWEEN_WALLS, HEAD_ON};

/// The allowed velocity that is nearest to `wanted` as seen from above: straight on, else along the foot of a wall, else
/// none. Floors only add height, so the heading holds across a slope and no wall can be climbed.
///
/// `off_edge` keeps the way down from an edge level, where the edge's own normal would dive after it. That never picks
/// the direction, or the two sides of a ridge would send the character to and fro.
#[inline(always)]
pub(super) fn steer(wanted: Vec3, floors: &[Vec3], walls: &[Vec3], off_edge: bool) -> Vec3 {
    let mut best = over_floors(wanted, floors);
    if !is_clear(best, walls, ALONG_WALL) {
        best = along_a_wall(wanted, floors, walls);
    }
    if off_edge && best.y < 0.0 && is_clear(level(best), walls, BETWEEN_WALLS) { level(best) } else { best }
}

fn along_a_wall(wanted: Vec3, floors: &[Vec3], walls: &[Vec3]) -> Vec3 {
    let (mut best, mut best_speed) = (Vec3::ZERO, HEAD_ON * wanted.length());
    for foot in walls.iter().flat_map(|wall| floors.iter().map(|floor| level(wall.cross(*floor)).normalize_or_zero())) {
        let along = wanted.dot(foot);
        let candidate = over_floors(foot * along, floors);
        if along.abs() > best_speed && is_clear(candidate, walls, BETWEEN_WALLS) {
            (best, best_speed) = (candidate, along.abs());
        }
    }
    best
}

#[inline(always)]
fn over_floors(heading: Vec3, floors: &[Vec3]) -> Vec3 {
    heading.with_y(
        floors
            .iter()
            .map(|floor| heading.x * (-floor.x / floor.y) + heading.z * (-floor.z / floor.y))
            .fold(f32::MIN, math::max),
    )
}

#[inline(always)]
fn is_clear(velocity: Vec3, walls: &[Vec3], slack: f32) -> bool {
    walls.iter().all(|wall| velocity.dot(*wall) >= -slack * velocity.length())
}
