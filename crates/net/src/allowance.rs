use std::time::Duration;

/// A token bucket that fills with time. It starts full.
#[derive(Debug)]
pub(crate) struct Allowance {
    per_second: f64,
    most: f64,
    left: f64,
    filled: Duration,
}

impl Allowance {
    pub(crate) fn new(per_second: f64, burst_seconds: f64) -> Self {
        let most = per_second * burst_seconds;
        Self { per_second, most, left: most, filled: Duration::ZERO }
    }

    /// Whether anything is left at uptime `now`.
    pub(crate) fn is_open(&mut self, now: Duration) -> bool {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.filled, now));
        self.left = (self.left + elapsed.as_secs_f64() * self.per_second).clamp(f64::MIN, self.most);
        self.left > 0.0
    }

    /// The last amount may overdraw it, and is paid back from what comes later.
    pub(crate) fn spend(&mut self, amount: usize) {
        self.left -= amount as f64;
    }

    pub(crate) fn admit(&mut self, now: Duration, amount: usize) -> bool {
        let is_open = self.is_open(now);
        self.spend(if is_open { amount } else { 0 });
        is_open
    }
}
