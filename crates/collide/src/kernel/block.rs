//! Eight pieces, with all that can be worked out before a capsule is known.

use fearless_simd::prelude::*;

use super::Record;
use super::lanes::{Boxes, Floats, LANES, Lanes, Vectors, greatest, least};
use crate::tolerance::TINY;

#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(super) struct Block {
    min: Lanes,
    max: Lanes,
    /// A bit for each lane that holds a piece which queries should see.
    pub(super) shown: u8,
    pub(super) radius: [f32; LANES],
    /// Facing the side from which the corners run anticlockwise. All planes of a round piece are zero.
    pub(super) face: Planes,
    /// For the edge that starts at each corner: the plane through it that is square to the face, facing outwards.
    pub(super) sides: [Planes; 3],
    pub(super) corners: [Lanes; 3],
    /// [`lay_out`](Self::lay_out) makes the rest from these.
    pub(super) records: [Record; LANES],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Planes {
    pub(super) normal: Lanes,
    offset: [f32; LANES],
}

impl Planes {
    #[inline(always)]
    fn through<S: Simd>(point: Vectors<S>, normal: Vectors<S>) -> Self {
        Self { normal: normal.store(), offset: normal.dot(point).to_array() }
    }

    /// How far a point is in front of each.
    #[inline(always)]
    pub(super) fn distance<S: Simd>(&self, simd: S, point: Vectors<S>) -> Floats<S> {
        self.normal.load(simd).dot(point) - Floats::load_array_ref(simd, &self.offset)
    }
}

impl Block {
    #[inline(always)]
    pub(super) fn lay_out<S: Simd>(&mut self, simd: S) {
        let [ax, ay, az, bx, by, bz, cx, cy, cz, nx, ny, nz, radius, ..] = self.columns(simd);
        let (a, b) = (Vectors { x: ax, y: ay, z: az }, Vectors { x: bx, y: by, z: bz });
        let (c, normal) = (Vectors { x: cx, y: cy, z: cz }, Vectors { x: nx, y: ny, z: nz });
        self.corners = [a.store(), b.store(), c.store()];
        self.radius = radius.to_array();
        self.face = Planes::through(a, normal);
        self.sides = [side(a, b, normal), side(b, c, normal), side(c, a, normal)];
        for (axis, [a, b, c]) in [[ax, bx, cx], [ay, by, cy], [az, bz, cz]].into_iter().enumerate() {
            self.min.0[axis] = (least(least(a, b), c) - radius).to_array();
            self.max.0[axis] = (greatest(greatest(a, b), c) + radius).to_array();
        }
    }

    /// Each word of the records, across the lanes. Three perfect shuffles transpose eight rows.
    #[inline(always)]
    fn columns<S: Simd>(&self, simd: S) -> [Floats<S>; 16] {
        let mut rows = [self.records[0].load(simd); LANES];
        for (row, record) in rows.iter_mut().zip(&self.records) {
            *row = record.load(simd);
        }
        for _ in 0..3 {
            let before = rows;
            for row in 0..LANES / 2 {
                (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + LANES / 2]);
            }
        }
        let mut columns = [Floats::splat(simd, 0.0); 16];
        for (pair, row) in columns.chunks_exact_mut(2).zip(rows) {
            let (first, second) = row.split();
            (pair[0], pair[1]) = (first.bitcast(), second.bitcast());
        }
        columns
    }

    /// A bit for each lane that is shown and has its own box meet `region`.
    #[inline(always)]
    pub(super) fn within<S: Simd>(&self, region: &Boxes<S>) -> u64 {
        region.meet(&self.min, &self.max).to_bitmask() & u64::from(self.shown)
    }

    /// The ends of the edge that starts at a corner, from the point `base`.
    #[inline(always)]
    pub(super) fn edge<S: Simd>(&self, simd: S, corner: usize, base: Vectors<S>) -> (Vectors<S>, Vectors<S>) {
        (self.corners[corner].load(simd) - base, self.corners[(corner + 1) % 3].load(simd) - base)
    }
}

#[inline(always)]
fn side<S: Simd>(from: Vectors<S>, to: Vectors<S>, normal: Vectors<S>) -> Planes {
    let outward = (to - from).cross(normal);
    Planes::through(from, outward * (Floats::splat(from.x.simd, 1.0) / (outward.dot(outward) + TINY).sqrt()))
}
