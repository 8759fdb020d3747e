use std::time::Duration;

/// Longer than any timeout, and short enough that sums of laps cannot overflow.
const MAX_LAP: Duration = Duration::from_secs(24 * 60 * 60);

/// Turns the caller's time into the steps that renetcode takes.
#[derive(Debug, Default)]
pub(crate) struct Stopwatch(Option<Duration>);

impl Stopwatch {
    pub(crate) fn lap(&mut self, now: Duration) -> Duration {
        now.saturating_sub(self.0.replace(now).unwrap_or(now)).min(MAX_LAP)
    }
}
