//! The sending half of one channel to one peer.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Delivery, weight};
use crate::Settings;
use crate::packet::{PIECE_WINDOW, PieceAcks, PieceHead};

#[derive(Debug)]
pub(super) struct Piece {
    pub(super) head: PieceHead,
    pub(super) bytes: Vec<u8>,
    pub(super) sent: Option<Duration>,
    pub(super) is_settled: bool,
}

#[derive(Debug, Default)]
pub(super) struct Outgoing {
    /// From the oldest that is not settled.
    pieces: VecDeque<Piece>,
    pub(super) next_sequence: u64,
    weight: usize,
    /// The messages that have a piece in the queue.
    pub(super) messages: usize,
    receiver_is_full: bool,
    /// Whether a message must wait for the one before, which its arrival would make the receiver drop.
    goes_singly: bool,
}

impl Outgoing {
    /// Returns whether there was room.
    pub(super) fn push(
        &mut self,
        settings: &Settings,
        max_datagram: usize,
        channel: usize,
        delivery: Delivery,
        message: &[u8],
    ) -> bool {
        if delivery == Delivery::Latest {
            self.supersede();
        }
        let size = max_datagram - PieceHead::ROOM;
        let count = message.len().div_ceil(size).max(1);
        let total = self.weight + weight(count, message.len());
        if total > settings.message_queue() {
            return false;
        }
        for place in 0..count {
            let head = PieceHead { channel, sequence: self.next_sequence, place: place as u32, count: count as u32 };
            let bytes = message[place * size..message.len().min((place + 1) * size)].to_vec();
            self.pieces.push_back(Piece { head, bytes, sent: None, is_settled: false });
            self.next_sequence += 1;
        }
        (self.weight, self.messages) = (total, self.messages + 1);
        true
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// The pieces that were never sent, or last sent no later than `resend_before`.
    pub(super) fn due(&mut self, resend_before: Option<Duration>) -> impl Iterator<Item = &mut Piece> {
        let goes_singly = self.goes_singly;
        // A full receiver is only asked whether it still is.
        let window = self.pieces.iter_mut().take(if self.receiver_is_full { 1 } else { PIECE_WINDOW });
        let mut first = None;
        let window = window
            .take_while(move |piece| !goes_singly || *first.get_or_insert(piece.head.first()) == piece.head.first());
        window.filter(move |piece| !piece.is_settled && piece.sent <= resend_before)
    }

    /// Empties the queue, but for a message in fragments that has begun to leave. If each gave way, none might arrive.
    fn supersede(&mut self) {
        let begun =
            self.pieces.front().filter(|piece| piece.head.count > 1 && (piece.sent.is_some() || piece.head.place > 0));
        self.pieces.truncate(begun.map_or(0, |piece| (piece.head.count - piece.head.place) as usize));
        self.weight = weight(self.pieces.len(), self.pieces.iter().map(|piece| piece.bytes.len()).sum());
        (self.messages, self.goes_singly) = (usize::from(!self.pieces.is_empty()), true);
    }

    pub(super) fn acknowledge(&mut self, acks: &PieceAcks) {
        self.receiver_is_full = acks.is_full;
        for piece in self.pieces.iter_mut().take(PIECE_WINDOW) {
            let offset = piece.head.sequence.checked_sub(acks.base);
            piece.is_settled |=
                offset.is_none_or(|offset| offset < acks.arrived.len() as u64 && acks.arrived[offset as usize]);
        }
        self.forget_settled();
    }

    pub(super) fn forget_settled(&mut self) {
        while let Some(Piece { head, bytes, .. }) = self.pieces.pop_front_if(|piece| piece.is_settled) {
            self.weight -= weight(1, bytes.len());
            self.messages -= usize::from(head.place + 1 == head.count);
        }
    }
}
