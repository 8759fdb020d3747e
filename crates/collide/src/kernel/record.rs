//! A piece as worlds and batches store it.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};
use glam::Vec3;

use crate::piece::Piece;
use crate::{SolidId, Tag};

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

/// A piece and its source in one cache line, which is also one vector: the corners, the normal, the radius, the source.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Record([u32; 16]);

impl Record {
    #[inline(always)]
    pub(crate) fn new(piece: &Piece, source: Source) -> Self {
        let mut words = [0; 16];
        let [a, b, c] = piece.corners;
        for (words, vector) in words.chunks_exact_mut(3).zip([a, b, c, piece.normal]) {
            words.copy_from_slice(&vector.to_array().map(f32::to_bits));
        }
        words[12] = piece.radius.to_bits();
        words[13..].copy_from_slice(&[source.solid.number(), source.surface.bits(), source.index]);
        Self(words)
    }

    #[inline(always)]
    pub(crate) fn piece(&self) -> Piece {
        let vector = |first: usize| Vec3::from_array([0, 1, 2].map(|axis| f32::from_bits(self.0[first + axis])));
        Piece { corners: [vector(0), vector(3), vector(6)], normal: vector(9), radius: f32::from_bits(self.0[12]) }
    }

    #[inline(always)]
    pub(crate) fn source(&self) -> Source {
        Source { solid: SolidId::new(self.0[13]), surface: Tag::from_bits(self.0[14]), index: self.0[15] }
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.0)
    }

    /// The same with its corners measured from `origin`.
    #[inline(always)]
    pub(super) fn relative_to<S: Simd>(&self, simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        let origin = f32x16::simd_from(simd, [x, y, z, x, y, z, x, y, z, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        let (words, corners) = (self.load(simd), mask32x16::from_bitmask(simd, (1 << 9) - 1));
        Self(corners.select((words.bitcast::<f32x16<S>>() - origin).bitcast::<u32x16<S>>(), words).to_array())
    }
}
