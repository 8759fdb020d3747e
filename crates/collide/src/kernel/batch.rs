use fearless_simd::prelude::*;
use glam::Vec3;

use super::lanes::{Floats, LANES, Lanes, Mask, Vectors, greatest, least, set_lanes, within};
use crate::body::Stance;
use crate::contact::Found;
use crate::piece::Piece;
use crate::tolerance::SPOT_ROUNDING;
use crate::{Bounds, SolidId, Tag};

/// Whose a piece is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Source {
    pub(crate) solid: SolidId,
    pub(crate) surface: Tag,
    /// Its place among the solid's pieces.
    pub(crate) index: u32,
}

impl Source {
    #[inline(always)]
    pub(crate) fn order(self) -> u64 {
        u64::from(self.solid.number()) << 32 | u64::from(self.index)
    }
}

/// An upright capsule in the batch's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    /// The centre of its lower end.
    pub(crate) base: Vec3,
    pub(crate) length: f32,
    pub(crate) radius: f32,
}

impl Capsule {
    /// Relative to its base.
    #[inline(always)]
    pub(super) fn axis_bounds(&self) -> Bounds {
        Bounds { min: Vec3::ZERO, max: Vec3::new(0.0, self.length, 0.0) }
    }
}

/// The pieces near a character, relative to it, so that precision does not depend on where in the world it is.
#[derive(Debug)]
pub(crate) struct Batch {
    /// Never shrinks; lanes past `len` hold stale pieces and are masked out.
    blocks: Vec<Block>,
    len: usize,
    pub(crate) found: Vec<Found>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    corners: [Lanes; 3],
    pub(super) normal: Lanes,
    pub(super) radius: [f32; LANES],
    pub(super) sources: [Source; LANES],
    /// A bit for each lane that holds a piece which queries should see.
    shown: u8,
}

impl Batch {
    /// Above the most that a tick has been seen to reach on a real level. A denser place grows the batch, once.
    const USUAL_MOST: usize = 1024;

    pub(crate) fn new() -> Self {
        let blocks = vec![Block::default(); Self::USUAL_MOST / LANES];
        Self { blocks, len: 0, found: Vec::with_capacity(Self::USUAL_MOST) }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, piece: &Piece, origin: Vec3, source: Source) {
        let (index, lane) = (self.len / LANES, self.len % LANES);
        if index == self.blocks.len() {
            self.grow();
        }
        let block = &mut self.blocks[index];
        for (lanes, corner) in block.corners.iter_mut().zip(piece.corners) {
            lanes.set(lane, corner - origin);
        }
        block.normal.set(lane, piece.normal);
        block.radius[lane] = piece.radius;
        block.sources[lane] = source;
        block.shown = u8::MAX >> (LANES - 1 - lane);
        self.len += 1;
    }

    #[cold]
    fn grow(&mut self) {
        self.blocks.push(Block::default());
    }

    /// Each block in use, with a bit for each lane that is shown.
    #[inline(always)]
    pub(super) fn blocks(&self) -> impl Iterator<Item = (&Block, u64)> {
        self.blocks[..self.len.div_ceil(LANES)].iter().map(|block| (block, block.shown.into()))
    }

    /// The pieces that are shown and reach into a box.
    pub(crate) fn pieces_in(&self, region: Bounds) -> impl Iterator<Item = (Piece, Source)> {
        let all = self.blocks().flat_map(|(block, shown)| set_lanes(shown).map(move |lane| block.piece(lane)));
        all.filter(move |(piece, _)| piece.bounds().meets(region))
    }

    /// Of every piece, shown or not.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.blocks.iter().flat_map(|block| &block.sources).take(self.len)
    }

    /// Decides which solids queries see.
    pub(crate) fn show(&mut self, is_shown: impl Fn(SolidId) -> bool) {
        for (block, first) in self.blocks.iter_mut().zip((0..self.len).step_by(LANES)) {
            let in_use = block.sources.iter().take(self.len - first);
            block.shown = in_use.rfold(0, |bits, source| bits << 1 | u8::from(is_shown(source.solid)));
        }
    }

    /// Moves every piece into a body's own frame.
    pub(crate) fn enter(&mut self, stance: Stance) {
        for (index, lane) in (0..self.len).map(|piece| (piece / LANES, piece % LANES)) {
            let Block { corners, normal, .. } = &mut self.blocks[index];
            corners.iter_mut().for_each(|lanes| lanes.set(lane, stance.to_own(lanes.get(lane))));
            normal.set(lane, stance.rotation.inverse() * normal.get(lane));
        }
    }
}

impl Block {
    fn piece(&self, lane: usize) -> (Piece, Source) {
        let corners = [0, 1, 2].map(|corner| self.corners[corner].get(lane));
        (Piece { corners, normal: self.normal.get(lane), radius: self.radius[lane] }, self.sources[lane])
    }
}

/// A block as a capsule sees it: from the centre of its lower end.
pub(super) struct View<S: Simd> {
    pub(super) corners: [Vectors<S>; 3],
    /// By the corners' winding.
    winding: Vectors<S>,
    /// Turned towards the capsule.
    pub(super) normal: Vectors<S>,
    /// From the plane to the nearer end of the axis; negative if the axis crosses the plane.
    pub(super) plane_distance: Floats<S>,
    /// How far up the axis it comes nearest to the plane.
    pub(super) nearest_height: Floats<S>,
    /// The distance from axis to triangle at which they touch.
    pub(super) reach: Floats<S>,
    has_face: Mask<S>,
}

impl<S: Simd> View<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, block: &Block, capsule: &Capsule) -> Self {
        let base = Vectors::splat(simd, capsule.base);
        let [a, b, c] = &block.corners;
        let corners = [a.load(simd) - base, b.load(simd) - base, c.load(simd) - base];
        let winding = block.normal.load(simd);
        let thickness = Floats::load_array_ref(simd, &block.radius);

        let (lower, rise) = (-winding.dot(corners[0]), winding.y * capsule.length);
        let side = (lower + rise * 0.5).simd_lt(0.0).select(Floats::splat(simd, -1.0), Floats::splat(simd, 1.0));
        Self {
            corners,
            winding,
            normal: winding * side,
            plane_distance: least(lower * side, (lower + rise) * side),
            nearest_height: within(-lower / winding.y, capsule.length),
            reach: thickness + capsule.radius,
            has_face: thickness.simd_eq(0.0),
        }
    }

    /// The ends of the edge that starts at a corner.
    #[inline(always)]
    pub(super) fn edge(&self, corner: usize) -> (Vectors<S>, Vectors<S>) {
        (self.corners[corner], self.corners[(corner + 1) % 3])
    }

    /// The lanes whose own box comes within reach of `bounds`.
    #[inline(always)]
    pub(super) fn near(&self, bounds: Bounds) -> Mask<S> {
        let [a, b, c] = self.corners;
        self.near_on_axis([a.x, b.x, c.x], bounds.min.x, bounds.max.x)
            & self.near_on_axis([a.y, b.y, c.y], bounds.min.y, bounds.max.y)
            & self.near_on_axis([a.z, b.z, c.z], bounds.min.z, bounds.max.z)
    }

    /// The lanes in which a point comes within reach of `bounds`, as seen from above. It errs on the safe side by more than
    /// any rounding, since the other lanes decide whether a lane's corners are tried.
    #[inline(always)]
    pub(super) fn near_point(&self, point: Vectors<S>, bounds: Bounds) -> Mask<S> {
        let (centre, half) = (bounds.centre(), (bounds.max - bounds.min) * 0.5 + SPOT_ROUNDING);
        (point.x - centre.x).abs().simd_le(self.reach + half.x)
            & (point.z - centre.z).abs().simd_le(self.reach + half.z)
    }

    #[inline(always)]
    fn near_on_axis(&self, [a, b, c]: [Floats<S>; 3], min: f32, max: f32) -> Mask<S> {
        least(least(a, b), c).simd_le(self.reach + max) & greatest(greatest(a, b), c).simd_ge(-self.reach + min)
    }

    /// The lanes that may be touched. A capsule that barely reaches a floor's plane does so in a small spot, which is
    /// outside most of the triangles there.
    #[inline(always)]
    pub(super) fn near_spot(&self) -> Mask<S> {
        let (depth, rise) = (self.reach - self.plane_distance + SPOT_ROUNDING, self.winding.y * self.winding.y);
        // At least the spot's radius squared, times `rise`.
        let spot = (self.reach * rise * 4.0 + depth * 2.0) * depth;
        let mut beyond = Mask::splat(rise.simd, false);
        for corner in 0..3 {
            let (from, to) = self.edge(corner);
            beyond |= self.beyond_edge(from, to, rise, spot);
        }
        !beyond
    }

    #[inline(always)]
    fn beyond_edge(&self, from: Vectors<S>, to: Vectors<S>, rise: Floats<S>, spot: Floats<S>) -> Mask<S> {
        let edge = to - from;
        let outside = self.winding.cross(edge).dot(from.lowered(self.nearest_height));
        (outside * outside.abs() * rise).simd_gt(spot * edge.dot(edge))
    }

    /// The lanes in which the capsule, moved by `offset`, comes nearest to the plane straight above the triangle.
    #[inline(always)]
    pub(super) fn over_face(&self, offset: Vectors<S>) -> Mask<S> {
        let point = offset.lowered(-self.nearest_height);
        let (a, b, c) = (self.corners[0] - point, self.corners[1] - point, self.corners[2] - point);
        let (beside_a, beside_b) = (self.winding.cross(a), self.winding.cross(b));
        self.has_face & beside_a.dot(b).simd_ge(0.0) & beside_b.dot(c).simd_ge(0.0) & beside_a.dot(c).simd_le(0.0)
    }
}
