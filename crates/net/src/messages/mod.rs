//! Messages between two ends. Both run the same code.

mod channel;
mod incoming;
mod outgoing;

use std::time::Duration;

use surefoot_wire::{BitReader, BitWriter};

pub(crate) use self::channel::ChannelRules;
pub use self::channel::{Channel, Delivery, Direction};
use self::incoming::Incoming;
use self::outgoing::Outgoing;
use crate::MessageStats;
use crate::packet::{Dropped, MessagePacket, PacketType, PieceStream, fits, require};
use crate::protocol::Rules;

/// What a piece counts for besides its bytes, so that empty ones fill a queue too.
const PIECE_WEIGHT: usize = 64;
/// Allows for the ticks that an acknowledgement waits for at the other end.
const RESEND_SLACK_TICKS: u32 = 2;

/// All channels to and from one peer.
#[derive(Debug)]
pub(crate) struct Mailbox {
    /// The direction of what this end receives.
    inwards: Direction,
    max_datagram: usize,
    outgoing: Vec<Outgoing>,
    incoming: Vec<Incoming>,
    /// The channel that goes first in the next datagram, so that none starves the others.
    turn: usize,
    /// Whether it had nothing to send or acknowledge when it was last asked, and has not been used since.
    is_quiet: bool,
    pub(crate) stats: MessageStats,
}

/// When a datagram is written.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub(crate) now: Duration,
    pub(crate) round_trip: Duration,
}

fn weight(pieces: usize, bytes: usize) -> usize {
    pieces * PIECE_WEIGHT + bytes
}

impl Mailbox {
    pub(crate) fn new(rules: &Rules, inwards: Direction, max_datagram: usize) -> Self {
        let (outgoing, incoming) = rules.channels.iter().map(|_| Default::default()).unzip();
        Self { inwards, max_datagram, outgoing, incoming, turn: 0, is_quiet: true, stats: MessageStats::default() }
    }

    /// Returns whether there was room.
    #[must_use]
    pub(crate) fn send(&mut self, rules: &Rules, channel: usize, message: &[u8]) -> bool {
        self.is_quiet = false;
        let delivery = rules.channels[channel].delivery;
        let queued = self.outgoing[channel].push(&rules.settings, self.max_datagram, channel, delivery, message);
        *(if queued { &mut self.stats.sent } else { &mut self.stats.refused }) += 1;
        queued
    }

    /// The next valid message that has arrived.
    pub(crate) fn take<M>(&mut self, rules: &Rules, channel: Channel<M>) -> Option<M> {
        let index = channel.index_in(rules).ok()?;
        loop {
            if let Some(message) = channel.decode(&rules.channels[index], &self.incoming[index].take()?) {
                self.stats.received += 1;
                return Some(message);
            }
            self.stats.invalid += 1;
        }
    }

    pub(crate) fn has_unread(&self) -> bool {
        self.incoming.iter().any(Incoming::has_ready)
    }

    pub(crate) fn pending<M>(&self, rules: &Rules, channel: Channel<M>) -> usize {
        channel.index_in(rules).map_or(0, |index| self.outgoing[index].messages)
    }

    pub(crate) fn read(&mut self, rules: &Rules, now: Duration, input: BitReader<'_>) -> Result<(), Dropped> {
        self.is_quiet = false;
        let MessagePacket { acks, pieces } = MessagePacket::read(input)?;
        let comes_in = |channel: usize| rules.channels.get(channel).is_some_and(|channel| channel.goes(self.inwards));
        require(pieces.iter().all(|(head, _)| comes_in(head.channel)))?;
        for acks in &acks {
            let outgoing = self.outgoing.get(acks.channel).ok_or(Dropped::Malformed)?;
            require(acks.base + acks.arrived.len() as u64 <= outgoing.next_sequence)?;
        }
        acks.iter().for_each(|acks| self.outgoing[acks.channel].acknowledge(acks));
        for piece in pieces {
            let (channel, delivery) = (piece.0.channel, rules.channels[piece.0.channel].delivery);
            self.incoming[channel].receive(&rules.settings, delivery, now, piece, &mut self.stats);
        }
        Ok(())
    }

    /// Whether there is nothing to send or to acknowledge, now or later. While that lasts, no channel is looked at.
    pub(crate) fn is_quiet(&mut self) -> bool {
        self.is_quiet = self.is_quiet
            || self.outgoing.iter().all(Outgoing::is_empty) && !self.incoming.iter().any(Incoming::has_acks_due);
        self.is_quiet
    }

    pub(crate) fn owes_acks(&self, now: Duration) -> bool {
        self.incoming.iter().any(|incoming| incoming.owes_acks(now))
    }

    pub(crate) fn has_pieces_due(&mut self, rules: &Rules, timing: Timing) -> bool {
        self.outgoing.iter_mut().any(|outgoing| outgoing.due(timing.resend_before(rules)).next().is_some())
    }

    /// Appends one datagram to `bytes`, with the acknowledgements that are owed and, if allowed, the pieces that are due.
    /// Returns its size.
    pub(crate) fn write(&mut self, rules: &Rules, timing: Timing, with_pieces: bool, bytes: &mut Vec<u8>) -> usize {
        // Each of the two lists ends with a bit.
        let (room, mut out) = (self.max_datagram * 8 - 2, BitWriter::new(bytes));
        PacketType::Messages.write(&mut out);
        for (channel, incoming) in self.incoming.iter_mut().enumerate().filter(|(_, each)| each.owes_acks(timing.now)) {
            if !fits(&mut out, room, |out| incoming.acks(&rules.settings, channel).write(out)) {
                break;
            }
            incoming.note_acked(timing.now);
        }
        out.write_bool(false);
        if with_pieces {
            self.write_pieces(rules, timing, room, &mut out);
        }
        out.write_bool(false);
        let size = out.bits_written().div_ceil(8);
        self.stats.bytes_sent += size as u64;
        size
    }

    fn write_pieces(&mut self, rules: &Rules, timing: Timing, room: usize, out: &mut BitWriter<'_>) {
        let (count, mut stream) = (self.outgoing.len(), PieceStream::default());
        for channel in (self.turn..self.turn + count).map(|turn| turn % count) {
            let (outgoing, mut is_full) = (&mut self.outgoing[channel], false);
            for piece in outgoing.due(timing.resend_before(rules)) {
                is_full = !fits(out, room, |out| stream.write(piece.head, &piece.bytes, out));
                if is_full {
                    break;
                }
                self.stats.resent += u64::from(piece.sent.replace(timing.now).is_some());
                piece.is_settled = rules.channels[channel].delivery == Delivery::Unreliable;
                self.turn = (channel + 1) % count;
            }
            outgoing.forget_settled();
            if is_full {
                return;
            }
        }
    }
}

impl Timing {
    fn resend_before(self, rules: &Rules) -> Option<Duration> {
        let slack = Duration::from_secs(1) * RESEND_SLACK_TICKS / rules.settings.tick_rate;
        self.now.checked_sub(self.round_trip.saturating_add(self.round_trip / 4 + slack))
    }
}
