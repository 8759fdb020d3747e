//! Turns a level velocity into one that follows the floors and keeps out of the walls.

use glam::Vec3;
use surefoot_collide::math;

use super::level;
use super::tolerance::{ALONG_WALL, BETWEEN_WALLS, HEAD_ON};

/// The allowed velocity that is nearest to `wanted` as seen from above: straight on, else along the foot of a wall, else
/// none. Floors only add height, so the heading holds across a slope and no wall can be climbed.
#[inline]
pub(super) fn steer(wanted: Vec3, floors: &[Vec3], walls: &[Vec3]) -> Vec3 {
    let over_floors = |heading: Vec3| {
        heading.with_y(floors.iter().map(|floor| -heading.dot(*floor) / floor.y).fold(f32::MIN, math::max))
    };
    let straight = over_floors(wanted);
    if walls.is_empty() {
        return straight;
    }
    let speed = wanted.length();
    let is_clear = |velocity: Vec3, slack: f32| walls.iter().all(|wall| velocity.dot(*wall) >= -slack * speed);
    if is_clear(straight, ALONG_WALL) {
        return straight;
    }
    let (mut best, mut best_speed) = (Vec3::ZERO, HEAD_ON * speed);
    for foot in walls.iter().flat_map(|wall| floors.iter().map(|floor| level(wall.cross(*floor)).normalize_or_zero())) {
        let along = wanted.dot(foot);
        let candidate = over_floors(foot * along);
        if along.abs() > best_speed && is_clear(candidate, BETWEEN_WALLS) {
            (best, best_speed) = (candidate, along.abs());
        }
    }
    best
}
