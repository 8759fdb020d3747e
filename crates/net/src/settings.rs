use std::time::Duration;

use surefoot_wire::Space;

use crate::error::check;
use crate::limits::{MAX_FIRST_TICK, MAX_LEAD_SECONDS};
use crate::{Error, Tick};

/// The numbers of a match. The handshake compares those down to [`input_wait`](Self::input_wait); each end has the
/// rest to itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Raise it whenever the game's step gives different results. Default: 0.
    pub simulation_revision: u32,
    /// Ticks a second, 10 to 240. Default: 60.
    pub tick_rate: u32,
    /// Ticks from one snapshot to the next, from 1 to half a second's worth. Default: 3.
    pub ticks_per_snapshot: u32,
    /// The range of positions and velocities. Default: ±2,048 m at 1 cm.
    pub space: Space,
    /// Entities at one time, 1 to 65,536. A despawned one counts for 32 more snapshots. Default: 16,384.
    pub max_entities: usize,
    /// How long a character waits for a missing input before the server guesses it, up to 0.5 s. With less, loss
    /// causes corrections; with more, others see longer pauses. Default: 100 ms.
    pub input_wait: Duration,
    /// The largest datagram to send, 256 to 1,200 bytes. Default: 1,200.
    pub max_datagram: usize,
    /// The silence after which a peer counts as gone, 2 to 120 s. Default: 15 s.
    pub timeout: Duration,
    /// Server: clients at one time, 1 to 65,536. Default: 1,024.
    pub max_clients: usize,
    /// Server: the tick before the first that is simulated, up to 2⁴⁰. Default: 0.
    pub start_tick: Tick,
    /// Client: how many snapshots behind others are shown, 1 to 8, to which measured jitter is added. With fewer,
    /// others pause when a snapshot is lost. Default: 2.
    pub interpolation_snapshots: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            simulation_revision: 0,
            tick_rate: 60,
            ticks_per_snapshot: 3,
            space: Space::default(),
            max_entities: 16_384,
            input_wait: Duration::from_millis(100),
            max_datagram: 1200,
            timeout: Duration::from_secs(15),
            max_clients: 1024,
            start_tick: Tick(0),
            interpolation_snapshots: 2.0,
        }
    }
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        check("tick_rate", self.tick_rate, 10..=240)?;
        check("ticks_per_snapshot", self.ticks_per_snapshot, 1..=self.tick_rate / 2)?;
        check("max_entities", self.max_entities, 1..=1 << 16)?;
        check("input_wait", self.input_wait, Duration::ZERO..=Duration::from_millis(500))?;
        check("max_datagram", self.max_datagram, 256..=1200)?;
        check("timeout", self.timeout, Duration::from_secs(2)..=Duration::from_secs(120))?;
        check("max_clients", self.max_clients, 1..=1 << 16)?;
        check("start_tick", self.start_tick.0, 0..=MAX_FIRST_TICK)?;
        check("interpolation_snapshots", self.interpolation_snapshots, 1.0..=8.0)?;
        self.space.position()?;
        self.space.velocity(2)?;
        Ok(())
    }

    pub(crate) fn to_ticks(self, time: Duration) -> f64 {
        time.as_secs_f64() * f64::from(self.tick_rate)
    }

    pub(crate) fn wait_ticks(&self) -> u64 {
        self.to_ticks(self.input_wait).round() as u64
    }

    pub(crate) fn lead_ticks(&self) -> u64 {
        (self.tick_rate * MAX_LEAD_SECONDS).into()
    }

    /// Ticks from the last one that a waiting character has run to the furthest that its client can be, inclusive.
    pub(crate) fn input_slots(&self) -> usize {
        (self.wait_ticks() + self.lead_ticks() + 2) as usize
    }

    pub(crate) fn snapshot_ticks(&self) -> u64 {
        self.ticks_per_snapshot.into()
    }
}
