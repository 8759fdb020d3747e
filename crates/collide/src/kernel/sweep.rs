//! When a moving capsule first touches each piece, in closed form.
//!
//! It touches a face, an edge or a corner. For an edge or a corner, the view from above tells which point of the axis
//! arrives first, and what remains is to sweep the one sphere around that point.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::batch::{Batch, Block, Capsule, View};
use super::closest::Closest;
use super::lanes::{Floats, Mask, Vectors, greatest, least, set_lanes, within};
use crate::tolerance::{GRAZING, TINY};
use crate::{Bounds, Hit};

const NEVER: f32 = f32::INFINITY;

/// The first piece that the capsule meets. One that it already overlaps blocks it only from going deeper.
#[inline(always)]
pub(super) fn first_hit<S: Simd>(simd: S, batch: &Batch, capsule: &Capsule, motion: Vec3) -> Option<Hit> {
    let path = capsule.axis_bounds().swept(motion);
    let motions = Vectors::splat(simd, motion);
    let mut first: Option<(f32, u64, &Block, usize)> = None;
    for (block, in_use) in batch.blocks() {
        let view = View::new(simd, block, capsule);
        let closing = -view.normal.dot(motions);
        let reaches_plane = least(view.plane_distance, view.plane_distance - closing).simd_le(view.reach);
        let near = (reaches_plane & view.near(path)).to_bitmask() & in_use;
        if near == 0 {
            continue;
        }
        let times = arrivals(&view, capsule.length, motions, closing, path, near);
        let hits = times.simd_le(first.map_or(1.0, |(time, ..)| time)).to_bitmask() & near;
        if hits == 0 {
            continue;
        }
        let start = Closest::new(simd, &view, capsule.length, hits);
        for lane in set_lanes(hits) {
            let mut time = times[lane];
            if start.within_reach >> lane & 1 != 0 {
                if start.contact(block, lane, capsule).normal.dot(motion) >= -GRAZING * motion.abs().element_sum() {
                    continue;
                }
                time = 0.0;
            }
            let order = block.sources[lane].order();
            if first.is_none_or(|(best_time, best_order, ..)| (time, order) < (best_time, best_order)) {
                first = Some((time, order, block, lane));
            }
        }
    }
    let (time, _, block, lane) = first?;
    let stopped = Capsule { base: capsule.base + motion * time, ..*capsule };
    let closest = Closest::new(simd, &View::new(simd, block, &stopped), capsule.length, 1 << lane);
    Some(closest.contact(block, lane, &stopped).hit(time))
}

/// The share of the motion after which each of `lanes` is touched.
#[inline(always)]
fn arrivals<S: Simd>(
    view: &View<S>,
    length: f32,
    motion: Vectors<S>,
    closing: Floats<S>,
    path: Bounds,
    lanes: u64,
) -> Floats<S> {
    let at_plane = within((view.plane_distance - view.reach) / closing, NEVER);
    let on_face = closing.simd_gt(0.0) & view.over_face(motion * at_plane);
    if lanes & !on_face.to_bitmask() == 0 {
        return at_plane;
    }
    let sweep = Sweep { motion, length, reach: view.reach };
    let (mut first, mut near_corner) = (Floats::splat(closing.simd, NEVER), 0);
    for corner in 0..3 {
        let (from, to) = view.edge(corner);
        first = least(first, sweep.to_edge(from, to));
        near_corner |= view.near_point(from, path).to_bitmask();
    }
    // Of a large triangle, no corner is near.
    if near_corner & lanes != 0 {
        for corner in 0..3 {
            first = least(first, sweep.to_corner(view.corners[corner]));
        }
    }
    on_face.select(at_plane, first)
}

struct Sweep<S: Simd> {
    motion: Vectors<S>,
    length: f32,
    reach: Floats<S>,
}

impl<S: Simd> Sweep<S> {
    #[inline(always)]
    fn to_edge(&self, from: Vectors<S>, to: Vectors<S>) -> Floats<S> {
        let edge = to - from;
        let flat_span = edge.flat_dot(edge) + TINY;
        // From above: when the capsule's circle reaches the edge's line, and how high the line is there.
        let (beside, closing) = (from.flat_cross(edge), self.motion.flat_cross(edge));
        let clearance = greatest(beside.abs() - self.reach * flat_span.sqrt(), Floats::splat(beside.simd, 0.0));
        let at_line = within(clearance / closing.abs(), 1.0);
        let there = from - self.motion * at_line;
        let height = within(there.y - edge.y * (there.flat_dot(edge) / flat_span), self.length);

        // The sphere at that height, against the line: across the line, that is a sphere against a point.
        let from = from.lowered(height);
        let per_span = Floats::splat(beside.simd, 1.0) / (flat_span + edge.y * edge.y);
        let (from_along, motion_along) = (from.dot(edge) * per_span, self.motion.dot(edge) * per_span);
        let (target, motion) = (from - edge * from_along, self.motion - edge * motion_along);
        let (time, arrives) = self.arrival(target.dot(target), target.dot(motion), motion.dot(motion));
        let along = motion_along * time - from_along;
        (arrives & along.simd_ge(0.0) & along.simd_le(1.0)).select(time, Floats::splat(time.simd, NEVER))
    }

    #[inline(always)]
    fn to_corner(&self, corner: Vectors<S>) -> Floats<S> {
        let motion = self.motion;
        let (flat_distance, flat_closing) = (corner.flat_dot(corner), corner.flat_dot(motion));
        let at_circle = within(self.arrival(flat_distance, flat_closing, motion.flat_dot(motion)).0, 1.0);
        let above = corner.y - within(corner.y - motion.y * at_circle, self.length);
        let (time, arrives) =
            self.arrival(flat_distance + above * above, flat_closing + above * motion.y, motion.dot(motion));
        arrives.select(time, Floats::splat(time.simd, NEVER))
    }

    /// When a moving point comes within reach of a target, and whether it ever does; from the dot products
    /// target·target, target·motion and motion·motion.
    #[inline(always)]
    fn arrival(&self, distance: Floats<S>, closing: Floats<S>, speed: Floats<S>) -> (Floats<S>, Mask<S>) {
        let excess = within(distance - self.reach * self.reach, NEVER);
        let discriminant = closing * closing - speed * excess;
        // This form of the smaller root subtracts no nearly equal numbers.
        (excess / (closing + discriminant.sqrt()), closing.simd_gt(0.0) & discriminant.simd_ge(0.0))
    }
}
