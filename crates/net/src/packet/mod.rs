//! The wire format. Each part's writer and reader stand side by side; docs/protocol.md has the tables.

mod acks;
mod handshake;
mod record;
mod snapshot;

pub(crate) use acks::{Acks, ReceivedDatagrams};
pub(crate) use handshake::{Hello, Welcome, write_refusal};
pub(crate) use record::{Body, Identity, Marks, RecordHead, RecordStream};
pub(crate) use snapshot::SnapshotHeader;
use surefoot_wire::{BitReader, BitWriter, ReadError};

/// Fractions of a tick travel in this many parts.
const TICK_PARTS: f64 = 16.0;
const SHORT_BITS: u32 = 16;

/// Why a datagram had no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dropped {
    Malformed,
    Stale,
}

impl From<ReadError> for Dropped {
    fn from(_: ReadError) -> Self {
        Self::Malformed
    }
}

pub(crate) fn require(well_formed: bool) -> Result<(), Dropped> {
    if well_formed { Ok(()) } else { Err(Dropped::Malformed) }
}

/// The first bits of every datagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PacketType {
    Hello = 1,
    Refusal = 2,
    Welcome = 3,
    Inputs = 4,
    Snapshot = 5,
}

impl PacketType {
    const BITS: u32 = 3;

    pub(crate) fn write(self, out: &mut BitWriter<'_>) {
        out.write(self as u32, Self::BITS);
    }

    pub(crate) fn read(input: &mut BitReader<'_>) -> Result<Self, Dropped> {
        let number = input.read(Self::BITS)?;
        let all = [Self::Hello, Self::Refusal, Self::Welcome, Self::Inputs, Self::Snapshot];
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
