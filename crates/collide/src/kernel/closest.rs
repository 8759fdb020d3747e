//! The nearest points between a capsule's axis and each piece.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::batch::{Batch, Block, Capsule, View};
use super::lanes::{Floats, LANES, Lanes, Vectors, set_lanes, within};
use crate::Contact;
use crate::contact::Found;
use crate::tolerance::{NO_DIRECTION, SAME_NORMAL, TINY};

/// Lists every piece within `margin` of the capsule in `batch.found`.
#[inline(always)]
pub(super) fn find_contacts<S: Simd>(simd: S, batch: &mut Batch, capsule: &Capsule, margin: f32) {
    let mut found = std::mem::take(&mut batch.found);
    let padded = Capsule { radius: capsule.radius + margin, ..*capsule };
    for (block, in_use) in batch.blocks() {
        let view = View::new(simd, block, &padded);
        let near = (view.plane_distance.simd_le(view.reach) & view.near(capsule.axis_bounds())).to_bitmask() & in_use;
        if near == 0 {
            continue;
        }
        let closest = Closest::new(simd, &view, capsule.length, near & view.near_spot().to_bitmask());
        for lane in set_lanes(closest.within_reach) {
            found.push(Found { contact: closest.contact(block, lane, capsule), order: block.sources[lane].order() });
        }
    }
    batch.found = found;
}

pub(super) struct Closest {
    /// A bit for each of the lanes asked about that the capsule touches.
    pub(super) within_reach: u64,
    over_face: u64,
    /// Negative where the axis pierces the triangle.
    distance: [f32; LANES],
    /// On the triangle, relative to the capsule's base.
    point: Lanes,
    face_normal: Lanes,
}

impl Closest {
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, view: &View<S>, length: f32, lanes: u64) -> Self {
        let origin = Vectors::splat(simd, Vec3::ZERO);
        let over_face = view.over_face(origin);
        let mut distance = view.plane_distance;
        let mut point = origin.lowered(-view.nearest_height) - view.normal * within(distance, f32::INFINITY);
        if lanes & !over_face.to_bitmask() != 0 {
            let mut on_edge = (origin, Floats::splat(simd, f32::INFINITY));
            for corner in 0..3 {
                let (from, to) = view.edge(corner);
                on_edge = nearer(on_edge, to_edge(from, to, length));
            }
            distance = over_face.select(distance, on_edge.1.sqrt());
            point = Vectors::select(over_face, point, on_edge.0);
        }
        Self {
            within_reach: distance.simd_le(view.reach).to_bitmask() & lanes,
            over_face: over_face.to_bitmask(),
            distance: distance.to_array(),
            point: point.store(),
            face_normal: view.normal.store(),
        }
    }

    #[inline(always)]
    pub(super) fn contact(&self, block: &Block, lane: usize, capsule: &Capsule) -> Contact {
        let (point, distance, thickness) = (self.point.get(lane), self.distance[lane], block.radius[lane]);
        let (mut normal, mut on_edge) = (self.face_normal.get(lane), false);
        if self.over_face >> lane & 1 == 0 {
            if distance > NO_DIRECTION {
                let away = (Vec3::new(0.0, point.y.clamp(0.0, capsule.length), 0.0) - point) / distance;
                if away.distance_squared(normal) > SAME_NORMAL {
                    // A round piece is smooth all over.
                    (normal, on_edge) = (away, thickness == 0.0);
                }
            } else if thickness > 0.0 {
                normal = Vec3::X;
            }
        }
        let source = block.sources[lane];
        Contact {
            gap: distance - thickness - capsule.radius,
            point: capsule.base + point + normal * thickness,
            normal,
            on_edge,
            solid: source.solid,
            surface: source.surface,
        }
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
