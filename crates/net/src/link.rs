use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::Error;
use crate::error::check;

const MAX_DELAY: Duration = Duration::from_secs(10);
/// How long a reordered datagram is held back: long enough for the next snapshot to pass it.
const HOLD_BACK: Duration = Duration::from_millis(60);
/// Like a router, a link drops what its queue has no room for.
const MAX_IN_FLIGHT: usize = 16_384;

/// How one direction of a network treats datagrams. The default is perfect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// The mean time that a datagram takes, one way, up to 10 s.
    pub delay: Duration,
    /// The most by which a datagram comes sooner or later than that, spread evenly, up to 10 s. This reorders too.
    pub jitter: Duration,
    /// The chance that a datagram is lost, from 0 to 1.
    pub loss: f64,
    /// If not zero, the loss comes as outages of this mean length, from 1 ms to 10 s, and each of up to twice that.
    pub burst: Duration,
    /// The chance that a datagram comes twice, from 0 to 1.
    pub duplication: f64,
    /// The chance that a datagram is held back for 60 ms, from 0 to 1.
    pub reordering: f64,
}

/// One direction of a bad network. The same seed and calls give the same deliveries.
///
/// It carries bytes and nothing more, so it can also stand in front of a real socket.
#[derive(Debug)]
pub struct Link {
    conditions: Conditions,
    random: Pcg64Mcg,
    /// When each datagram is due, a count that keeps ties in order, and its bytes.
    in_flight: BinaryHeap<Reverse<(Duration, u64, Vec<u8>)>>,
    sent: u64,
    /// The present or next outage.
    outage: Range<Duration>,
    /// The buffers of delivered datagrams, the latest last.
    spare: Vec<Vec<u8>>,
}

impl Conditions {
    /// One direction of a network with the given `round_trip`, and with `jitter` and `loss` (0 to 1) each way.
    pub fn from_round_trip(round_trip: Duration, jitter: Duration, loss: f64) -> Self {
        Self { delay: round_trip / 2, jitter, loss, ..Self::default() }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check("delay", self.delay, Duration::ZERO..=MAX_DELAY)?;
        check("jitter", self.jitter, Duration::ZERO..=MAX_DELAY)?;
        check("loss", self.loss, 0.0..=1.0)?;
        if !self.burst.is_zero() {
            check("burst", self.burst, Duration::from_millis(1)..=MAX_DELAY)?;
        }
        check("duplication", self.duplication, 0.0..=1.0)?;
        check("reordering", self.reordering, 0.0..=1.0)
    }
}

impl Link {
    /// An empty link.
    pub fn new(conditions: Conditions, seed: u64) -> Result<Self, Error> {
        conditions.validate()?;
        Ok(Self::unchecked(conditions, seed))
    }

    pub(crate) fn unchecked(conditions: Conditions, seed: u64) -> Self {
        let random = Pcg64Mcg::seed_from_u64(seed);
        Self { conditions, random, in_flight: BinaryHeap::new(), sent: 0, outage: Range::default(), spare: Vec::new() }
    }

    /// Changes the conditions for what is sent from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) -> Result<(), Error> {
        conditions.validate()?;
        (self.conditions, self.outage) = (conditions, Range::default());
        Ok(())
    }

    /// Puts a datagram on the link. It is dropped if 16,384 are already on their way.
    pub fn send(&mut self, now: Duration, datagram: &[u8]) {
        if self.draw_loss(now) {
            return;
        }
        let copies = 1 + usize::from(self.random.random_bool(self.conditions.duplication));
        for _ in 0..copies.min(MAX_IN_FLIGHT - self.in_flight.len()) {
            let due = now.saturating_add(self.draw_delay());
            let mut bytes = self.spare.pop().unwrap_or_default();
            datagram.clone_into(&mut bytes);
            self.sent += 1;
            self.in_flight.push(Reverse((due, self.sent, bytes)));
        }
    }

    /// The next datagram that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<&[u8]> {
        self.in_flight.peek().filter(|Reverse((due, ..))| *due <= now)?;
        let Reverse((_, _, bytes)) = self.in_flight.pop()?;
        self.spare.push(bytes);
        self.spare.last().map(Vec::as_slice)
    }

    fn draw_loss(&mut self, now: Duration) -> bool {
        let Conditions { loss, burst, .. } = self.conditions;
        if burst.is_zero() || !(1e-6..1.0).contains(&loss) {
            return self.random.random_bool(loss);
        }
        // The outages of a long silence met no datagram, and need not be drawn.
        self.outage.end = self.outage.end.max(now.saturating_sub(MAX_DELAY));
        while self.outage.end <= now && self.outage.end < Duration::MAX {
            let [calm, length] =
                [(1.0 - loss) / loss, 1.0].map(|share| burst.mul_f64(share * 2.0 * self.random.random::<f64>()));
            let start = self.outage.end.saturating_add(calm);
            self.outage = start..start.saturating_add(length);
        }
        self.outage.contains(&now)
    }

    fn draw_delay(&mut self) -> Duration {
        let Conditions { delay, jitter, reordering, .. } = self.conditions;
        let delay = (delay + jitter.mul_f64(2.0 * self.random.random::<f64>())).saturating_sub(jitter);
        if self.random.random_bool(reordering) { delay + HOLD_BACK } else { delay }
    }
}
