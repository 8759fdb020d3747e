//! The pieces that a gather has found.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::block::Block;
use super::lanes::{LANES, set_lanes};
use super::{Record, Source};
use crate::body::Stance;
use crate::piece::Piece;
use crate::{Bounds, SolidId};

/// Pieces near a character, relative to a point close by, so that precision does not depend on where in the world it is.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    /// Never shrinks; lanes past `len` hold stale pieces and are masked out.
    blocks: Vec<Block>,
    len: usize,
}

/// All that a query sees: the blocks of two batches.
#[derive(Clone, Copy)]
pub(crate) struct Blocks<'a>([&'a [Block]; 2]);

impl<'a> Blocks<'a> {
    #[inline(always)]
    pub(crate) fn of(first: Option<&'a Batch>, second: &'a Batch) -> Self {
        Self([first.map_or(&[], Batch::blocks), second.blocks()])
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0[0].is_empty() && self.0[1].is_empty()
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = &'a Block> + use<'a> {
        self.0[0].iter().chain(self.0[1])
    }

    /// The pieces that are shown and reach into a box.
    pub(crate) fn pieces_in(&self, region: Bounds) -> impl Iterator<Item = (Piece, Source)> {
        let shown = self.iter().flat_map(|block| set_lanes(block.shown.into()).map(|lane| &block.records[lane]));
        shown.map(|record| (record.piece(), record.source())).filter(move |(piece, _)| piece.bounds().meets(region))
    }
}

impl Batch {
    /// Above the most that a tick has been seen to reach on a real level. A denser place grows the batch, once.
    pub(crate) const USUAL_MOST: usize = 1024;

    pub(crate) fn with_room(pieces: usize) -> Self {
        Self { blocks: Vec::with_capacity(pieces.div_ceil(LANES)), len: 0 }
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
        let corners = piece.corners.map(|corner| corner - origin);
        self.make_room(1);
        self.blocks[self.len / LANES].records[self.len % LANES] = Record::new(&Piece { corners, ..*piece }, source);
        self.len += 1;
    }

    /// Pushes those of `records` that are `wanted`.
    #[inline(always)]
    pub(crate) fn extend<'a, S: Simd>(
        &mut self,
        simd: S,
        records: impl ExactSizeIterator<Item = &'a Record>,
        origin: Vec3,
        mut wanted: impl FnMut(&Record) -> bool,
    ) {
        self.make_room(records.len());
        let (blocks, mut len) = (&mut self.blocks[..], self.len);
        for record in records {
            if wanted(record) {
                blocks[len / LANES].records[len % LANES] = record.relative_to(simd, origin);
                len += 1;
            }
        }
        self.len = len;
    }

    #[inline(always)]
    fn make_room(&mut self, pieces: usize) {
        if self.len + pieces > self.blocks.len() * LANES {
            self.grow(pieces);
        }
    }

    #[cold]
    fn grow(&mut self, pieces: usize) {
        self.blocks.resize((self.len + pieces).div_ceil(LANES), Block::default());
    }

    /// Readies what was pushed for queries, and shows all of it.
    #[inline(always)]
    pub(super) fn lay_out<S: Simd>(&mut self, simd: S) {
        let mut left = self.len;
        for block in &mut self.blocks[..left.div_ceil(LANES)] {
            block.lay_out(simd);
            block.shown = u8::MAX >> LANES.saturating_sub(left);
            left = left.wrapping_sub(LANES);
        }
    }

    #[inline(always)]
    fn blocks(&self) -> &[Block] {
        &self.blocks[..self.len.div_ceil(LANES)]
    }

    /// Of every piece, shown or not.
    pub(crate) fn sources(&self) -> impl Iterator<Item = Source> {
        self.blocks.iter().flat_map(|block| &block.records).take(self.len).map(Record::source)
    }

    /// Decides which solids queries see.
    pub(crate) fn show(&mut self, is_shown: impl Fn(SolidId) -> bool) {
        for (block, first) in self.blocks.iter_mut().zip((0..self.len).step_by(LANES)) {
            let in_use = block.records.iter().take(self.len - first);
            block.shown = in_use.rfold(0, |bits, record| bits << 1 | u8::from(is_shown(record.source().solid)));
        }
    }

    /// Moves every piece into a body's own frame.
    pub(crate) fn enter(&mut self, stance: Stance) {
        for record in self.blocks.iter_mut().flat_map(|block| &mut block.records).take(self.len) {
            let piece = record.piece();
            let corners = piece.corners.map(|corner| stance.to_own(corner));
            let normal = stance.rotation.inverse() * piece.normal;
            *record = Record::new(&Piece { corners, normal, ..piece }, record.source());
        }
    }
}
