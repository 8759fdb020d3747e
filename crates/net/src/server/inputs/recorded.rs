//! A client's inputs in a recording, as the server ran them: guesses are inputs like any other there.

use surefoot_wire::{BitReader, BitWriter, Value};

use super::{InputBatch, InputQueue};
use crate::input::InputCodec;
use crate::recording::{Malformed, read_number, require, write_number};
use crate::{Settings, Tick};

impl InputQueue {
    /// The inputs of this server tick, each as its difference from the one before.
    pub(in crate::server) fn write_due<I: Value>(&self, codec: &InputCodec<I>, out: &mut BitWriter<'_>) {
        for tick in self.due.clone() {
            out.write_bool(true);
            codec.layout().write(self.codes.row(tick - 1), self.codes.row(tick), out);
        }
        out.write_bool(false);
    }

    pub(in crate::server) fn read_due<I: Value>(
        &mut self,
        codec: &InputCodec<I>,
        server_tick: Tick,
        input: &mut BitReader<'_>,
    ) -> Result<(), Malformed> {
        self.last_due = std::mem::replace(&mut self.due.start, self.due.end);
        while input.read_bool()? {
            require(self.due.end <= server_tick.0 && self.due.end - self.due.start < self.codes.count())?;
            codec.layout().read(self.codes.repeat_previous(self.due.end), input)?;
            self.due.end += 1;
        }
        Ok(())
    }

    /// A predicted spawn may yet be stepped through those that are due, so they are part of the state.
    pub(in crate::server) fn write_state<I: Value>(&self, codec: &InputCodec<I>, out: &mut BitWriter<'_>) {
        write_number(self.due.start - 1, out);
        codec.layout().write(&codec.neutral, self.codes.row(self.due.start - 1), out);
        self.write_due(codec, out);
    }

    pub(in crate::server) fn read_state<I: Value>(
        settings: &Settings,
        codec: &InputCodec<I>,
        server_tick: Tick,
        input: &mut BitReader<'_>,
    ) -> Result<Self, Malformed> {
        let before = read_number(input)?;
        require(before <= server_tick.0)?;
        let mut queue = Self::new(settings, &codec.neutral, Tick(before), &InputBatch::new(settings, 0));
        codec.layout().read(queue.codes.row_mut(before), input)?;
        queue.read_due(codec, server_tick, input).map(|()| queue)
    }
}
