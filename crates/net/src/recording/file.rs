use std::fmt;
use std::io::{Read, Seek, SeekFrom};

use super::block::{FRAME_HEAD_BYTES, Framed, PREAMBLE_BYTES, check_preamble, read_frame};
use super::{Block, Header, RecordingError};
use crate::Tick;

/// Seven weeks of them.
const MAX_BLOCKS: usize = 1 << 22;
/// In a row, without a full state. It bounds what a seek has to read.
const MAX_RUN: usize = 60;

trait Source: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> Source for T {}

/// A match that [`Server::start_recording`](crate::Server::start_recording) wrote. [`Playback`](crate::Playback) shows
/// it, and [`Replay`](crate::Replay) simulates it again.
pub struct Recording {
    file: Box<dyn Source>,
    pub(crate) header: Header,
    blocks: Vec<Listed>,
    end: Tick,
    ending: Ending,
}

#[derive(Clone, Copy)]
struct Listed {
    offset: u64,
    start: Tick,
    has_full_state: bool,
}

/// How a [`Recording`] ends. Every whole second before that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The server finished it.
    Finished,
    /// It stops short, as after a crash, on a full disk, or while it is still being written.
    CutOff,
    /// What follows was changed after it had been written.
    Damaged,
}

impl Recording {
    /// Reads through a file once, to check it and to note where its seconds are. It keeps none of them in memory.
    pub fn open(mut file: impl Read + Seek + Send + Sync + 'static) -> Result<Self, RecordingError> {
        file.rewind()?;
        check_preamble(&mut file)?;
        let Framed::Whole(bytes) = read_frame(&mut file)? else { return Err(RecordingError::Header) };
        let header = Header::from_bytes(&bytes).map_err(|_| RecordingError::Header)?;
        let mut recording =
            Self { file: Box::new(file), header, blocks: Vec::new(), end: Tick(0), ending: Ending::CutOff };
        recording.ending = recording.list_blocks(PREAMBLE_BYTES + (FRAME_HEAD_BYTES + bytes.len()) as u64)?;
        Ok(recording)
    }

    /// What the game gave to [`start_recording`](crate::Server::start_recording).
    pub fn about(&self) -> &[u8] {
        &self.header.about
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        self.header.tick_rate
    }

    /// The tick of the first full state, after which the recorded ticks follow. With none, it is the same as the end.
    pub fn start(&self) -> Tick {
        self.blocks.first().map_or(self.end, |first| first.start)
    }

    /// The last tick that can be read.
    pub fn end(&self) -> Tick {
        self.end
    }

    /// Why nothing follows that.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// The number of the last block that has a full state, at or before `tick`.
    pub(crate) fn full_state_before(&self, tick: Tick) -> usize {
        let earlier = &self.blocks[..self.blocks.partition_point(|block| block.start <= tick)];
        earlier.iter().rposition(|block| block.has_full_state).unwrap_or(0)
    }

    pub(crate) fn block(&mut self, number: usize) -> Result<Option<Block>, RecordingError> {
        let Some(&Listed { offset, start, .. }) = self.blocks.get(number) else { return Ok(None) };
        self.file.seek(SeekFrom::Start(offset))?;
        let Framed::Whole(bytes) = read_frame(&mut self.file)? else { return Err(RecordingError::Damaged(start)) };
        let block = Block::from_bytes(&bytes).ok().filter(|block| block.start == start);
        block.map(Some).ok_or(RecordingError::Damaged(start))
    }

    fn list_blocks(&mut self, mut offset: u64) -> Result<Ending, RecordingError> {
        let mut run = 0;
        while self.blocks.len() < MAX_BLOCKS {
            let bytes = match read_frame(&mut self.file)? {
                Framed::Whole(bytes) if bytes.is_empty() => return Ok(Ending::Finished),
                Framed::Whole(bytes) => bytes,
                Framed::CutOff => break,
                Framed::Damaged => return Ok(Ending::Damaged),
            };
            let follows = |block: &Block| match self.blocks.last() {
                Some(_) => block.start == self.end && (block.has_full_state || run < MAX_RUN),
                None => block.has_full_state,
            };
            let Some(block) = Block::from_bytes(&bytes).ok().filter(follows) else { return Ok(Ending::Damaged) };
            self.blocks.push(Listed { offset, start: block.start, has_full_state: block.has_full_state });
            (self.end, run) = (block.end(), if block.has_full_state { 1 } else { run + 1 });
            offset += (FRAME_HEAD_BYTES + bytes.len()) as u64;
        }
        Ok(Ending::CutOff)
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Recording");
        fields.field("start", &self.start()).field("end", &self.end).field("ending", &self.ending);
        fields.finish_non_exhaustive()
    }
}
