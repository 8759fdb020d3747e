//! The states that a client has received of one entity: baselines to decode against, and points to interpolate.

use surefoot_wire::Codec;

use crate::ids::Frame;
use crate::limits::BASELINES;
use crate::packet::Marks;
use crate::rows::{Rows, ZEROS};

/// The newest samples, however old they are, so that an entity at rest keeps its last one. They are never changed
/// after they are stored: what is shown is computed from them.
#[derive(Debug)]
pub(super) struct Samples {
    frames: [Frame; BASELINES],
    marks: [Marks; BASELINES],
    rows: Rows,
    newest: usize,
}

impl Samples {
    pub(super) fn new(columns: usize) -> Self {
        let (frames, marks) = ([Frame::NEVER; BASELINES], [Marks::default(); BASELINES]);
        Self { frames, marks, rows: Rows::new(BASELINES, columns), newest: 0 }
    }

    pub(super) fn insert(&mut self, frame: Frame, marks: Marks, row: &[u32]) {
        let oldest = (0..BASELINES).min_by_key(|&place| self.frames[place]).unwrap_or(0);
        if frame < self.frames[oldest] || self.frames.contains(&frame) {
            return;
        }
        if frame > self.newest_frame() {
            self.newest = oldest;
        }
        (self.frames[oldest], self.marks[oldest]) = (frame, marks);
        self.rows.row_mut(oldest as u64).copy_from_slice(row);
    }

    pub(super) fn get(&self, frame: Frame) -> Option<&[u32]> {
        self.frames.iter().position(|&stored| stored == frame).map(|place| self.rows.row(place as u64))
    }

    pub(super) fn newest_frame(&self) -> Frame {
        self.frames[self.newest]
    }

    pub(super) fn newest_row(&self) -> &[u32] {
        self.rows.row(self.newest as u64)
    }

    /// Fills `words` with the state at `time`, in snapshots. Outside the samples the nearest one holds.
    pub(super) fn interpolate(&self, codec: &Codec, time: f64, words: &mut [u32]) {
        let now = Frame(time as u64);
        let stored = || (0..BASELINES).filter(|&place| self.frames[place] != Frame::NEVER);
        let before = stored().filter(|&place| self.frames[place] <= now).max_by_key(|&place| self.frames[place]);
        let after = stored().filter(|&place| self.frames[place] > now).min_by_key(|&place| self.frames[place]);
        codec.dequantise(self.rows.row(before.or(after).unwrap_or(0) as u64), words);

        let (Some(before), Some(after)) = (before, after) else { return };
        if self.marks[after].teleported > self.frames[before] {
            return;
        }
        // A gap after a resting sample is silence, not loss: the motion began just before the next one.
        let end = self.frames[after].0 as f64;
        let start = if self.marks[before].resting { end - 1.0 } else { self.frames[before].0 as f64 };
        if time > start {
            let next = &mut { ZEROS }[..words.len()];
            codec.dequantise(self.rows.row(after as u64), next);
            codec.blend(words, next, ((time - start) / (end - start)) as f32);
        }
    }
}
