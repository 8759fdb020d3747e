//! When a moving capsule first touches each piece, in closed form.
//!
//! It touches a face, an edge or a corner. For an edge or a corner, the view from above tells which point of the axis
//! arrives first, and what remains is to sweep the one sphere around that point.

use fearless_simd::prelude::*;

use super::block::Block;
use super::closest::contacts_of;
use super::lanes::{Boxes, Floats, LANES, Mask, Vectors, greatest, least, set_lanes, within};
use super::view::{Path, View};
use super::{Blocks, Capsule, Query};
use crate::Hit;
use crate::tolerance::{CORNER_ROUNDING, GRAZING, TINY};

const NEVER: f32 = f32::INFINITY;

/// The time, the piece's place in the order that breaks ties, and where in the batch it is.
type First<'a> = Option<(f32, u64, &'a Block, usize)>;

/// The first piece that the capsule meets. One that it already overlaps blocks it only from going deeper.
#[inline(always)]
pub(super) fn first_hit<S: Simd>(simd: S, blocks: &Blocks, query: &Query) -> Option<Hit> {
    let (capsule, motion) = (query.padded(), Vectors::splat(simd, query.motion));
    let region = Boxes::around(simd, &capsule).swept(motion);
    let mut first: First = None;
    for block in blocks.iter() {
        let near = block.within(&region);
        if near == 0 {
            continue;
        }
        let view = View::new(simd, block, &capsule);
        let closing = -block.face.normal.load(simd).dot(motion) * view.side;
        let reaches_plane = least(view.plane_distance, view.plane_distance - closing).simd_le(view.reach);
        let near = near & reaches_plane.to_bitmask();
        if near == 0 {
            continue;
        }
        let (spot, path) = (view.spot(simd, block), Path::new(simd, block, motion));
        let near = near & !view.passes(simd, block, &spot, &path, view.reach).to_bitmask();
        if near == 0 {
            continue;
        }
        let mut times = within((view.plane_distance - view.reach) / closing, NEVER);
        let on_face = closing.simd_gt(0.0) & view.over_face(&path.advance(&spot, times));
        let off_face = near & !on_face.to_bitmask();
        if off_face != 0 {
            times = on_face.select(times, to_rim(simd, block, query, off_face));
        }
        let mut hits = times.simd_le(1.0).to_bitmask() & near;
        let mut times = times.to_array();
        let may_overlap = hits & view.plane_distance.simd_le(view.reach).to_bitmask();
        if may_overlap != 0 {
            hits &= !leaving(simd, block, query, may_overlap, &mut times);
        }
        for lane in set_lanes(hits) {
            let order = block.records[lane].source().order();
            if first.is_none_or(|(best_time, best_order, ..)| (times[lane], order) < (best_time, best_order)) {
                first = Some((times[lane], order, block, lane));
            }
        }
    }
    let (time, _, block, lane) = first?;
    let (stopped, mut hit) = (Capsule { base: capsule.base + query.motion * time, ..capsule }, None);
    contacts_of(simd, block, 1 << lane, &stopped, |_, contact| hit = Some(contact.hit(time)));
    hit
}

/// Those of `lanes` that the capsule overlaps at the start and goes no deeper into. The others that it overlaps get the time 0.
#[inline(never)]
fn leaving<S: Simd>(simd: S, block: &Block, query: &Query, lanes: u64, times: &mut [f32; LANES]) -> u64 {
    let (grazing, mut leaving) = (-GRAZING * query.motion.abs().element_sum(), 0);
    simd.vectorize(
        #[inline(always)]
        || {
            contacts_of(simd, block, lanes, &query.padded(), |lane, start| {
                if start.gap <= 0.0 {
                    times[lane] = 0.0;
                    leaving |= u64::from(start.normal.dot(query.motion) >= grazing) << lane;
                }
            });
        },
    );
    leaving
}

/// The share of the motion after which each of `lanes` is touched on an edge or a corner.
#[inline(never)]
fn to_rim<S: Simd>(simd: S, block: &Block, query: &Query, lanes: u64) -> Floats<S> {
    simd.vectorize(
        #[inline(always)]
        || {
            let Capsule { base, length, radius } = query.padded();
            let (base, reach) = (Vectors::splat(simd, base), Floats::load_array_ref(simd, &block.radius) + radius);
            let sweep = Sweep { motion: Vectors::splat(simd, query.motion), length, reach };
            let (mut first, mut near_corner) = (Floats::splat(simd, NEVER), Mask::splat(simd, false));
            for corner in 0..3 {
                let (from, to) = block.edge(simd, corner, base);
                first = least(first, sweep.to_edge(from, to));
                near_corner |= sweep.comes_near(from);
            }
            // Of a large triangle, no corner is near.
            if near_corner.to_bitmask() & lanes != 0 {
                for corner in &block.corners {
                    first = near_corner.select(least(first, sweep.to_corner(corner.load(simd) - base)), first);
                }
            }
            first
        },
    )
}

struct Sweep<S: Simd> {
    motion: Vectors<S>,
    length: f32,
    reach: Floats<S>,
}

impl<S: Simd> Sweep<S> {
    /// The lanes in which a point may come within reach, as seen from above.
    #[inline(always)]
    fn comes_near(&self, point: Vectors<S>) -> Mask<S> {
        let (x, z, reach) = (self.motion.x * 0.5, self.motion.z * 0.5, self.reach + CORNER_ROUNDING);
        (point.x - x).abs().simd_le(reach + x.abs()) & (point.z - z).abs().simd_le(reach + z.abs())
    }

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
