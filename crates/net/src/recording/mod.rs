//! Recordings of a match: the file's format, and what reads it without simulating. docs/recordings.md has the tables.
//!
//! What needs a server's insides, which is to write a recording and to simulate it again, is in `server::tape`.

mod block;
mod changes;
mod error;
mod file;
mod header;
mod messages;
mod playback;
mod track;

use surefoot_wire::{BitReader, BitWriter};

pub(crate) use self::block::{Block, MAX_BLOCK_BYTES, frame, preamble};
pub(crate) use self::changes::Coding;
pub use self::error::{DivergedValues, Divergence, RecordingError};
pub(crate) use self::error::{Malformed, require};
pub use self::file::{Ending, Recording};
pub(crate) use self::header::Header;
pub use self::messages::RecordedMessages;
pub(crate) use self::messages::write_message;
pub use self::playback::Playback;
pub(crate) use self::track::TrackWriter;
use crate::{ClientId, Entity};

const GROUP: u32 = 4;

pub(crate) fn write_number(number: u64, out: &mut BitWriter<'_>) {
    out.write_varint(number, GROUP);
}

pub(crate) fn read_number<T: TryFrom<u64>>(input: &mut BitReader<'_>) -> Result<T, Malformed> {
    T::try_from(input.read_varint(GROUP)?).map_err(|_| Malformed)
}

pub(crate) fn write_entity(entity: Entity, out: &mut BitWriter<'_>) {
    write_number(entity.index.into(), out);
    write_number(entity.generation.into(), out);
}

pub(crate) fn read_entity(input: &mut BitReader<'_>) -> Result<Entity, Malformed> {
    Ok(Entity { index: read_number(input)?, generation: read_number(input)? })
}

pub(crate) fn write_owner(owner: Option<ClientId>, out: &mut BitWriter<'_>) {
    out.write_bool(owner.is_some());
    owner.into_iter().for_each(|owner| write_number(owner.0, out));
}

pub(crate) fn read_owner(input: &mut BitReader<'_>) -> Result<Option<ClientId>, Malformed> {
    input.read_bool()?.then(|| read_number(input).map(ClientId)).transpose()
}

/// Appends `part` after its length.
pub(crate) fn write_part(part: &[u8], bytes: &mut Vec<u8>) {
    BitWriter::new(bytes).write_varint(part.len() as u64, 7);
    bytes.extend(part);
}

pub(crate) fn read_part<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8], Malformed> {
    let length = usize::try_from(BitReader::new(bytes).read_varint(7)?).map_err(|_| Malformed)?;
    *bytes = &bytes[1 + bytes.iter().take_while(|byte| **byte >= 0x80).count()..];
    bytes.split_off(..length).ok_or(Malformed)
}

fn read_array<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], Malformed> {
    bytes.split_off(..N).and_then(|taken| taken.try_into().ok()).ok_or(Malformed)
}
