use std::time::Duration;

use surefoot_wire::Space;

use crate::error::check;
use crate::ids::Frame;
use crate::limits::{
    BASELINES, MAX_DATAGRAM, MAX_FIRST_TICK, MAX_LEAD_SECONDS, MAX_VIEW_DELAY_SECONDS, MIN_BYTE_RATE, REPEAT_SECONDS,
    REWIND_GAP_SECONDS,
};
use crate::{Error, Reach, Tick};

/// The numbers of a match. The handshake compares those down to [`upload_budget`](Self::upload_budget); each end has the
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
    /// How long others go on moving when their snapshots stop, up to 1 s. Default: 200 ms.
    pub max_extrapolation: Duration,
    /// The largest message, 1 KiB to 16 MiB. A channel queues four times this for each peer. Default: 64 KiB.
    pub max_message: usize,
    /// The bytes a second at which a client sends messages, from 1,000. Default: 16 KiB.
    pub upload_budget: u32,
    /// The largest datagram to send, 256 to 1,200 bytes. Default: 1,200.
    pub max_datagram: usize,
    /// The silence after which a peer counts as gone, 2 to 120 s. Default: 15 s.
    pub timeout: Duration,
    /// Server: clients at one time, 1 to 65,536. Default: 1,024.
    pub max_clients: usize,
    /// Server: how many clients are sent a snapshot in the tick of its capture, from 1. With more, they are spread over
    /// the ticks up to the next, each less than 50 ms late. Default: 128.
    pub stagger_above: usize,
    /// Server: the tick before the first that is simulated, up to 2⁴⁰. Default: 0.
    pub start_tick: Tick,
    /// Server: the bytes a second that a client is sent, from 1,000. Default: 64 KiB.
    pub budget: u32,
    /// Server: the longest that a change to an entity waits for room in the budget, up to 60 s. Keeping this comes before
    /// keeping the budget. Default: 1 s.
    pub max_update_wait: Duration,
    /// Server: which entities a client can be sent. Default: [`Reach::Grid`].
    pub reach: Reach,
    /// Server: how far the reach goes, in the units of positions, above 0. Nearer entities are also updated more often.
    /// Default: 200.
    pub interest_radius: f32,
    /// Server: how often each client's interest is worked out anew, up to 10 s. Default: 250 ms.
    pub interest_refresh: Duration,
    /// Server: how far before an input's tick [`Server::past`](crate::Server::past) goes, up to 1 s. Zero turns lag
    /// compensation off. Default: 500 ms.
    pub max_rewind: Duration,
    /// Client: the fewest snapshots by which others are shown late, 1 to 8. Jitter and loss raise the delay, up to
    /// 250 ms. Default: 1.5.
    pub interpolation_snapshots: f32,
    /// Client: how long a correction takes to fade from the picture, up to 1 s. Default: 100 ms.
    pub smoothing: Duration,
    /// Client: a correction of position that is longer than this, in the units of positions, shows at once. Default: 2.
    pub snap_distance: f32,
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
            max_extrapolation: Duration::from_millis(200),
            max_message: 64 << 10,
            upload_budget: 16 << 10,
            max_datagram: MAX_DATAGRAM,
            timeout: Duration::from_secs(15),
            max_clients: 1024,
            stagger_above: 128,
            start_tick: Tick(0),
            budget: 64 << 10,
            max_update_wait: Duration::from_secs(1),
            reach: Reach::default(),
            interest_radius: 200.0,
            interest_refresh: Duration::from_millis(250),
            max_rewind: Duration::from_millis(500),
            interpolation_snapshots: 1.5,
            smoothing: Duration::from_millis(100),
            snap_distance: 2.0,
        }
    }
}

impl Settings {
    /// The defaults, with what `change` sets.
    pub fn with(change: impl FnOnce(&mut Self)) -> Self {
        let mut settings = Self::default();
        change(&mut settings);
        settings
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check("tick_rate", self.tick_rate, 10..=240)?;
        check("ticks_per_snapshot", self.ticks_per_snapshot, 1..=self.tick_rate / 2)?;
        check("max_entities", self.max_entities, 1..=1 << 16)?;
        check("input_wait", self.input_wait, Duration::ZERO..=Duration::from_millis(500))?;
        check("max_datagram", self.max_datagram, 256..=MAX_DATAGRAM)?;
        check("timeout", self.timeout, Duration::from_secs(2)..=Duration::from_secs(120))?;
        check("max_clients", self.max_clients, 1..=1 << 16)?;
        check("stagger_above", self.stagger_above, 1..=usize::MAX)?;
        check("start_tick", self.start_tick.0, 0..=MAX_FIRST_TICK)?;
        check("interpolation_snapshots", self.interpolation_snapshots, 1.0..=8.0)?;
        let up_to = |seconds: u64| Duration::ZERO..=Duration::from_secs(seconds);
        check("max_extrapolation", self.max_extrapolation, up_to(1))?;
        check("max_message", self.max_message, 1 << 10..=16 << 20)?;
        check("upload_budget", self.upload_budget, MIN_BYTE_RATE..=u32::MAX)?;
        check("budget", self.budget, MIN_BYTE_RATE..=u32::MAX)?;
        check("max_update_wait", self.max_update_wait, up_to(60))?;
        check("interest_radius", self.interest_radius, 1e-6..=1e12)?;
        check("interest_refresh", self.interest_refresh, up_to(10))?;
        check("max_rewind", self.max_rewind, up_to(1))?;
        check("smoothing", self.smoothing, up_to(1))?;
        check("snap_distance", self.snap_distance, 0.0..=f32::INFINITY)?;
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

    /// The part of the wait that every packet's repeats cover.
    pub(crate) fn repeat_ticks(&self) -> u64 {
        self.wait_ticks().min((REPEAT_SECONDS * f64::from(self.tick_rate)).round() as u64)
    }

    pub(crate) fn lead_ticks(&self) -> u64 {
        (self.tick_rate * MAX_LEAD_SECONDS).into()
    }

    /// Ticks from the oldest that a predicted spawn can still be owed to the furthest that its client can be, inclusive.
    pub(crate) fn input_slots(&self) -> usize {
        (2 * self.wait_ticks() + self.lead_ticks() + 4) as usize
    }

    pub(crate) fn snapshot_ticks(&self) -> u64 {
        self.ticks_per_snapshot.into()
    }

    pub(crate) fn snapshot_rate(&self) -> f64 {
        self.to_frames(self.tick_rate.into())
    }

    pub(crate) fn tick_of(&self, frame: Frame) -> u64 {
        frame.0 * self.snapshot_ticks()
    }

    pub(crate) fn to_frames(self, ticks: f64) -> f64 {
        ticks / f64::from(self.ticks_per_snapshot)
    }

    /// The most snapshots from one update of a changing entity to the next.
    pub(crate) fn wait_frames(&self) -> u16 {
        self.whole_frames(self.max_update_wait) as u16
    }

    pub(crate) fn refresh_frames(&self) -> u64 {
        self.whole_frames(self.interest_refresh)
    }

    /// The snapshots that the server keeps of each entity, for baselines and rewinds.
    pub(crate) fn history_frames(&self) -> u64 {
        let span = self.max_rewind + self.input_wait + Duration::from_secs_f64(REWIND_GAP_SECONDS);
        (self.whole_frames(span) + 3).max(BASELINES as u64)
    }

    /// The least and the most ticks by which a client shows others late.
    pub(crate) fn view_delays(&self) -> (f64, f64) {
        let least = f64::from(self.interpolation_snapshots) * f64::from(self.ticks_per_snapshot);
        // The view must stay among the snapshots that the client still has.
        let kept = (BASELINES as u64 * 3 / 4 * self.snapshot_ticks()) as f64;
        (least, (MAX_VIEW_DELAY_SECONDS * f64::from(self.tick_rate)).clamp(least, kept))
    }

    /// The bytes that one channel holds for one peer, on either end.
    pub(crate) fn message_queue(&self) -> usize {
        4 * self.max_message
    }

    /// Rounded down, but at least 1.
    fn whole_frames(&self, time: Duration) -> u64 {
        (time.as_nanos() as u64 * u64::from(self.tick_rate) / (1_000_000_000 * self.snapshot_ticks())).max(1)
    }
}
