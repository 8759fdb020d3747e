//! A datagram of messages, which is the same in both directions: acknowledgements, and then pieces.

use surefoot_wire::{BitReader, BitWriter};

use super::{Dropped, NUMBER_GROUP, narrow, require};
use crate::limits::MAX_CHANNELS;

/// How many pieces of a channel can be under way after the oldest that is not acknowledged.
pub(crate) const PIECE_WINDOW: usize = 256;
const CHANNEL_BITS: u32 = MAX_CHANNELS.ilog2();
const SEQUENCE_GROUP: u32 = 7;
/// No connection lasts long enough to reach it, and sums of such numbers do not overflow.
const MAX_SEQUENCE: u64 = 1 << 56;

/// What has arrived on one channel.
#[derive(Debug)]
pub(crate) struct PieceAcks {
    pub(crate) channel: usize,
    /// No piece before this one is wanted any more.
    pub(crate) base: u64,
    /// From `base` on.
    pub(crate) arrived: Vec<bool>,
    /// The game has not taken the earlier messages, so there is no room for more.
    pub(crate) is_full: bool,
}

/// A whole message, or one of its fragments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PieceHead {
    pub(crate) channel: usize,
    /// Counts the channel's pieces, from 0.
    pub(crate) sequence: u64,
    /// Its place among the `count` pieces of its message.
    pub(crate) place: u32,
    pub(crate) count: u32,
}

/// The pieces of one datagram. Most follow on from the one before.
#[derive(Default)]
pub(crate) struct PieceStream {
    next: (usize, u64),
}

#[derive(Debug, Default)]
pub(crate) struct MessagePacket {
    pub(crate) acks: Vec<PieceAcks>,
    pub(crate) pieces: Vec<(PieceHead, Vec<u8>)>,
}

impl PieceAcks {
    pub(crate) fn write(&self, out: &mut BitWriter<'_>) {
        out.write_bool(true);
        out.write(self.channel as u32, CHANNEL_BITS);
        out.write_varint(self.base, SEQUENCE_GROUP);
        out.write_bool(self.is_full);
        out.write_varint(self.arrived.len() as u64, NUMBER_GROUP);
        self.arrived.iter().for_each(|&arrived| out.write_bool(arrived));
    }

    fn read(input: &mut BitReader<'_>) -> Result<Self, Dropped> {
        let (channel, base, is_full) = (input.read(CHANNEL_BITS)? as usize, read_sequence(input)?, input.read_bool()?);
        let count = input.read_varint(NUMBER_GROUP)?;
        require(count <= PIECE_WINDOW as u64)?;
        Ok(Self { channel, base, is_full, arrived: (0..count).map(|_| input.read_bool()).collect::<Result<_, _>>()? })
    }
}

impl PieceHead {
    /// The most that a datagram with one piece takes besides that piece's bytes.
    pub(crate) const ROOM: usize = 24;

    /// The sequence number of its message's first piece.
    pub(crate) fn first(&self) -> u64 {
        self.sequence - u64::from(self.place)
    }
}

impl PieceStream {
    pub(crate) fn write(&mut self, head: PieceHead, bytes: &[u8], out: &mut BitWriter<'_>) {
        out.write_bool(true);
        let follows = self.next == (head.channel, head.sequence);
        out.write_bool(follows);
        if !follows {
            out.write(head.channel as u32, CHANNEL_BITS);
            out.write_varint(head.sequence, SEQUENCE_GROUP);
        }
        self.next = (head.channel, head.sequence + 1);
        out.write_bool(head.count > 1);
        if head.count > 1 {
            [head.place, head.count].into_iter().for_each(|number| out.write_varint(number.into(), NUMBER_GROUP));
        }
        out.write_varint(bytes.len() as u64, NUMBER_GROUP);
        bytes.iter().for_each(|&byte| out.write(byte.into(), u8::BITS));
    }

    fn read(&mut self, input: &mut BitReader<'_>) -> Result<(PieceHead, Vec<u8>), Dropped> {
        let (channel, sequence) =
            if input.read_bool()? { self.next } else { (input.read(CHANNEL_BITS)? as usize, read_sequence(input)?) };
        self.next = (channel, sequence + 1);
        let (mut place, mut count) = (0, 1);
        if input.read_bool()? {
            (place, count) = (narrow(input.read_varint(NUMBER_GROUP)?)?, narrow(input.read_varint(NUMBER_GROUP)?)?);
        }
        require(place < count && u64::from(place) <= sequence)?;
        let bytes = (0..input.read_varint(NUMBER_GROUP)?).map(|_| input.read(u8::BITS).map(|byte| byte as u8));
        Ok((PieceHead { channel, sequence, place, count }, bytes.collect::<Result<_, _>>()?))
    }
}

impl MessagePacket {
    pub(crate) fn read(mut input: BitReader<'_>) -> Result<Self, Dropped> {
        let (mut packet, mut stream) = (Self::default(), PieceStream::default());
        while input.read_bool()? {
            require(packet.acks.len() < MAX_CHANNELS)?;
            packet.acks.push(PieceAcks::read(&mut input)?);
        }
        while input.read_bool()? {
            packet.pieces.push(stream.read(&mut input)?);
        }
        input.finish()?;
        Ok(packet)
    }
}

fn read_sequence(input: &mut BitReader<'_>) -> Result<u64, Dropped> {
    let sequence = input.read_varint(SEQUENCE_GROUP)?;
    require(sequence < MAX_SEQUENCE)?;
    Ok(sequence)
}
