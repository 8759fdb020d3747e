use crate::ids::Frame;

/// Some snapshots: the newest, however old it is, and which of the 63 before it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameSet {
    newest: Frame,
    /// Bit *n* stands for the snapshot *n* before the newest.
    bits: u64,
}

impl FrameSet {
    #[inline]
    pub(crate) fn insert(&mut self, frame: Frame) {
        if frame > self.newest {
            self.bits = self.bits.unbounded_shl(distance(frame, self.newest));
            self.newest = frame;
        }
        self.bits |= 1u64.unbounded_shl(distance(self.newest, frame));
    }

    #[inline]
    pub(crate) fn newest(self) -> Frame {
        self.newest
    }

    /// True too for a snapshot that is too old to tell.
    pub(crate) fn may_contain(self, frame: Frame) -> bool {
        frame <= self.newest && self.bits.checked_shr(distance(self.newest, frame)).is_none_or(|bits| bits & 1 == 1)
    }

    /// The newest that is no newer than `frame`.
    pub(crate) fn newest_through(self, frame: Frame) -> Frame {
        let skipped = distance(self.newest, frame);
        match self.bits.unbounded_shr(skipped) {
            0 => Frame::NEVER,
            bits => Frame(self.newest.0 - u64::from(skipped + bits.trailing_zeros())),
        }
    }

    /// A bit for each snapshot before the newest, the latest lowest.
    pub(crate) fn before_newest(self) -> u64 {
        self.bits >> 1
    }
}

#[inline]
fn distance(later: Frame, earlier: Frame) -> u32 {
    later.since(earlier).min(u64::BITS.into()) as u32
}
