//! Writes a server's ticks into a recording, and runs them again from one.
//!
//! Steps are simulated again from their inputs. All that the game does between them is recorded as it happened, so a replay
//! needs none of the game's own memory and can start at any full state.

mod full_state;
mod hashes;
mod recorder;
mod reel;
mod replay;

use surefoot_wire::Value;

pub(super) use self::recorder::Recorder;
use self::reel::Reel;
pub use self::replay::Replay;
use super::Server;
use crate::error::check_room;
use crate::recording::{Header, MAX_BLOCK_BYTES};
use crate::{Channel, Direction, Error, Tick};

/// The first byte of an entry in a block's steps. One below all of these is the index of a kind that was stepped.
mod entry {
    pub(super) const FULL_STATE: u8 = 64;
    pub(super) const OPEN_TICK: u8 = 65;
    pub(super) const END_TICK: u8 = 66;
    pub(super) const JOIN: u8 = 67;
    pub(super) const LEAVE: u8 = 68;
    pub(super) const SPAWN: u8 = 69;
    pub(super) const DESPAWN: u8 = 70;
    pub(super) const SET: u8 = 71;
    pub(super) const SET_OWNER: u8 = 72;
    /// What became of a step's spawn.
    pub(super) const BIRTH: u8 = 73;
}

#[derive(Debug, Default)]
pub(super) struct Tape {
    pub(super) recorder: Option<Box<Recorder>>,
    /// Only the server of a [`Replay`] has one.
    pub(super) reel: Option<Box<Reel>>,
    /// What a recorder that has ended left behind.
    rest: Vec<u8>,
}

impl<I: Value> Server<I> {
    /// Starts to record the match: every input, a hash of every tick, a full state every 5 seconds, and what it takes to
    /// watch it. `about` is for the game to say what it was played on, in up to 32 MiB.
    ///
    /// The file is all that [`poll_recording`](Self::poll_recording) gives from now on.
    pub fn start_recording(&mut self, about: &[u8]) -> Result<(), Error> {
        let is_busy = self.tape.recorder.is_some() || !self.tape.rest.is_empty();
        check_room("recording that is not finished and polled", is_busy.into(), 1)?;
        check_room("bytes about a recording", about.len().saturating_sub(1), MAX_BLOCK_BYTES / 2)?;
        let mut recorder = Box::new(Recorder::new(&self.protocol.rules, &Header::new(&self.protocol.rules, about)));
        if self.stepped_kinds.is_none() {
            recorder.begin_block(self);
        }
        self.tape.recorder = Some(recorder);
        Ok(())
    }

    /// The next bytes of the recording, which come once a second. Append them to its file as they come: it can then be
    /// read up to its last whole second, whenever it is cut off.
    ///
    /// The recording stops if more than 64 MiB would wait here.
    pub fn poll_recording(&mut self) -> Option<Vec<u8>> {
        let bytes = self.tape.recorder.as_mut().map_or(&mut self.tape.rest, |recorder| &mut recorder.output);
        Some(std::mem::take(bytes)).filter(|bytes| !bytes.is_empty())
    }

    /// Ends the recording after the last tick that has ended. Poll once more for its last bytes.
    pub fn finish_recording(&mut self) {
        if let Some(recorder) = self.tape.recorder.take() {
            self.tape.rest = recorder.finish(&self.world);
        }
    }

    /// The tick of the recording's newest full state, or `None` if there is none or it has stopped.
    ///
    /// A viewer can start at any full state. So when this changes, [`record`](Self::record) again whatever a client that
    /// joined now would be sent, by the end of the next tick.
    pub fn last_full_state(&self) -> Option<Tick> {
        self.tape.recorder.as_ref()?.last_full_state
    }

    /// Puts a message into the recording, if there is one, and sends it to nobody. A [`broadcast`](Self::broadcast) is
    /// recorded by itself. Between two ticks, either counts as the later one's.
    pub fn record<M>(&mut self, channel: Channel<M>, message: &M) -> Result<(), Error> {
        if let Some(recorder) = &mut self.tape.recorder {
            let (index, bytes) = channel.encode(&self.protocol.rules, Direction::ToClient, message)?;
            recorder.message(Tick(self.tick.0 + u64::from(self.stepped_kinds.is_none())), index, &bytes);
        }
        Ok(())
    }

    /// Lends the recorder, if there is one, a view of the rest of the server.
    #[inline]
    pub(super) fn note(&mut self, write: impl FnOnce(&mut Recorder, &Self)) {
        if let Some(mut recorder) = self.tape.recorder.take() {
            write(&mut recorder, self);
            if recorder.is_overfull() {
                self.tape.rest = recorder.output;
            } else {
                self.tape.recorder = Some(recorder);
            }
        }
    }
}
