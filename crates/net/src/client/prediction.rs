//! The states of an owned entity ahead of the server, and their check against each state that the server sends.

use surefoot_wire::Codec;

use crate::ids::Frame;
use crate::packet::Marks;
use crate::rows::Rows;
use crate::{Cause, Tick};

/// What the server has said about an owned entity, besides its state.
#[derive(Debug, Default)]
pub(super) struct Testimony {
    /// The input after which the newest state was captured.
    pub(super) tick: Tick,
    pub(super) teleported: Frame,
    interfered: Frame,
    guessed: Frame,
}

#[derive(Debug)]
pub(super) struct Prediction {
    /// The state after each tick from `first` through `last`. No replay starts before the first.
    states: Rows,
    pub(super) first: Tick,
    pub(super) last: Tick,
    /// The latest tick that was ever predicted.
    furthest: Tick,
    /// The latest tick in which the step teleported it.
    pub(super) teleported: Tick,
}

impl Testimony {
    /// `input_run` is that of the snapshot, if it is the newest.
    pub(super) fn add(&mut self, marks: Marks, input_run: Option<Tick>) {
        self.tick = input_run.map_or(self.tick, |tick| Tick(tick.0.saturating_sub(marks.behind.into())));
        self.teleported = self.teleported.max(marks.teleported);
        self.interfered = self.interfered.max(marks.interfered);
        self.guessed = self.guessed.max(marks.guessed);
    }

    /// Evidence from `checked` or before was already in the state that the prediction started from.
    pub(super) fn cause_since(&self, checked: Frame) -> Cause {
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
    pub(super) fn new(capacity: usize, tick: Tick, state: &[u32]) -> Self {
        let mut states = Rows::new(capacity, state.len());
        states.row_mut(tick.0).copy_from_slice(state);
        Self { states, first: tick, last: tick, furthest: tick, teleported: Tick(0) }
    }

    pub(super) fn after(&self, tick: Tick) -> Option<&[u32]> {
        (self.first..=self.last).contains(&tick).then(|| self.states.row(tick.0))
    }

    pub(super) fn restart(&mut self, tick: Tick, state: &[u32]) {
        self.states.row_mut(tick.0).copy_from_slice(state);
        (self.first, self.last) = (tick, tick);
    }

    pub(super) fn next_tick(&self) -> Tick {
        Tick(self.last.0 + 1)
    }

    /// Opens the next tick. Returns its state, to be stepped, and whether the tick has been predicted before.
    pub(super) fn advance(&mut self) -> (&mut [u32], bool) {
        self.last = self.next_tick();
        self.first = self.first.max(Tick((self.last.0 + 1).saturating_sub(self.states.count())));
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
        if self.last > self.first && self.last != self.teleported {
            codec.blend(words, self.states.row(self.last.0 - 1), 1.0 - fraction);
        }
    }
}
