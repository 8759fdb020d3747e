//! Runs an owned entity ahead of the server, and checks it against each state that the server sends.

use surefoot_wire::{Codec, Difference};

use crate::ids::Frame;
use crate::packet::Marks;
use crate::rows::Rows;
use crate::{Cause, Tick};

/// What the server has said about an owned entity, besides its state.
#[derive(Debug, Default)]
pub(super) struct Testimony {
    /// The input after which the newest state was captured.
    pub(super) input_run: Tick,
    interfered: Frame,
    guessed: Frame,
}

/// The outcome of comparing a prediction with the server's state.
pub(super) enum Verdict {
    /// There was no new state, or no prediction of its tick.
    Untested,
    Confirmed,
    Wrong(Cause, Difference),
}

#[derive(Debug)]
pub(super) struct Prediction {
    /// The state after each tick from `first` through `last`.
    states: Rows,
    capacity: u64,
    first: Tick,
    last: Tick,
    /// The latest tick that was ever predicted.
    furthest: Tick,
    /// The snapshot that `states` follows from.
    checked: Frame,
}

impl Testimony {
    pub(super) fn add(&mut self, marks: Marks) {
        self.interfered = self.interfered.max(marks.interfered);
        self.guessed = self.guessed.max(marks.guessed);
    }

    /// Evidence from `checked` or before was already in the state that the prediction started from.
    fn cause_since(&self, checked: Frame) -> Cause {
        if self.interfered > checked {
            Cause::Interference
        } else if self.guessed > checked {
            Cause::LateInput
        } else {
            Cause::Unexplained
        }
    }
}

impl Prediction {
    pub(super) fn new(capacity: usize, frame: Frame, tick: Tick, state: &[u32]) -> Self {
        let mut states = Rows::new(capacity, state.len());
        states.row_mut(tick.0).copy_from_slice(state);
        Self { states, capacity: capacity as u64, first: tick, last: tick, furthest: tick, checked: frame }
    }

    /// Compares the server's `state` in snapshot `frame` bit for bit, and goes back to it unless it was predicted.
    pub(super) fn reconcile(&mut self, codec: &Codec, frame: Frame, state: &[u32], testimony: &Testimony) -> Verdict {
        if frame <= self.checked {
            return Verdict::Untested;
        }
        let (tick, checked) = (testimony.input_run, std::mem::replace(&mut self.checked, frame));
        let mut verdict = Verdict::Untested;
        if (self.first..=self.last).contains(&tick) {
            let Some(difference) = codec.schema().first_difference(self.states.row(tick.0), state) else {
                return Verdict::Confirmed;
            };
            verdict = Verdict::Wrong(testimony.cause_since(checked), difference);
        }
        self.states.row_mut(tick.0).copy_from_slice(state);
        (self.first, self.last) = (tick, tick);
        verdict
    }

    pub(super) fn next_tick(&self) -> Tick {
        Tick(self.last.0 + 1)
    }

    /// Opens the next tick. Returns its state, to be stepped, and whether the tick has been predicted before.
    pub(super) fn advance(&mut self) -> (&mut [u32], bool) {
        self.last = self.next_tick();
        self.first = self.first.max(Tick((self.last.0 + 1).saturating_sub(self.capacity)));
        let is_replay = self.last <= self.furthest;
        self.furthest = self.furthest.max(self.last);
        (self.states.repeat_previous(self.last.0), is_replay)
    }

    pub(super) fn latest(&self) -> &[u32] {
        self.states.row(self.last.0)
    }

    /// Fills `words` with the latest state, its interpolated fields set back to `fraction` of the way through its tick.
    pub(super) fn interpolate(&self, codec: &Codec, fraction: f32, words: &mut [u32]) {
        words.copy_from_slice(self.latest());
        if self.last > self.first {
            codec.blend(words, self.states.row(self.last.0 - 1), 1.0 - fraction);
        }
    }
}
