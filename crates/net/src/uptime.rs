use std::time::Duration;

/// A longer gap between two calls is a stall of this process, and counts as this long. So a breakpoint neither times
/// peers out nor leaves minutes of ticks to catch up.
pub(crate) const MAX_GAP: Duration = Duration::from_secs(1);

/// The caller's time, made to start at zero, never run backwards and never leap.
#[derive(Debug, Default)]
pub(crate) struct Uptime {
    last: Option<Duration>,
    elapsed: Duration,
}

impl Uptime {
    pub(crate) fn advance(&mut self, now: Duration) -> Duration {
        let last = self.last.unwrap_or(now);
        self.elapsed += now.saturating_sub(last).min(MAX_GAP);
        // A small step back is the caller mixing two readings; a large one is a clock that was set.
        self.last = Some(if last.saturating_sub(now) > MAX_GAP { now } else { last.max(now) });
        self.elapsed
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.elapsed
    }
}
