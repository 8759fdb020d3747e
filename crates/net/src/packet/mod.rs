//! The wire format. Each part's writer and reader stand side by side; docs/protocol.md has the tables.

mod acks;
mod corrections;
mod handshake;
mod messages;
mod receipts;
mod record;
mod snapshot;

pub(crate) use acks::{Acks, ReceivedDatagrams};
pub(crate) use corrections::{CorrectionsReport, read_corrections};
pub(crate) use handshake::{Hello, Welcome, write_refusal};
pub(crate) use messages::{MessagePacket, PIECE_WINDOW, PieceAcks, PieceHead, PieceStream};
pub(crate) use receipts::{Receipt, Receipts};
pub(crate) use record::{Body, Identity, Marks, RecordHead, RecordStream, Removal};
pub(crate) use snapshot::SnapshotHeader;
use surefoot_wire::{BitReader, BitWriter, ReadError};

use crate::Entity;
use crate::limits::MAX_DATAGRAM;

const NUMBER_GROUP: u32 = 4;
/// Fractions of a tick travel in this many parts.
const TICK_PARTS: f64 = 16.0;
const SHORT_BITS: u32 = 16;

/// Why a datagram had no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dropped {
    Malformed,
    Stale,
    Throttled,
}

impl From<ReadError> for Dropped {
    fn from(_: ReadError) -> Self {
        Self::Malformed
    }
}

pub(crate) fn require(well_formed: bool) -> Result<(), Dropped> {
    if well_formed { Ok(()) } else { Err(Dropped::Malformed) }
}

/// Refuses at once a datagram that is larger than any end can send.
pub(crate) fn open(datagram: &[u8]) -> Result<BitReader<'_>, Dropped> {
    require(datagram.len() <= MAX_DATAGRAM).map(|()| BitReader::new(datagram))
}

/// The first bits of every datagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PacketType {
    Hello = 1,
    Refusal = 2,
    Welcome = 3,
    Inputs = 4,
    Snapshot = 5,
    Messages = 6,
}

impl PacketType {
    const BITS: u32 = 3;

    pub(crate) fn write(self, out: &mut BitWriter<'_>) {
        out.write(self as u32, Self::BITS);
    }

    pub(crate) fn read(input: &mut BitReader<'_>) -> Result<Self, Dropped> {
        let number = input.read(Self::BITS)?;
        let all = [Self::Hello, Self::Refusal, Self::Welcome, Self::Inputs, Self::Snapshot, Self::Messages];
        all.into_iter().find(|&packet| packet as u32 == number).ok_or(Dropped::Malformed)
    }
}

/// Writes the low bits of a counter whose rough value the reader knows.
pub(crate) fn write_short(counter: u64, out: &mut BitWriter<'_>) {
    out.write(counter as u32, SHORT_BITS);
}

/// Reads the counter that has the written low bits and is nearest to `near`.
pub(crate) fn read_short(near: u64, input: &mut BitReader<'_>) -> Result<u64, Dropped> {
    let offset = (input.read(SHORT_BITS)? as u16).wrapping_sub(near as u16) as i16;
    near.checked_add_signed(offset.into()).ok_or(Dropped::Malformed)
}

fn narrow<T: TryFrom<u64>>(number: u64) -> Result<T, Dropped> {
    T::try_from(number).map_err(|_| Dropped::Malformed)
}

fn read_generation(input: &mut BitReader<'_>) -> Result<u32, Dropped> {
    let generation = narrow(input.read_varint(NUMBER_GROUP)?)?;
    require(generation < Entity::PROVISIONAL)?;
    Ok(generation)
}

/// Keeps what `write` writes only if all stays within `room` bits.
#[inline]
pub(crate) fn fits(out: &mut BitWriter<'_>, room: usize, write: impl FnOnce(&mut BitWriter<'_>)) -> bool {
    let mark = out.mark();
    write(out);
    let fits = out.bits_written() <= room;
    if !fits {
        out.rewind(mark);
    }
    fits
}
