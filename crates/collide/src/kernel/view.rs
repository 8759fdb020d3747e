//! Where a capsule is, measured against the planes of a block. That alone settles most lanes of most queries: the capsule is
//! over the face, or it is clear of the triangle. Only the rest need edges and corners.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::block::Block;
use super::lanes::{Floats, Mask, Vectors, greatest, least, within};
use crate::tolerance::{CLEARANCE, FACE_OVERHANG};

/// An upright capsule in the batch's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    /// The centre of its lower end.
    pub(crate) base: Vec3,
    pub(crate) length: f32,
    pub(crate) radius: f32,
}

/// A capsule against the faces' planes.
pub(super) struct View<S: Simd> {
    pub(super) base: Vectors<S>,
    length: f32,
    /// How far the base is in front of the plane.
    base_distance: Floats<S>,
    /// The upward part of the plane's normal.
    rise: Floats<S>,
    /// 1 where the capsule is in front of the plane, and -1 where it is behind.
    pub(super) side: Floats<S>,
    /// From the plane to the nearer end of the axis; negative if the axis crosses the plane.
    pub(super) plane_distance: Floats<S>,
    /// The distance from axis to triangle at which they touch.
    pub(super) reach: Floats<S>,
    has_face: Mask<S>,
}

/// The point of a capsule's axis that is nearest to each face's plane, against the triangle's sides.
pub(super) struct Spot<S: Simd> {
    /// How far up the axis it is.
    pub(super) height: Floats<S>,
    /// How far it is beyond each side.
    beyond: [Floats<S>; 3],
}

impl<S: Simd> View<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, block: &Block, capsule: &Capsule) -> Self {
        let (base, thickness) = (Vectors::splat(simd, capsule.base), Floats::load_array_ref(simd, &block.radius));
        let (lower, rise) = (block.face.distance(simd, base), block.face.normal.load(simd).y);
        let upper = lower + rise * capsule.length;
        let side = (lower + upper).simd_lt(0.0).select(Floats::splat(simd, -1.0), Floats::splat(simd, 1.0));
        Self {
            base,
            length: capsule.length,
            base_distance: lower,
            rise,
            side,
            plane_distance: least(lower * side, upper * side),
            reach: thickness + capsule.radius,
            has_face: thickness.simd_eq(0.0),
        }
    }

    #[inline(always)]
    pub(super) fn spot(&self, simd: S, block: &Block) -> Spot<S> {
        let height = within(-self.base_distance / self.rise, self.length);
        let (point, [a, b, c]) = (self.base.lowered(-height), &block.sides);
        Spot { height, beyond: [a.distance(simd, point), b.distance(simd, point), c.distance(simd, point)] }
    }

    /// The lanes in which the spot is straight above the triangle.
    #[inline(always)]
    pub(super) fn over_face(&self, &Spot { beyond: [a, b, c], .. }: &Spot<S>) -> Mask<S> {
        self.has_face & greatest(greatest(a, b), c).simd_le(FACE_OVERHANG)
    }

    /// Some of the lanes that the capsule does not touch. It tries the edge that the spot is furthest beyond.
    #[inline(always)]
    pub(super) fn clears(&self, simd: S, block: &Block, spot: &Spot<S>) -> Mask<S> {
        let [beyond, lean] = furthest(spot.beyond, [spot.beyond, leans(simd, block)]);
        let away = [greatest(beyond, Floats::splat(simd, 0.0)), self.base_distance + self.rise * spot.height];
        self.is_parted(spot, lean, away, dot(away, away), self.reach)
    }

    /// The same for a capsule of some reach that passes from the spot along a path.
    #[inline(always)]
    pub(super) fn passes(&self, simd: S, block: &Block, spot: &Spot<S>, path: &Path<S>, reach: Floats<S>) -> Mask<S> {
        let halfway = path.advance(spot, Floats::splat(simd, 0.5)).beyond;
        let [beyond, lean, outward] = furthest(halfway, [spot.beyond, leans(simd, block), path.outward]);
        let (start, motion) = ([beyond, self.base_distance + self.rise * spot.height], [outward, path.forward]);
        let nearest = within(-dot(start, motion) / dot(motion, motion), 1.0);
        let zero = Floats::splat(simd, 0.0);
        let away = [greatest(start[0] + motion[0] * nearest, zero), start[1] + motion[1] * nearest];
        self.is_parted(spot, lean, away, dot(away, start) + least(dot(away, motion), zero), reach)
    }

    /// Seen along an edge, the triangle is a ray, and `away` is a direction in which all of it lies behind the edge. The spot
    /// stays `lead` ahead of the edge in that direction. Is all of the axis ahead by more than the reach?
    #[inline(always)]
    fn is_parted(&self, spot: &Spot<S>, lean: Floats<S>, away: Pair<S>, lead: Floats<S>, reach: Floats<S>) -> Mask<S> {
        let upward = dot(away, [lean, self.rise]);
        let lead = lead + least(-spot.height * upward, (-spot.height + self.length) * upward);
        let reach = reach + CLEARANCE;
        (lead * lead.abs()).simd_gt(reach * reach * dot(away, away))
    }
}

/// A motion, against the planes.
pub(super) struct Path<S: Simd> {
    /// Along the face's normal, and along that of each side.
    forward: Floats<S>,
    outward: [Floats<S>; 3],
}

impl<S: Simd> Path<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, block: &Block, motion: Vectors<S>) -> Self {
        let [a, b, c] = &block.sides;
        Self {
            forward: block.face.normal.load(simd).dot(motion),
            outward: [
                a.normal.load(simd).dot(motion),
                b.normal.load(simd).dot(motion),
                c.normal.load(simd).dot(motion),
            ],
        }
    }

    /// The spot after a share of the motion.
    #[inline(always)]
    pub(super) fn advance(&self, &Spot { height, beyond: [a, b, c] }: &Spot<S>, share: Floats<S>) -> Spot<S> {
        Spot { height, beyond: [a + self.outward[0] * share, b + self.outward[1] * share, c + self.outward[2] * share] }
    }
}

/// A vector as seen along an edge: outwards from the triangle, and along its normal.
type Pair<S> = [Floats<S>; 2];

#[inline(always)]
fn dot<S: Simd>(a: Pair<S>, b: Pair<S>) -> Floats<S> {
    a[0] * b[0] + a[1] * b[1]
}

/// The upward part of each side's normal.
#[inline(always)]
fn leans<S: Simd>(simd: S, block: &Block) -> [Floats<S>; 3] {
    let [a, b, c] = &block.sides;
    [a.normal.load(simd).y, b.normal.load(simd).y, c.normal.load(simd).y]
}

/// Of values that each side has, those of the side with the greatest `distance`.
#[inline(always)]
fn furthest<S: Simd, const N: usize>(distance: [Floats<S>; 3], values: [[Floats<S>; 3]; N]) -> [Floats<S>; N] {
    let second = distance[1].simd_gt(distance[0]);
    let third = distance[2].simd_gt(greatest(distance[0], distance[1]));
    let mut chosen = [distance[0]; N];
    for (chosen, [a, b, c]) in chosen.iter_mut().zip(values) {
        *chosen = third.select(c, second.select(b, a));
    }
    chosen
}
