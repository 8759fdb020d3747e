//! One client's inputs on the server: which have come, and which to run now.

mod recorded;

use std::ops::Range;

use surefoot_wire::{BitReader, Value};

use super::prefetch::prefetch;
use crate::ids::Frame;
use crate::input::InputCodec;
use crate::packet::{Dropped, read_short, require};
use crate::rows::Rows;
use crate::{ServerStats, Settings, Tick};

/// The inputs of one packet, read in full before any of them is believed.
#[derive(Debug)]
pub(super) struct InputBatch {
    ticks: Range<u64>,
    codes: Rows,
}

#[derive(Debug)]
pub(super) struct InputQueue {
    codes: Rows,
    /// The tick that each row of `codes` was received for.
    held: Vec<u64>,
    /// The ticks to run in this server tick. All before them have been run.
    due: Range<u64>,
    /// The first of those that were due in the server tick before.
    last_due: u64,
    /// The tick of the first input that came. Those before it are idle.
    joined: u64,
    pub(super) newest: Tick,
    /// How many ticks early `newest` arrived.
    pub(super) margin: f64,
    /// The first snapshot after the latest guess.
    pub(super) guessed: Frame,
}

impl InputBatch {
    pub(super) fn new(settings: &Settings, columns: usize) -> Self {
        Self { ticks: 0..0, codes: Rows::new(settings.input_slots(), columns) }
    }

    /// Reads the rest of a packet: inputs from the newest back, each as its difference from the one before.
    pub(super) fn read<I: Value>(
        &mut self,
        settings: &Settings,
        codec: &InputCodec<I>,
        server_tick: Tick,
        mut input: BitReader<'_>,
    ) -> Result<(), Dropped> {
        let newest = read_short(server_tick.0, &mut input)?;
        require(newest <= server_tick.0 + settings.lead_ticks())?;
        let mut count = 0;
        while input.read_bool()? {
            require(count < newest.min(settings.input_slots() as u64))?;
            let row = self.codes.repeat_previous(count);
            if count == 0 {
                row.copy_from_slice(&codec.neutral);
            }
            codec.layout().read(row, &mut input)?;
            count += 1;
        }
        self.ticks = newest + 1 - count..newest + 1;
        Ok(input.finish()?)
    }

    fn newest(&self) -> u64 {
        self.ticks.end - 1
    }
}

impl InputQueue {
    /// Starts after `server_tick`. The ticks before the client's `first` inputs are idle, not missing.
    pub(super) fn new(settings: &Settings, neutral: &[u32], server_tick: Tick, first: &InputBatch) -> Self {
        let next = server_tick.0 + 1;
        let mut queue = Self {
            codes: Rows::new(settings.input_slots(), neutral.len()),
            held: vec![0; settings.input_slots()],
            due: next..next,
            last_due: next,
            joined: first.ticks.start,
            newest: Tick(0),
            margin: 0.0,
            guessed: Frame::NEVER,
        };
        for tick in server_tick.0..first.ticks.start.max(next) {
            queue.store(tick, neutral);
        }
        queue
    }

    /// Keeps what is new in `batch`, which arrived when the server's clock read `clock` ticks. Returns whether it has
    /// the newest input so far.
    pub(super) fn receive(&mut self, batch: &InputBatch, clock: f64) -> bool {
        for tick in batch.ticks.start.max(self.due.end)..batch.ticks.end {
            if !self.has(tick) {
                self.store(tick, batch.codes.row(batch.newest() - tick));
            }
        }
        let is_newest = batch.newest() > self.newest.0;
        if is_newest {
            (self.newest, self.margin) = (Tick(batch.newest()), batch.newest() as f64 - clock);
        }
        is_newest
    }

    /// Chooses the inputs to run in `server_tick`. None is for a later tick, so no client can outrun the clock.
    /// Returns whether its own input is missing.
    pub(super) fn advance<I: Value>(
        &mut self,
        settings: &Settings,
        codec: &InputCodec<I>,
        server_tick: Tick,
        next_frame: Frame,
        stats: &mut ServerStats,
    ) -> bool {
        self.last_due = std::mem::replace(&mut self.due.start, self.due.end);
        while self.due.end <= server_tick.0 {
            let tick = self.due.end;
            if self.has(tick) {
                stats.inputs_run += 1;
                // The client may have had inputs for them, in packets that were lost.
                self.guessed = if tick < self.joined { next_frame } else { self.guessed };
            } else if server_tick.0 - tick >= settings.wait_ticks() {
                codec.guess_next(self.codes.repeat_previous(tick));
                self.guessed = next_frame;
                stats.inputs_guessed += 1;
            } else {
                stats.ticks_waited += 1;
                break;
            }
            self.due.end += 1;
        }
        !self.has(server_tick.0)
    }

    /// The ticks to step an entity through now. A predicted spawn starts with the one that it is `owed`, which is from the
    /// server tick before if its kind had been stepped already then.
    pub(super) fn due(&self, owed: Option<Tick>) -> Range<u64> {
        owed.map(|tick| tick.0).filter(|&tick| tick >= self.last_due).unwrap_or(self.due.start)..self.due.end
    }

    /// How many of the inputs that were run will be owed to such an entity in the next server tick.
    pub(super) fn behind(&self, owed: Option<Tick>) -> u8 {
        owed.filter(|tick| tick.0 >= self.due.start).map_or(0, |tick| (self.due.end - tick.0) as u8)
    }

    pub(super) fn codes(&self, tick: Tick) -> &[u32] {
        self.codes.row(tick.0)
    }

    #[inline]
    pub(super) fn prefetch(&self, tick: Tick) {
        prefetch(&self.held[self.slot(tick.0)]);
        prefetch(self.codes(tick));
    }

    pub(super) fn has_gap(&self) -> bool {
        (self.due.end..self.newest.0).any(|tick| !self.has(tick))
    }

    pub(super) fn last_run(&self) -> Tick {
        Tick(self.due.end - 1)
    }

    fn has(&self, tick: u64) -> bool {
        self.held[self.slot(tick)] == tick
    }

    fn store(&mut self, tick: u64, codes: &[u32]) {
        let slot = self.slot(tick);
        self.held[slot] = tick;
        self.codes.row_mut(tick).copy_from_slice(codes);
    }

    fn slot(&self, tick: u64) -> usize {
        (tick % self.held.len() as u64) as usize
    }
}
