//! Finds places to start in a 2D map that names none.

use glam::{Vec2, vec2};
use surefoot_collide::{Body2d, Bounds2d, Layers, Queries2d, World2d, math};

const WANTED: usize = 32;
/// A character of 12 by 24, with some room at its sides.
const ROOM: Vec2 = vec2(16.0, 24.0);
/// A level with more ground is tried at fewer of its places.
const MOST_TRIES: usize = 8192;
/// A try may meet every part, if they are piled up, so tries times parts are limited too.
const MOST_WORK: usize = 1 << 24;

/// A face of at most 45°, or the top of a circle.
struct Ledge {
    from: Vec2,
    along: Vec2,
}

/// `rooms` are the rectangles that are meant for play. The outside of their roofs is taken only for want of better.
pub(super) fn find(world: &World2d, rooms: &[Bounds2d]) -> Vec<Vec2> {
    let body = Body2d::rectangle(ROOM).expect("the room has a size");
    let parts = || world.solids().iter().flat_map(|solid| solid.parts());
    let ledges = || parts().flat_map(|(points, radius)| ledges_of(points, radius));
    let tries = (MOST_WORK / parts().count().max(1)).clamp(WANTED, MOST_TRIES);
    let places: usize = ledges().map(|ledge| ledge.places()).sum();
    let stride = places.div_ceil(tries).max(1);

    let (mut standing, mut next) = (Vec::new(), 0);
    for ledge in ledges() {
        while next < ledge.places() {
            standing.extend(stand(world, &body, ledge.point(next) - Vec2::Y * ledge.rise()));
            next += stride;
        }
        next -= ledge.places();
    }
    let holds = |room: &Bounds2d, head: Vec2| head.cmpge(room.min).all() && head.cmple(room.max).all();
    let is_inside = |feet: &Vec2| rooms.iter().any(|room| holds(room, feet - Vec2::Y * ROOM.y));
    let inside: Vec<_> = standing.iter().copied().filter(is_inside).collect();
    spread(if inside.is_empty() { standing } else { inside })
}

fn ledges_of(points: Vec<Vec2>, radius: f32) -> impl Iterator<Item = Ledge> {
    let count = points.len();
    (0..if count == 2 { 1 } else { count }).filter_map(move |index| {
        let [from, to, beyond] = [0, 1, 2].map(|step| points[(index + step) % count]);
        let along = to - from;
        let is_underside = along.perp_dot(beyond - from) * along.x < 0.0;
        (along.y.abs() <= along.x.abs() && !is_underside).then_some(Ledge { from: from - Vec2::Y * radius, along })
    })
}

impl Ledge {
    fn places(&self) -> usize {
        ((self.along.x.abs() / ROOM.x) as usize).max(1)
    }

    fn point(&self, place: usize) -> Vec2 {
        self.from + self.along * (place as f32 + 0.5) / self.places() as f32
    }

    /// How far the slope lifts a body whose middle is over a point of it.
    fn rise(&self) -> f32 {
        if self.along.x == 0.0 { 0.0 } else { (self.along.y / self.along.x).abs() * ROOM.x / 2.0 }
    }
}

fn stand(world: &World2d, body: &Body2d, feet: Vec2) -> Option<Vec2> {
    const CLEARANCE: f32 = 0.25;
    (!world.overlaps(body, feet - Vec2::Y * (ROOM.y / 2.0 + CLEARANCE), Layers::ALL)).then_some(feet)
}

/// Takes the place that is farthest from those taken, again and again.
fn spread(places: Vec<Vec2>) -> Vec<Vec2> {
    let mut candidates: Vec<_> = places.into_iter().map(|place| (place, f32::INFINITY)).collect();
    let mut spawns = Vec::new();
    while spawns.len() < WANTED
        && let Some(&(farthest, distance)) = candidates.iter().max_by(|a, b| a.1.total_cmp(&b.1))
        && distance >= ROOM.x
    {
        spawns.push(farthest);
        candidates.iter_mut().for_each(|(place, nearest)| *nearest = math::min(*nearest, place.distance(farthest)));
    }
    spawns
}
