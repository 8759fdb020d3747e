//! The nearest points between a capsule's axis and each piece.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::block::Block;
use super::lanes::{Boxes, Floats, LANES, Lanes, Vectors, set_lanes, within};
use super::view::{Spot, View};
use super::{Blocks, Capsule, Query, Source};
use crate::contact::Found;
use crate::tolerance::{NO_DIRECTION, SAME_NORMAL, TINY};
use crate::{Contact, math};

/// Lists every piece within the query's margin in `found`.
#[inline(always)]
pub(super) fn find_contacts<S: Simd>(simd: S, blocks: &Blocks, query: &Query, found: &mut Vec<Found>) {
    let padded = query.padded();
    let region = Boxes::around(simd, &padded);
    for block in blocks.iter() {
        let near = block.within(&region);
        if near == 0 {
            continue;
        }
        let view = View::new(simd, block, &padded);
        let near = near & view.plane_distance.simd_le(view.reach).to_bitmask();
        if near == 0 {
            continue;
        }
        let spot = view.spot(simd, block);
        let over_face = view.over_face(&spot).to_bitmask();
        for lane in set_lanes(near & over_face) {
            let order = block.records[lane].source().order();
            found.push(Found { contact: on_face(block, lane, &query.capsule, &view, &spot), order });
        }
        let doubtful = near & !over_face & !view.clears(simd, block, &spot).to_bitmask();
        if doubtful != 0 {
            find_on_rims(simd, block, query, doubtful, found);
        }
    }
}

#[inline(never)]
fn find_on_rims<S: Simd>(simd: S, block: &Block, query: &Query, lanes: u64, found: &mut Vec<Found>) {
    let rims = Rims::of(simd, block, &query.padded());
    for lane in set_lanes(lanes & rims.within_reach) {
        found.push(Found {
            contact: rims.contact(block, lane, &query.capsule),
            order: block.records[lane].source().order(),
        });
    }
}

/// Calls `found` with the contact of each of `lanes`, however far off it is.
#[inline(always)]
pub(super) fn contacts_of<S: Simd>(
    simd: S,
    block: &Block,
    lanes: u64,
    capsule: &Capsule,
    mut found: impl FnMut(usize, Contact),
) {
    let view = View::new(simd, block, capsule);
    let spot = view.spot(simd, block);
    let over_face = view.over_face(&spot).to_bitmask();
    for lane in set_lanes(lanes & over_face) {
        found(lane, on_face(block, lane, capsule, &view, &spot));
    }
    if lanes & !over_face != 0 {
        let rims = Rims::of(simd, block, capsule);
        for lane in set_lanes(lanes & !over_face) {
            found(lane, rims.contact(block, lane, capsule));
        }
    }
}

/// The contact with a triangle that the spot is over. Its gap is below minus the radius if the axis pierces the triangle.
#[inline(always)]
pub(super) fn on_face<S: Simd>(
    block: &Block,
    lane: usize,
    capsule: &Capsule,
    view: &View<S>,
    spot: &Spot<S>,
) -> Contact {
    let (Source { solid, surface, .. }, distance) = (block.records[lane].source(), view.plane_distance[lane]);
    let normal = block.records[lane].piece().normal * view.side[lane];
    let point = capsule.base + (Vec3::new(0.0, spot.height[lane], 0.0) - normal * math::max(0.0, distance));
    Contact { gap: distance - capsule.radius, point, normal, on_edge: false, solid, surface }
}

/// The nearest points on the edges of a block's pieces.
struct Rims {
    /// A bit for each lane in which the capsule touches that point.
    within_reach: u64,
    distance: [f32; LANES],
    /// Relative to the capsule's base.
    point: Lanes,
    /// Turned towards the capsule.
    face_normal: Lanes,
}

impl Rims {
    #[inline(never)]
    fn of<S: Simd>(simd: S, block: &Block, capsule: &Capsule) -> Self {
        simd.vectorize(
            #[inline(always)]
            || {
                let view = View::new(simd, block, capsule);
                let mut nearest = (view.base, Floats::splat(simd, f32::INFINITY));
                for corner in 0..3 {
                    let (from, to) = block.edge(simd, corner, view.base);
                    nearest = nearer(nearest, to_edge(from, to, capsule.length));
                }
                let distance = nearest.1.sqrt();
                Self {
                    within_reach: distance.simd_le(view.reach).to_bitmask(),
                    distance: distance.to_array(),
                    point: nearest.0.store(),
                    face_normal: (block.face.normal.load(simd) * view.side).store(),
                }
            },
        )
    }

    #[inline]
    fn contact(&self, block: &Block, lane: usize, capsule: &Capsule) -> Contact {
        let (point, distance, thickness) = (self.point.get(lane), self.distance[lane], block.radius[lane]);
        let (mut normal, mut on_edge) = (self.face_normal.get(lane), false);
        if distance > NO_DIRECTION {
            let away = (Vec3::new(0.0, point.y.clamp(0.0, capsule.length), 0.0) - point) / distance;
            if away.distance_squared(normal) > SAME_NORMAL {
                // A round piece is smooth all over.
                (normal, on_edge) = (away, thickness == 0.0);
            }
        } else if thickness > 0.0 {
            normal = Vec3::X;
        }
        let Source { solid, surface, .. } = block.records[lane].source();
        let (gap, point) = (distance - thickness - capsule.radius, capsule.base + point + normal * thickness);
        Contact { gap, point, normal, on_edge, solid, surface }
    }
}

/// A point and its squared distance from the axis.
type Candidate<S> = (Vectors<S>, Floats<S>);

#[inline(always)]
fn nearer<S: Simd>(a: Candidate<S>, b: Candidate<S>) -> Candidate<S> {
    let mask = b.1.simd_lt(a.1);
    (Vectors::select(mask, b.0, a.0), mask.select(b.1, a.1))
}

#[inline(always)]
fn to_edge<S: Simd>(from: Vectors<S>, to: Vectors<S>, length: f32) -> Candidate<S> {
    let edge = to - from;
    let (flat_lead, flat_span) = (-from.flat_dot(edge), edge.flat_dot(edge) + TINY);
    // Seen from above the axis is a point, which picks the height on it; that height then picks the point on the edge.
    let height = within(from.y + edge.y * within(flat_lead / flat_span, 1.0), length);
    let point = from + edge * within((flat_lead + (height - from.y) * edge.y) / (flat_span + edge.y * edge.y), 1.0);
    let offset = point.lowered(within(point.y, length));
    (point, offset.dot(offset))
}
