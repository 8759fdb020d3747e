//! Finds places to start in a 2D map that names none.

use glam::{Vec2, vec2};
use surefoot_collide::{Body2d, Bounds2d, Layers, Queries2d, World2d, math};

const WANTED: usize = 32;
/// A character of 12 by 24, with some room at its sides.
const ROOM: Vec2 = vec2(16.0, 24.0);
/// A level with more ground is tried at fewer of its places.
const MOST_TRIES: usize = 8192;

/// A face of at most 45°, or the top of a circle.
struct Ledge {
    from: Vec2,
    along: Vec2,
}

pub(super) fn find(world: &World2d, bounds: Bounds2d) -> Vec<Vec2> {
    let body = Body2d::rectangle(ROOM).expect("the room has a size");
    let places: usize = ledges(world).map(|ledge| ledge.places()).sum();
    let all = ledges(world).flat_map(|ledge| (0..ledge.places()).map(move |place| (ledge.point(place), ledge.rise())));
    let tried = all.step_by(places.div_ceil(MOST_TRIES).max(1));
    let standing: Vec<_> = tried.filter_map(|(ground, rise)| stand(world, &body, ground, rise)).collect();

    // What is at the very top is the outside of the roof, unless the level has nothing else.
    let inside: Vec<_> = standing.iter().copied().filter(|feet| feet.y - ROOM.y >= bounds.min.y).collect();
    spread(if inside.is_empty() { standing } else { inside })
}

/// Undersides are among them, and have no room.
fn ledges(world: &World2d) -> impl Iterator<Item = Ledge> {
    let edges = world.solids().iter().flat_map(|solid| solid.parts()).flat_map(|(points, radius)| {
        (0..points.len()).map(move |index| Ledge {
            from: points[index] - Vec2::Y * radius,
            along: points[(index + 1) % points.len()] - points[index],
        })
    });
    edges.filter(|edge| edge.along.y.abs() <= edge.along.x.abs())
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

fn stand(world: &World2d, body: &Body2d, ground: Vec2, rise: f32) -> Option<Vec2> {
    const CLEARANCE: f32 = 0.25;
    let feet = ground - Vec2::Y * rise;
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
