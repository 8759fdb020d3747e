//! Finds every surface that lies over each pixel.

use surefoot::collide::{Layers, Solid, World};
use surefoot::glam::Vec3;
use surefoot::level::Level;

use super::frame::Frame;

#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub(super) height: f32,
    /// Follows the face's winding.
    pub(super) normal: Vec3,
}

pub(super) struct Scan<'a> {
    level: &'a Level,
    frame: &'a Frame,
    round_solids: Vec<(usize, Ground)>,
}

impl<'a> Scan<'a> {
    pub(super) fn new(level: &'a Level, frame: &'a Frame) -> Self {
        Self { level, frame, round_solids: round_solids(level, frame).unwrap_or_default() }
    }

    /// Visits every surface at the centre of each pixel that it covers.
    pub(super) fn for_each(&self, mut visit: impl FnMut(usize, Ground)) {
        for_each_face_pixel(self.level, self.frame, &mut visit);
        self.round_solids.iter().for_each(|&(pixel, ground)| visit(pixel, ground));
    }
}

/// Spheres and capsules have no triangles, so rays from above and below find them.
fn round_solids(level: &Level, frame: &Frame) -> Option<Vec<(usize, Ground)>> {
    let round = blocking(level).filter(|solid| solid.triangles().next().is_none());
    let world = World::new(round.cloned()).ok()?;
    let bounds = world.bounds()?;
    let (above, below) = (bounds.max.y + 1.0, bounds.min.y - 1.0);
    let cast = |pixel, (from, to)| {
        let hit = world.ray(frame.unproject(pixel, from), Vec3::Y * (to - from), Layers::ALL)?;
        Some((pixel, Ground { height: hit.point.y, normal: hit.normal }))
    };
    let both_sides = |pixel| [(above, below), (below, above)].into_iter().map_while(move |ends| cast(pixel, ends));
    Some((0..frame.width * frame.height).flat_map(both_sides).collect())
}

pub(super) fn faces(level: &Level) -> impl Iterator<Item = ([Vec3; 3], Vec3)> {
    let triangles = blocking(level).flat_map(Solid::triangles);
    triangles.filter_map(|[a, b, c]| Some(([a, b, c], (b - a).cross(c - a).try_normalize()?)))
}

fn for_each_face_pixel(level: &Level, frame: &Frame, mut visit: impl FnMut(usize, Ground)) {
    for (corners, normal) in faces(level) {
        // Each corner becomes (column, row, height), in order of rows.
        let mut corners = corners.map(|corner| frame.project(corner).extend(corner.y));
        corners.sort_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        for row in centres_between(top.y, bottom.y, frame.height) {
            let y = row as f32 + 0.5;
            let on_edge = |from: Vec3, to: Vec3| from.lerp(to, (y - from.y) / (to.y - from.y));
            let long = on_edge(top, bottom);
            let short = if y < middle.y { on_edge(top, middle) } else { on_edge(middle, bottom) };
            for column in centres_between(long.x.min(short.x), long.x.max(short.x), frame.width) {
                let along = (column as f32 + 0.5 - long.x) / (short.x - long.x);
                visit(row * frame.width + column, Ground { height: long.z + (short.z - long.z) * along, normal });
            }
        }
    }
}

fn centres_between(from: f32, to: f32, pixels: usize) -> std::ops::Range<usize> {
    (from - 0.5).ceil() as usize..((to - 0.5).ceil() as usize).min(pixels)
}

fn blocking(level: &Level) -> impl Iterator<Item = &Solid> {
    level.solids().map(|(_, solid)| solid).filter(|solid| !solid.is_trigger())
}
