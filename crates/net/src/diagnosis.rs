//! Turns the last seconds' counters into a cause and its fix.

use std::fmt;
use std::time::Duration;

/// A diagnosis covers between one and two of these.
const PERIOD: Duration = Duration::from_secs(5);
/// An input that comes earlier than this is from a clock that runs ahead.
const TOO_EARLY_SECONDS: f64 = 0.5;

/// What is wrong with a connection. If several things are, it is the first of them here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The ends computed different states from the same inputs.
    Determinism,
    /// Inputs arrive at the wrong time, or the two ends' clocks do not keep pace.
    Clock,
    /// There is more to send than the budget allows.
    Bandwidth,
    /// Datagrams do not arrive.
    Loss,
    /// Nothing.
    Healthy,
}

/// The state of one connection over the last 5 to 10 seconds. It prints as a few sentences.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The cause.
    pub verdict: Verdict,
    /// What was measured.
    pub finding: String,
    /// What to do about it.
    pub fix: String,
}

/// How often something went wrong, out of how many chances.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rate {
    pub(crate) bad: u64,
    pub(crate) all: u64,
}

/// Counted since the connection began.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Symptoms {
    pub(crate) diverged: u64,
    /// Of the newest inputs of packets, which loss cannot delay.
    pub(crate) mistimed: Rate,
    /// Of snapshots.
    pub(crate) starved: Rate,
    /// Of snapshot datagrams.
    pub(crate) lost: Rate,
    /// Of ticks, those whose input had not come.
    pub(crate) missing: Rate,
}

/// The symptoms, and what they were at the start of the last two periods.
#[derive(Debug, Default)]
pub(crate) struct Chart {
    pub(crate) now: Symptoms,
    marks: [Symptoms; 2],
    marked: Duration,
}

impl Rate {
    pub(crate) fn count(&mut self, is_bad: bool) {
        self.bad += u64::from(is_bad);
        self.all += 1;
    }

    /// Too few chances say nothing, and count as none.
    fn percent_since(self, earlier: Self) -> u64 {
        let all = self.all.saturating_sub(earlier.all);
        if all < 10 { 0 } else { (100 * self.bad.saturating_sub(earlier.bad) / all).min(100) }
    }
}

impl Chart {
    pub(crate) fn note_margin(&mut self, seconds: f64, has_leapt: bool) {
        self.now.mistimed.count(has_leapt || !(0.0..TOO_EARLY_SECONDS).contains(&seconds));
    }

    pub(crate) fn advance(&mut self, uptime: Duration) {
        if uptime - self.marked >= PERIOD {
            (self.marks, self.marked) = ([self.marks[1], self.now], uptime);
        }
    }

    pub(crate) fn diagnose(&self) -> Diagnosis {
        let percent = |rate: fn(&Symptoms) -> Rate| rate(&self.now).percent_since(rate(&self.marks[0]));
        let (mistimed, starved) = (percent(|all| all.mistimed), percent(|all| all.starved));
        let (lost, missing) = (percent(|all| all.lost), percent(|all| all.missing));
        let (verdict, finding) = if self.now.diverged > self.marks[0].diverged {
            (Verdict::Determinism, "predictions were wrong though the server ran the same inputs".to_owned())
        } else if mistimed >= 15 {
            (
                Verdict::Clock,
                format!("{mistimed}% of inputs were sent too late, far too early or from a clock that had to leap"),
            )
        } else if starved >= 25 {
            (Verdict::Bandwidth, format!("the budget held something back in {starved}% of snapshots"))
        } else if lost >= 5 || missing >= 15 {
            (Verdict::Loss, format!("{lost}% of snapshots were lost, and {missing}% of ticks lacked their input"))
        } else {
            (Verdict::Healthy, "no correction is unexplained, inputs are on time and the budget suffices".to_owned())
        };
        Diagnosis { verdict, finding, fix: verdict.fix().to_owned() }
    }
}

impl Verdict {
    fn fix(self) -> &'static str {
        match self {
            Self::Determinism => {
                "Read the field in the client's `Correction`, run `Protocol::sync_test` on the step, and give the \
                 handshake a fingerprint of all that the step reads"
            }
            Self::Clock => {
                "Give both ends a steady real time, call `next_tick` until it returns false in every frame, and look \
                 for long frames on either end"
            }
            Self::Bandwidth => {
                "Raise `budget`, lower `interest_radius` or the snapshot rate, quantise more fields, or send fewer messages"
            }
            Self::Loss => {
                "The network drops datagrams. Lower `budget` in case it is congested; a longer `input_wait` hides more"
            }
            Self::Healthy => "Nothing needs fixing",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Determinism => "determinism",
            Self::Clock => "clock",
            Self::Bandwidth => "bandwidth",
            Self::Loss => "loss",
            Self::Healthy => "healthy",
        })
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}. {}.", self.verdict, self.finding, self.fix)
    }
}
