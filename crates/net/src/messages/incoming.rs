//! The receiving half of one channel from one peer.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::{Delivery, weight};
use crate::packet::{PIECE_WINDOW, PieceAcks, PieceHead};
use crate::{MessageStats, Settings};

/// Unreliable messages that may be incomplete at one time, and for how long.
const MAX_INCOMPLETE: usize = 16;
const MAX_AGE: Duration = Duration::from_secs(2);
/// News is acknowledged this often, so that one loss does not cost a resend.
const ACK_REPEATS: u8 = 2;

/// A message that lacks pieces, or waits for its turn.
#[derive(Debug)]
struct Assembly {
    count: u32,
    pieces: BTreeMap<u32, Vec<u8>>,
    size: usize,
    started: Duration,
}

#[derive(Debug, Default)]
pub(super) struct Incoming {
    /// No piece before this one is wanted.
    base: u64,
    /// Which have arrived, from `base` on.
    arrived: VecDeque<bool>,
    /// By the sequence number of their first piece.
    assemblies: BTreeMap<u64, Assembly>,
    assembling: usize,
    next_in_order: u64,
    ready: VecDeque<Vec<u8>>,
    ready_weight: usize,
    acks_due: u8,
    last_acked: Option<Duration>,
}

impl Incoming {
    pub(super) fn receive(
        &mut self,
        settings: &Settings,
        delivery: Delivery,
        now: Duration,
        (head, bytes): (PieceHead, Vec<u8>),
        stats: &mut MessageStats,
    ) {
        match delivery {
            Delivery::Ordered | Delivery::Unordered => {}
            Delivery::Unreliable => {
                self.skip_to((head.sequence + 1).saturating_sub(PIECE_WINDOW as u64));
                self.give_up_while(stats, |assembly, _| now - assembly.started > MAX_AGE);
            }
            Delivery::Latest => {
                self.skip_to(head.first());
                while self.assemblies.first_key_value().is_some_and(|(&first, _)| first < head.first()) {
                    self.take_oldest();
                }
            }
        }
        self.acks_due = if delivery == Delivery::Unreliable { 0 } else { ACK_REPEATS };
        let offset = head.sequence.checked_sub(self.base).filter(|&offset| offset < PIECE_WINDOW as u64);
        let Some(offset) =
            offset.map(|offset| offset as usize).filter(|&offset| self.arrived.get(offset) != Some(&true))
        else {
            return;
        };
        // A correct sender has no more than one queue under way, and a message that has partly left it.
        if self.is_full(settings) || self.assembling > 2 * settings.message_queue() {
            stats.dropped += u64::from(delivery == Delivery::Unreliable && head.place == 0);
            return;
        }
        self.arrived.resize(self.arrived.len().max(offset + 1), false);
        self.arrived[offset] = true;
        self.skip_to(self.base);
        self.assemble(settings, now, head, bytes, stats);
        self.deliver(delivery, head.first());
        self.give_up_while(stats, |_, count| delivery == Delivery::Unreliable && count > MAX_INCOMPLETE);
    }

    pub(super) fn take(&mut self) -> Option<Vec<u8>> {
        self.ready.pop_front().inspect(|message| self.ready_weight -= weight(1, message.len()))
    }

    pub(super) fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    pub(super) fn owes_acks(&self, now: Duration) -> bool {
        self.has_acks_due() && self.last_acked != Some(now)
    }

    pub(super) fn has_acks_due(&self) -> bool {
        self.acks_due > 0
    }

    pub(super) fn acks(&self, settings: &Settings, channel: usize) -> PieceAcks {
        PieceAcks { channel, base: self.base, arrived: self.arrived.clone().into(), is_full: self.is_full(settings) }
    }

    pub(super) fn note_acked(&mut self, now: Duration) {
        (self.acks_due, self.last_acked) = (self.acks_due - 1, Some(now));
    }

    fn is_full(&self, settings: &Settings) -> bool {
        self.ready_weight >= settings.message_queue()
    }

    /// Moves the base to `sequence` if that is later, and on past all that has arrived.
    fn skip_to(&mut self, sequence: u64) {
        self.arrived.drain(..sequence.saturating_sub(self.base).min(self.arrived.len() as u64) as usize);
        self.base = self.base.max(sequence);
        while self.arrived.pop_front_if(|arrived| *arrived).is_some() {
            self.base += 1;
        }
    }

    fn assemble(
        &mut self,
        settings: &Settings,
        now: Duration,
        head: PieceHead,
        bytes: Vec<u8>,
        stats: &mut MessageStats,
    ) {
        let fresh = Assembly { count: head.count, pieces: BTreeMap::new(), size: 0, started: now };
        let assembly = self.assemblies.entry(head.first()).or_insert(fresh);
        // The piece is charged either way, so that an assembly is never free.
        let fits = assembly.count == head.count && assembly.size + bytes.len() <= settings.max_message;
        let bytes = if fits { bytes } else { Vec::new() };
        if !fits {
            stats.invalid += u64::from(std::mem::take(&mut assembly.count) != 0);
        }
        self.assembling += weight(1, bytes.len());
        assembly.size += bytes.len();
        assembly.pieces.insert(head.place, bytes);
    }

    fn deliver(&mut self, delivery: Delivery, mut first: u64) {
        if delivery == Delivery::Ordered {
            first = self.next_in_order;
        }
        while self.assemblies.get(&first).is_some_and(|assembly| assembly.pieces.len() == assembly.count as usize) {
            let Some(Assembly { count, pieces, size, .. }) = self.remove(first) else { return };
            if delivery == Delivery::Latest {
                self.take();
            }
            self.ready.push_back(pieces.into_values().flatten().collect());
            self.ready_weight += weight(1, size);
            first += u64::from(count);
            self.next_in_order = first;
        }
    }

    fn give_up_while(&mut self, stats: &mut MessageStats, is_hopeless: impl Fn(&Assembly, usize) -> bool) {
        while self.assemblies.first_key_value().is_some_and(|(_, oldest)| is_hopeless(oldest, self.assemblies.len())) {
            self.take_oldest();
            stats.dropped += 1;
        }
    }

    fn take_oldest(&mut self) -> Option<Assembly> {
        self.remove(*self.assemblies.first_key_value()?.0)
    }

    fn remove(&mut self, first: u64) -> Option<Assembly> {
        self.assemblies
            .remove(&first)
            .inspect(|assembly| self.assembling -= weight(assembly.pieces.len(), assembly.size))
    }
}
