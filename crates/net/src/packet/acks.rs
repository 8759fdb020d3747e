use surefoot_wire::{BitReader, BitWriter};

use super::{Dropped, read_short, require, write_short};
use crate::limits::ACK_WINDOW;

/// Each datagram is acknowledged in this many packets, so that loss on the way up seldom hides it.
const REPEATS: u8 = 8;
const COUNT_GROUP: u32 = 3;

/// A client's memory of which snapshot datagrams came, and which it still has to acknowledge.
#[derive(Debug)]
pub(crate) struct ReceivedDatagrams {
    newest: u64,
    arrived: u64,
    /// By sequence number: that number, and how many more packets are to acknowledge it.
    window: Box<[(u64, u8); ACK_WINDOW]>,
}

/// The sequence numbers that one packet acknowledges.
pub(crate) struct Acks {
    newest: u64,
    count: usize,
    stored: [bool; ACK_WINDOW],
}

impl ReceivedDatagrams {
    pub(crate) fn new() -> Self {
        Self { newest: 0, arrived: 0, window: Box::new([(0, 0); ACK_WINDOW]) }
    }

    pub(crate) fn newest(&self) -> u64 {
        self.newest
    }

    pub(crate) fn lost(&self) -> u64 {
        self.newest - self.arrived
    }

    /// Whether the datagram is neither a duplicate nor too old to tell.
    pub(crate) fn is_new(&self, sequence: u64) -> bool {
        sequence + ACK_WINDOW as u64 > self.newest && self.window[slot(sequence)].0 != sequence
    }

    /// Notes a new datagram. Only one whose records were `stored` is acknowledged, since they become baselines.
    pub(crate) fn insert(&mut self, sequence: u64, stored: bool) {
        self.window[slot(sequence)] = (sequence, if stored { REPEATS } else { 0 });
        self.newest = self.newest.max(sequence);
        self.arrived += 1;
    }

    pub(crate) fn write_acks(&mut self, out: &mut BitWriter<'_>) {
        let newest = self.newest;
        let is_due = |&(sequence, repeats): &(u64, u8), age: u64| repeats > 0 && sequence + age == newest;
        let ages = 0..newest.min(ACK_WINDOW as u64);
        let count = ages.rev().find(|&age| is_due(&self.window[slot(newest - age)], age)).map_or(0, |age| age + 1);
        out.write_varint(count, COUNT_GROUP);
        if count > 0 {
            write_short(newest, out);
        }
        for age in 0..count {
            let entry = &mut self.window[slot(newest - age)];
            let due = is_due(entry, age);
            out.write_bool(due);
            entry.1 -= u8::from(due);
        }
    }
}

impl Acks {
    /// Reads the acknowledgements of a client that was sent datagrams up to `last_sent`.
    pub(crate) fn read(last_sent: u64, input: &mut BitReader<'_>) -> Result<Self, Dropped> {
        let count = input.read_varint(COUNT_GROUP)?;
        let newest = if count > 0 { read_short(last_sent, input)? } else { 0 };
        require(newest <= last_sent && count <= newest.min(ACK_WINDOW as u64))?;
        let mut acks = Self { newest, count: count as usize, stored: [false; ACK_WINDOW] };
        for stored in &mut acks.stored[..acks.count] {
            *stored = input.read_bool()?;
        }
        Ok(acks)
    }

    pub(crate) fn sequences(&self) -> impl Iterator<Item = u64> {
        (0..self.count).filter(|&age| self.stored[age]).map(|age| self.newest - age as u64)
    }
}

fn slot(sequence: u64) -> usize {
    (sequence % ACK_WINDOW as u64) as usize
}
