//! Tells the inside of a crate from the inside of a room. To a body they are the same, since a mesh has no inside.

use surefoot::collide::{Body, Bounds, Hit, Layers};
use surefoot::glam::{Vec3, Vec3Swizzles};
use surefoot::level::Level;
use surefoot::motion::Look;

/// A hollow with more than this share of the level's plan is the level itself.
const LARGEST_SHARE: f32 = 0.5;
/// One that is no more than this many bodies wide, and no more than this share, is no room however its faces are wound.
const CLOSET_WIDTHS: f32 = 7.0;
const CLOSET_SHARE: f32 = 0.25;
/// A point this near to a triangle is on it, in metres.
const ON_FACE: f32 = 0.005;

/// `range` is all that the body can reach.
pub(super) fn encloses(level: &Level, body: &Body, layers: Layers, feet: Vec3, range: Bounds) -> bool {
    let (centre, whole) = (feet + Vec3::Y * body.height() / 2.0, level.bounds());
    let ways = (0..8).map(|eighth| Look::new(10.0 + 45.0 * eighth as f32, 0.0).forward()).chain([Vec3::Y]);
    let walls: Option<Vec<Hit>> =
        ways.map(|way| level.world().ray(centre, way * whole.min.distance(whole.max), layers)).collect();
    let Some(walls) = walls else { return false };

    let hollow = walls.iter().fold(range, |hollow, wall| hollow.union(Bounds { min: wall.point, max: wall.point }));
    let [size, whole_size] = [hollow, whole].map(|bounds| (bounds.max - bounds.min).xz());
    let share = size.element_product() / whole_size.element_product();
    let is_closet = share < CLOSET_SHARE && size.max_element() < CLOSET_WIDTHS * 2.0 * body.radius();
    let is_solid = || 2 * walls.iter().filter(|wall| faces_away(level, wall, centre)).count() > walls.len();
    is_closet || (share < LARGEST_SHARE && is_solid())
}

/// A hit's normal is always towards the ray, so only the triangle tells which side is its front.
fn faces_away(level: &Level, hit: &Hit, viewer: Vec3) -> bool {
    let front_if_hit = |[a, b, c]: [Vec3; 3]| {
        let around = Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }.grown(ON_FACE);
        let front = (b - a).cross(c - a).normalize_or_zero();
        let is_hit = hit.point.clamp(around.min, around.max) == hit.point && front.dot(hit.point - a).abs() < ON_FACE;
        is_hit.then_some(front)
    };
    let front = level.world().solid(hit.solid).and_then(|solid| solid.triangles().find_map(front_if_hit));
    front.is_some_and(|front| front.dot(viewer - hit.point) < 0.0)
}
