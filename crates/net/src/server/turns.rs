//! Spreads the clients' snapshots over the ticks, and their reviews of interest over the snapshots.

use crate::Settings;
use crate::ids::Frame;

/// A snapshot leaves less than one part in this many of a second after its capture.
const LAGS_PER_SECOND: u32 = 20;

/// A client keeps its turn, since a change would look like jitter to it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turn {
    lag: usize,
    /// Counts the clients that have had this lag.
    ordinal: u64,
}

/// By lag: how many clients have it, and how many ever did.
#[derive(Debug)]
pub(super) struct Turns(Vec<(usize, u64)>);

impl Turn {
    /// The ticks from a capture to the client's snapshot of it.
    pub(super) fn lag(self) -> u64 {
        self.lag as u64
    }

    pub(super) fn has_review(self, settings: &Settings, frame: Frame) -> bool {
        (frame.0 + self.ordinal).is_multiple_of(settings.refresh_frames())
    }
}

impl Turns {
    pub(super) fn new(settings: &Settings) -> Self {
        Self(vec![(0, 0); settings.ticks_per_snapshot.min(settings.tick_rate.div_ceil(LAGS_PER_SECOND)) as usize])
    }

    /// The least lag that has room, or else the one with the fewest clients.
    pub(super) fn take(&mut self, settings: &Settings) -> Turn {
        let crowding = |&lag: &usize| self.0[lag].0.max(settings.stagger_above - 1);
        let lag = (0..self.0.len()).min_by_key(crowding).unwrap_or(0);
        let (clients, ordinal) = self.0[lag];
        self.0[lag] = (clients + 1, ordinal + 1);
        Turn { lag, ordinal }
    }

    pub(super) fn give_back(&mut self, turn: Turn) {
        // A replay's players have taken none.
        self.0[turn.lag].0 = self.0[turn.lag].0.saturating_sub(1);
    }
}
