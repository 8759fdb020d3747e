//! A client's recent inputs, kept to be sent again and to be replayed.

use surefoot_wire::{BitWriter, Clamped, Value};

use crate::input::InputCodec;
use crate::limits::CATCH_UP_EVERY;
use crate::packet::{SnapshotHeader, fits, write_short};
use crate::rows::Rows;
use crate::{Protocol, Settings, Tick};

#[derive(Debug)]
pub(super) struct InputHistory {
    codes: Rows,
    /// By tick: the uptime of the packet in which it was the newest, if there was exactly one.
    sent_at: Vec<Option<f64>>,
    /// The first of the unbroken run of inputs that ends at `newest`.
    first: u64,
    newest: u64,
    newest_sent: u64,
    /// The newest that has arrived, and the last of those that need no repeating.
    acknowledged: u64,
    settled: u64,
    packets: u64,
}

impl InputHistory {
    /// Starts empty, after `tick`.
    pub(super) fn new(settings: &Settings, columns: usize, tick: u64) -> Self {
        let slots = settings.input_slots();
        let (codes, sent_at) = (Rows::new(slots, columns), vec![None; slots]);
        Self {
            codes,
            sent_at,
            first: tick + 1,
            newest: tick,
            newest_sent: tick,
            acknowledged: 0,
            settled: 0,
            packets: 0,
        }
    }

    pub(super) fn newest(&self) -> Tick {
        Tick(self.newest)
    }

    pub(super) fn has_unsent(&self) -> bool {
        self.newest > self.newest_sent
    }

    pub(super) fn get(&self, tick: Tick) -> Option<&[u32]> {
        (self.first..=self.newest).contains(&tick.0).then(|| self.codes.row(tick.0))
    }

    pub(super) fn push<I: Value>(&mut self, codec: &InputCodec<I>, input: &I) -> Option<Clamped> {
        self.newest += 1;
        self.first = self.first.max((self.newest + 1).saturating_sub(self.sent_at.len() as u64));
        *self.sent_at_mut(self.newest) = None;
        codec.encode(input, self.codes.row_mut(self.newest))
    }

    /// Gives up the ticks through `tick`, which the server has run without this client.
    pub(super) fn skip_through(&mut self, tick: Tick) {
        if tick.0 > self.newest {
            (self.first, self.newest, self.newest_sent) = (tick.0 + 1, tick.0, tick.0);
        }
    }

    /// Notes what has arrived. If the newest is news, returns when it was sent.
    pub(super) fn acknowledge(&mut self, header: &SnapshotHeader) -> Option<f64> {
        let tick = header.input_received;
        self.settled = self.settled.max(if header.has_gap { header.input_run.0 } else { tick.0.min(self.newest) });
        let is_news = tick.0 > self.acknowledged && self.get(tick).is_some();
        is_news.then(|| {
            self.acknowledged = tick.0;
            *self.sent_at_mut(tick.0)
        })?
    }

    /// Writes the unsent inputs, and repeats those that could still come in time, as far as the datagram allows.
    pub(super) fn write<I: Value>(&mut self, protocol: &Protocol<I>, margin: u64, now: f64, out: &mut BitWriter<'_>) {
        let (settings, codec) = (protocol.settings(), &protocol.input);
        self.packets += 1;
        let repeats =
            if self.packets.is_multiple_of(CATCH_UP_EVERY) { settings.wait_ticks() } else { settings.repeat_ticks() };
        let oldest = (self.newest_sent + 1).saturating_sub(repeats + margin).max(self.settled + 1).max(self.first);
        *self.sent_at_mut(self.newest) = self.has_unsent().then_some(now);
        self.newest_sent = self.newest;
        write_short(self.newest, out);
        let mut previous = codec.neutral.as_slice();
        for row in (oldest..=self.newest).rev().map(|tick| self.codes.row(tick)) {
            let write = |out: &mut BitWriter<'_>| {
                out.write_bool(true);
                codec.layout().write(previous, row, out);
            };
            if !fits(out, settings.max_datagram * 8 - 1, write) {
                break;
            }
            previous = row;
        }
        out.write_bool(false);
    }

    fn sent_at_mut(&mut self, tick: u64) -> &mut Option<f64> {
        let slot = tick % self.sent_at.len() as u64;
        &mut self.sent_at[slot as usize]
    }
}
