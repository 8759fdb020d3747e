//! Does to a replay's server what was recorded between its steps.

use surefoot_wire::{BitReader, Value};

use super::entry;
use super::full_state::read_live;
use crate::limits::MAX_OWNED;
use crate::recording::{Coding, Malformed, read_entity, read_number, read_owner, read_part, require};
use crate::server::Server;
use crate::{ClientId, Entity};

/// The entries of one block.
#[derive(Debug, Default)]
pub(in crate::server) struct Reel {
    bytes: Vec<u8>,
    read: usize,
    /// A step has no way to return an error.
    pub(super) is_malformed: bool,
}

impl Reel {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }

    /// The first byte of the next entry.
    pub(super) fn peek(&self) -> Option<u8> {
        read_part(&mut &self.bytes[self.read..]).ok()?.first().copied()
    }

    /// The next entry, if it is of this kind.
    pub(in crate::server) fn take(&mut self, kind: u8) -> Option<BitReader<'_>> {
        let mut rest = &self.bytes[self.read..];
        let contents = read_part(&mut rest).ok()?.strip_prefix(&[kind])?;
        self.read = self.bytes.len() - rest.len();
        Some(BitReader::new(contents))
    }

    /// The id that the server gave to the spawn that a step has just asked for, unless it made none.
    pub(in crate::server) fn take_birth(&mut self) -> Option<Entity> {
        read_entity(&mut self.take(entry::BIRTH)?).ok()
    }
}

impl<I: Value> Server<I> {
    /// Goes on up to the next step, or to either end of a tick.
    pub(in crate::server) fn play_reel(&mut self) {
        let Some(mut reel) = self.tape.reel.take() else { return };
        while let Some(kind) = reel.peek().filter(|kind| *kind >= entry::JOIN && !reel.is_malformed) {
            reel.is_malformed = reel.take(kind).is_none_or(|mut input| self.apply(kind, &mut input).is_err());
        }
        self.tape.reel = Some(reel);
    }

    /// Once a replay has diverged, an entry may be about an entity that it lacks. That is passed over.
    fn apply(&mut self, kind: u8, input: &mut BitReader<'_>) -> Result<(), Malformed> {
        match kind {
            entry::JOIN => self.read_player(input)?,
            entry::LEAVE => drop(self.peers.remove(ClientId(read_number(input)?))),
            entry::SPAWN => {
                let live = read_live(&self.protocol.rules, &mut self.world, input)?;
                let (entity, owner) = (live.entity, live.owner);
                require(owner.is_none_or(|owner| self.owned_by(owner).len() < 2 * MAX_OWNED))?;
                self.hand_over(entity, None, owner);
            }
            entry::DESPAWN => _ = self.despawn(read_entity(input)?),
            entry::SET => {
                let (live, coding) = (self.world.get_mut(read_entity(input)?), Coding::of_set(input.read_bool()?));
                live.map_or(Ok(()), |live| coding.read(&mut live.words, input))?;
            }
            entry::SET_OWNER => _ = self.set_owner(read_entity(input)?, read_owner(input)?),
            entry::BIRTH => {}
            _ => return Err(Malformed),
        }
        Ok(())
    }
}
