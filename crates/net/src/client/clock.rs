//! A client's two timelines, both in the server's ticks: inputs run ahead of the server, and others are shown behind.
//!
//! Each follows an estimate of *server clock minus uptime*. Neither estimate depends on the pace that it causes, so
//! the round trip in the feedback cannot make them oscillate.

use crate::Settings;
use crate::seen::VIEW_PARTS;
use crate::uptime::MAX_GAP;

/// The most that a timeline runs fast or slow to reach its target.
const MAX_PACE_CHANGE: f64 = 0.05;
/// The most that the view runs slow to gain delay. Running out of snapshots would look worse.
const MAX_VIEW_SLOWING: f64 = 0.25;
/// The share of the passing time by which a delay that is no longer needed shrinks.
const DELAY_SHRINKING: f64 = 0.01;
/// The share of an error that is made up in one tick.
const PACE_GAIN: f64 = 0.05;
/// The weight of one sample in an estimate.
const SMOOTHING: f64 = 0.05;
/// Two samples in a row that are this far off mean that the route or a clock has changed.
const OUTLIER_SECONDS: f64 = 0.2;
/// Further behind than this, inputs would be too late to run, so the timeline jumps instead of pacing.
const JUMP_AHEAD_SECONDS: f64 = 0.1;
const JUMP_BACK_SECONDS: f64 = 1.0;
const LEAP_MEMORY_SECONDS: f64 = 0.5;
/// How far the view may be from its target before pacing is too slow.
const VIEW_SLACK_SECONDS: f64 = 0.25;
/// How many ticks early an input should arrive, beyond what jitter and the frame rate need.
const BASE_MARGIN: f64 = 1.0;
/// Mean deviations that cover nearly all jitter.
const DEVIATIONS: f64 = 2.0;

/// A smoothed measurement, in ticks.
#[derive(Debug)]
struct Estimate {
    mean: f64,
    deviation: f64,
    mean_samples: f64,
    deviation_samples: f64,
    doubted: bool,
}

/// What a frame is drawn at, in ticks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    /// The uptime.
    pub(super) now: f64,
    /// Of others.
    pub(super) view: f64,
}

#[derive(Debug)]
pub(super) struct Clock {
    ticks_per_second: f64,
    /// The least and the most that the view is meant to trail the arriving snapshots.
    view_delays: (f64, f64),
    /// The longest that recent snapshots took to be followed by another.
    gap: f64,
    /// The uptime of the last frame, in ticks.
    now: f64,
    frame_length: Estimate,
    /// Added to the uptime: the server's clock when a packet that is sent now arrives.
    up: Estimate,
    /// Added to the uptime: the tick of a snapshot that arrives now.
    down: Estimate,
    /// Packets that were sent before this uptime say nothing about the present.
    resynchronised: f64,
    /// The uptime at which the inputs last jumped to their target.
    leapt: f64,
    pub(super) input: f64,
    view: f64,
}

impl Estimate {
    fn new(first: f64) -> Self {
        Self { mean: first, deviation: 0.0, mean_samples: 1.0, deviation_samples: 1.0, doubted: false }
    }

    fn is_settled(&self) -> bool {
        self.mean_samples * SMOOTHING >= 1.0
    }

    /// Returns how far the mean leapt, if it started afresh.
    fn add(&mut self, sample: f64, outlier: f64) -> Option<f64> {
        let error = sample - self.mean;
        if error.abs() > outlier + DEVIATIONS * self.deviation {
            self.doubted = !self.doubted;
            return (!self.doubted).then(|| {
                // The deviation stays. Learnt anew while a server catches up, it would hide the leaps that follow.
                (self.mean, self.mean_samples) = (sample, 1.0);
                error
            });
        }
        self.mean += error * next_weight(&mut self.mean_samples);
        self.deviation += (error.abs() - self.deviation) * next_weight(&mut self.deviation_samples);
        self.doubted = false;
        None
    }
}

impl Clock {
    /// Starts from a hello that left at uptime `sent`, reached the server at `server_clock` and was answered by `now`.
    pub(super) fn new(settings: &Settings, sent: f64, server_clock: f64, now: f64) -> Self {
        let mut clock = Self {
            ticks_per_second: settings.tick_rate.into(),
            view_delays: settings.view_delays(),
            gap: 0.0,
            now,
            frame_length: Estimate::new(1.0),
            up: Estimate::new(server_clock - sent),
            down: Estimate::new(server_clock - now),
            resynchronised: 0.0,
            leapt: f64::MIN,
            input: 0.0,
            view: 0.0,
        };
        (clock.input, clock.view) = (clock.input_target(), clock.view_target());
        clock
    }

    /// The snapshot of `tick` was the newest to have come at uptime `arrived`.
    pub(super) fn note_snapshot(&mut self, tick: f64, arrived: f64) {
        if let Some(leap) = self.down.add(tick - arrived, self.ticks(OUTLIER_SECONDS)) {
            // Most likely one end stalled, which moves both estimates alike. That is a guess, so it weighs little.
            (self.up.mean, self.up.mean_samples) = (self.up.mean + leap, 1.0);
            self.resynchronised = arrived;
        }
    }

    /// A newer snapshot than that of `tick` first came at uptime `arrived`.
    pub(super) fn note_gap(&mut self, tick: f64, arrived: f64) {
        let gap = arrived + self.down.mean - tick;
        // No delay would have hidden an outage, so it asks for none.
        if (self.gap..2.0 * self.view_delays.1).contains(&gap) {
            self.gap = gap.clamp(0.0, self.view_delays.1);
        }
    }

    /// The input that left at uptime `sent` reached the server when its clock read `arrival`.
    pub(super) fn note_input(&mut self, sent: f64, arrival: f64) {
        if sent >= self.resynchronised {
            self.up.add(arrival - sent, self.ticks(OUTLIER_SECONDS));
        }
    }

    /// Moves both timelines on to uptime `now`.
    pub(super) fn advance(&mut self, now: f64, newest_snapshot: f64) {
        let elapsed = now - std::mem::replace(&mut self.now, now);
        if elapsed > 0.0 {
            self.frame_length.add(elapsed.clamp(0.0, self.ticks(JUMP_AHEAD_SECONDS)), f64::INFINITY);
        }
        let target = self.input_target();
        let paceable = -self.ticks(JUMP_BACK_SECONDS)..=self.ticks(JUMP_AHEAD_SECONDS);
        self.input = if paceable.contains(&(target - self.input - elapsed)) {
            pace(self.input, elapsed, target, MAX_PACE_CHANGE)
        } else {
            self.leapt = now;
            target
        };

        self.gap = (self.gap - elapsed * DELAY_SHRINKING).clamp(0.0, f64::MAX);
        let (target, slack) = (self.view_target(), self.ticks(VIEW_SLACK_SECONDS));
        // Just after a leap, one more jump is less harm than seconds of extra delay.
        let patience = if self.down.is_settled() { slack } else { self.ticks(JUMP_AHEAD_SECONDS) };
        // A stalled server makes up this much time and no more, so the view crawls beyond it.
        let limit = newest_snapshot + self.ticks(MAX_GAP.as_secs_f64());
        let error = target - self.view - elapsed;
        self.view = match self.view - limit {
            beyond if beyond >= 0.0 => self.view + (elapsed / (2.0 + 4.0 * beyond)).clamp(0.0, 1.0),
            _ if error > patience => target.clamp(f64::MIN, limit),
            _ if error < -slack => self.view + elapsed / 2.0,
            _ => pace(self.view, elapsed, target, MAX_VIEW_SLOWING).clamp(f64::MIN, limit),
        };
    }

    /// Whether pacing has lately been too little. A clock that runs at the wrong rate needs leap after leap.
    pub(super) fn has_leapt(&self) -> bool {
        self.now - self.leapt < self.ticks(LEAP_MEMORY_SECONDS)
    }

    pub(super) fn moment(&self) -> Moment {
        Moment { now: self.now, view: (self.view * VIEW_PARTS).floor() / VIEW_PARTS }
    }

    /// How many ticks early inputs are meant to arrive.
    pub(super) fn margin(&self) -> f64 {
        BASE_MARGIN + self.frame_length.mean + DEVIATIONS * self.up.deviation
    }

    pub(super) fn round_trip_seconds(&self) -> f64 {
        self.round_trip() / self.ticks_per_second
    }

    pub(super) fn view_delay_seconds(&self) -> f64 {
        (self.now + self.down.mean - self.view) / self.ticks_per_second
    }

    /// Never below zero. Inputs would then fall behind the snapshots and stop, and only inputs can correct `up`.
    fn round_trip(&self) -> f64 {
        (self.up.mean - self.down.mean).clamp(0.0, f64::INFINITY)
    }

    fn input_target(&self) -> f64 {
        self.now + self.down.mean + self.round_trip() + self.margin()
    }

    fn view_target(&self) -> f64 {
        let (least, most) = self.view_delays;
        let for_jitter = (least + DEVIATIONS * self.down.deviation).clamp(least, most);
        self.now + self.down.mean - self.gap.clamp(for_jitter, most)
    }

    fn ticks(&self, seconds: f64) -> f64 {
        seconds * self.ticks_per_second
    }
}

/// Counts a sample. The weights give a plain average at first, so that one unlucky first sample is soon forgotten.
fn next_weight(samples: &mut f64) -> f64 {
    *samples += 1.0;
    (1.0 / *samples).clamp(SMOOTHING, 1.0)
}

fn pace(position: f64, elapsed: f64, target: f64, max_slowing: f64) -> f64 {
    let error = target - position - elapsed;
    let change = (error * PACE_GAIN).clamp(-max_slowing, MAX_PACE_CHANGE) * elapsed;
    position + elapsed + change.clamp(-error.abs(), error.abs())
}
