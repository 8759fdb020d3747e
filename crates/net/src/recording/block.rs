//! The frames that a file is made of, and the second of a match that most of them hold.

use std::io::{self, Read};

use xxhash_rust::xxh3::xxh3_64;

use super::{Malformed, RecordingError, read_array, read_part, require, write_part};
use crate::Tick;

const MAGIC: &[u8; 12] = b"SurefootRec\n";
const VERSION: u32 = 1;
pub(super) const PREAMBLE_BYTES: u64 = 16;
/// Of one frame.
pub(crate) const MAX_BLOCK_BYTES: usize = 64 << 20;
/// A length, its complement, and a checksum. The complement tells a damaged length from a file that was cut off.
pub(super) const FRAME_HEAD_BYTES: usize = 16;

/// Up to a second of a match. Its three parts are streams that run on from the last block with a full state.
#[derive(Debug, Default)]
pub(crate) struct Block {
    /// The tick before its first.
    pub(crate) start: Tick,
    pub(crate) ticks: u8,
    pub(crate) has_full_state: bool,
    pub(crate) messages: Vec<u8>,
    pub(crate) track: Vec<u8>,
    pub(crate) steps: Vec<u8>,
}

/// What comes next in a file.
pub(super) enum Framed {
    Whole(Vec<u8>),
    CutOff,
    Damaged,
}

pub(crate) fn preamble() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

pub(super) fn check_preamble(file: &mut dyn Read) -> Result<(), RecordingError> {
    let bytes = read_up_to(PREAMBLE_BYTES as usize, file)?;
    let mut rest = bytes.strip_prefix(MAGIC).ok_or(RecordingError::NotARecording)?;
    match read_array(&mut rest).map(u32::from_le_bytes) {
        Ok(VERSION) => Ok(()),
        Ok(0) | Err(Malformed) => Err(RecordingError::Header),
        Ok(later) => Err(RecordingError::Version(later)),
    }
}

/// Appends a frame. An empty one ends the file.
pub(crate) fn frame(contents: &[u8], bytes: &mut Vec<u8>) {
    let length = contents.len() as u32;
    bytes.extend([length, !length].map(u32::to_le_bytes).as_flattened());
    bytes.extend(xxh3_64(contents).to_le_bytes());
    bytes.extend(contents);
}

pub(super) fn read_frame(file: &mut dyn Read) -> io::Result<Framed> {
    let Ok(head) = <[u8; FRAME_HEAD_BYTES]>::try_from(read_up_to(FRAME_HEAD_BYTES, file)?) else {
        return Ok(Framed::CutOff);
    };
    let head = u128::from_le_bytes(head);
    let (length, complement, checksum) = (head as u32, (head >> 32) as u32, (head >> 64) as u64);
    // After a loss of power, a file can end in zeros that were never written.
    if head == 0 {
        return Ok(Framed::CutOff);
    } else if length != !complement || length as usize > MAX_BLOCK_BYTES {
        return Ok(Framed::Damaged);
    }
    Ok(match read_up_to(length as usize, file)? {
        contents if contents.len() < length as usize => Framed::CutOff,
        contents if xxh3_64(&contents) != checksum => Framed::Damaged,
        contents => Framed::Whole(contents),
    })
}

fn read_up_to(length: usize, file: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(length as u64).read_to_end(&mut bytes).map(|_| bytes)
}

impl Block {
    pub(crate) fn end(&self) -> Tick {
        Tick(self.start.0 + u64::from(self.ticks))
    }

    /// At least the length of [`to_bytes`](Self::to_bytes).
    pub(crate) fn size(&self) -> usize {
        32 + self.messages.len() + self.track.len() + self.steps.len()
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&self.start.0.to_le_bytes()[..], &[self.ticks, self.has_full_state.into()]].concat();
        [&self.messages, &self.track, &self.steps].into_iter().for_each(|part| write_part(part, &mut bytes));
        bytes
    }

    pub(super) fn from_bytes(mut bytes: &[u8]) -> Result<Self, Malformed> {
        let (start, [ticks, flags]) = (u64::from_le_bytes(read_array(&mut bytes)?), read_array(&mut bytes)?);
        require(start <= 2 * crate::limits::MAX_FIRST_TICK && ticks > 0 && flags <= 1)?;
        let [messages, track, steps] = [(); 3].map(|()| read_part(&mut bytes).map(<[u8]>::to_vec));
        let (messages, track, steps) = (messages?, track?, steps?);
        Ok(Self { start: Tick(start), ticks, has_full_state: flags == 1, messages, track, steps })
    }
}
