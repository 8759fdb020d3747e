//! The last snapshots of all entities of one kind.

use crate::ids::Frame;

/// A ring of frames. The rows of one frame lie together, so that a capture writes straight through memory.
#[derive(Debug)]
pub(super) struct History {
    width: usize,
    /// A power of two of them.
    frames: Vec<Vec<u32>>,
    free: Vec<Row>,
}

/// An entity's place in each frame of a [`History`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Row(u32);

impl History {
    /// Keeps at least `frames` frames.
    pub(super) fn new(frames: usize, width: usize) -> Self {
        Self { width, frames: vec![Vec::new(); frames.next_power_of_two()], free: Vec::new() }
    }

    pub(super) fn frames(&self) -> u64 {
        self.frames.len() as u64
    }

    /// It holds anything until it is written.
    pub(super) fn add(&mut self) -> Row {
        self.free.pop().unwrap_or_else(|| {
            let start = self.frames[0].len();
            self.frames.iter_mut().for_each(|frame| frame.resize(start + self.width, 0));
            Row(start as u32)
        })
    }

    pub(super) fn remove(&mut self, row: Row) {
        self.free.push(row);
    }

    #[inline]
    pub(super) fn get(&self, Row(start): Row, frame: Frame) -> &[u32] {
        &self.frames[self.place(frame)][start as usize..][..self.width]
    }

    #[inline]
    pub(super) fn get_mut(&mut self, Row(start): Row, frame: Frame) -> &mut [u32] {
        let place = self.place(frame);
        &mut self.frames[place][start as usize..][..self.width]
    }

    #[inline]
    fn place(&self, frame: Frame) -> usize {
        frame.0 as usize & (self.frames.len() - 1)
    }
}
