use crate::Settings;
use crate::limits::MAX_DATAGRAMS_PER_SNAPSHOT;

/// One client's bytes. Snapshots and messages each get half, and whatever the other leaves, so neither starves.
#[derive(Debug)]
pub(super) struct Budget {
    pub(super) per_second: u32,
    pub(super) max_datagram: usize,
    /// What may be spent now. The last datagram may overdraw it, and is paid back.
    pub(super) snapshots: f64,
    pub(super) messages: f64,
    /// What entering entities may take of the next snapshot, whatever else wants it.
    pub(super) entering: f64,
    /// Whether anything has had to wait since the last snapshot's records were chosen.
    pub(super) held_back: bool,
}

impl Budget {
    pub(super) fn new(per_second: u32, max_datagram: usize) -> Self {
        Self { per_second, max_datagram, snapshots: 0.0, messages: 0.0, entering: 0.0, held_back: false }
    }

    /// Adds one tick's bytes.
    pub(super) fn refill(&mut self, settings: &Settings) {
        let half = f64::from(self.per_second) / f64::from(settings.tick_rate) / 2.0;
        // Debt beyond a second is forgiven, or a client would go on paying long after a crowd had left.
        let (least, most) = (-f64::from(self.per_second), 2.0 * self.per_snapshot(settings));
        let spill = |account: f64| (account + half - most).clamp(0.0, half);
        (self.snapshots, self.messages) = (
            (self.snapshots + half + spill(self.messages)).clamp(least, most),
            (self.messages + half + spill(self.snapshots)).clamp(least, most),
        );
    }

    pub(super) fn per_snapshot(&self, settings: &Settings) -> f64 {
        (f64::from(self.per_second) / settings.snapshot_rate()).clamp(0.0, self.largest_snapshot())
    }

    /// In bytes of records. The rest of the datagrams is room for their headers, and for sizes that were guessed too low.
    pub(super) fn largest_snapshot(&self) -> f64 {
        (MAX_DATAGRAMS_PER_SNAPSHOT * self.max_datagram) as f64 * 0.8
    }
}
