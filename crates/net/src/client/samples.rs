//! The states that a client has received of one entity: baselines to decode against, and points to interpolate.

use crate::ids::Frame;
use crate::limits::BASELINES;
use crate::packet::Marks;
use crate::rows::Rows;
use crate::timeline::Sample;

/// The newest samples, however old they are, so that an entity at rest keeps its last one. They are never changed
/// after they are stored: what is shown is computed from them.
#[derive(Debug)]
pub(super) struct Samples {
    frames: [Frame; BASELINES],
    /// Whether it was resting, and its teleport.
    marks: [(bool, Frame); BASELINES],
    rows: Rows,
    newest: usize,
}

impl Samples {
    pub(super) fn new(columns: usize) -> Self {
        let (frames, marks) = ([Frame::NEVER; BASELINES], [(false, Frame::NEVER); BASELINES]);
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
        (self.frames[oldest], self.marks[oldest]) = (frame, (marks.resting, marks.teleported));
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

    pub(super) fn iter(&self) -> impl Iterator<Item = Sample<'_>> {
        (0..BASELINES).filter(|&place| self.frames[place] != Frame::NEVER).map(|place| {
            let (resting, teleported) = self.marks[place];
            Sample { frame: self.frames[place], resting, teleported, codes: self.rows.row(place as u64) }
        })
    }
}
