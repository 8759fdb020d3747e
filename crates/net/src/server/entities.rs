//! The side of the server that a game's rules use.

use surefoot_wire::Value;

use super::Server;
use super::peer::Peer;
use super::world::Live;
use crate::error::check_room;
use crate::limits::MAX_OWNED;
use crate::rows::ZEROS;
use crate::{ClientId, Entity, Error, Kind};

impl<I: Value> Server<I> {
    /// Adds an entity. Its `owner` drives it with inputs, gets its exact state, and can own up to 64.
    pub fn spawn<T: Value>(&mut self, kind: Kind<T>, owner: Option<ClientId>, state: &T) -> Result<Entity, Error> {
        let rules = &self.protocol.rules;
        let kind = rules.index_of(kind).ok_or(Error::UnknownKind)?;
        let mut owned = None;
        if let Some(owner) = owner {
            let player = self.peers.get_mut(&owner).and_then(Peer::player_mut).ok_or(Error::UnknownClient(owner))?;
            check_room("entities for one owner", player.owned.len(), MAX_OWNED)?;
            owned = Some(&mut player.owned);
        }
        let (entity, live) = self.world.spawn(rules, kind, owner, self.next_frame)?;
        state.to_words(&mut live.words);
        if let Some(owned) = owned {
            owned.push(entity);
        }
        Ok(entity)
    }

    /// Removes an entity, and returns whether it existed.
    pub fn despawn(&mut self, entity: Entity) -> bool {
        let Some(identity) = self.world.despawn(entity, self.next_frame) else { return false };
        if let Some(player) = identity.owner.and_then(|owner| self.peers.get_mut(&owner)?.player_mut()) {
            player.owned.retain(|&owned| owned != entity);
        }
        true
    }

    /// The state of an entity, if it exists and is of `kind`.
    pub fn get<T: Value>(&self, kind: Kind<T>, entity: Entity) -> Option<T> {
        let kind = self.protocol.rules.index_of(kind)?;
        self.world.get(entity).filter(|live| live.identity.kind == kind).map(|live| T::from_words(&live.words))
    }

    /// Every entity of `kind`, with its state.
    pub fn entities<T: Value>(&self, kind: Kind<T>) -> impl Iterator<Item = (Entity, T)> {
        let kind = self.protocol.rules.index_of(kind);
        let of_kind = self.world.iter().filter(move |(_, live)| Some(live.identity.kind) == kind);
        of_kind.map(|(entity, live)| (entity, T::from_words(&live.words)))
    }

    /// The client that owns an entity.
    pub fn owner(&self, entity: Entity) -> Option<ClientId> {
        self.world.get(entity)?.identity.owner
    }

    /// The entities that a client owns, oldest first.
    pub fn owned_by(&self, client: ClientId) -> &[Entity] {
        self.peers.get(&client).and_then(Peer::player).map_or(&[], |player| &player.owned)
    }

    /// Changes an entity outside its step. The owner's correction, if any, has [`Cause::Interference`].
    ///
    /// [`Cause::Interference`]: crate::Cause::Interference
    pub fn set<T: Value>(&mut self, kind: Kind<T>, entity: Entity, state: &T) -> Result<(), Error> {
        self.overwrite(kind, entity, state).map(drop)
    }

    /// Like [`set`](Self::set), but others see a jump and not a glide. Use it for a respawn.
    pub fn teleport<T: Value>(&mut self, kind: Kind<T>, entity: Entity, state: &T) -> Result<(), Error> {
        let frame = self.next_frame;
        self.overwrite(kind, entity, state).map(|live| live.teleported = frame)
    }

    /// Records that something which the owner cannot predict, such as another player, may have touched the entity in
    /// this tick. A correction that follows has [`Cause::Interference`](crate::Cause::Interference).
    pub fn note_interference(&mut self, entity: Entity) {
        if let Some(live) = self.world.get_mut(entity) {
            live.interfered = self.next_frame;
        }
    }

    fn overwrite<T: Value>(&mut self, kind: Kind<T>, entity: Entity, state: &T) -> Result<&mut Live, Error> {
        let kind = self.protocol.rules.index_of(kind).ok_or(Error::UnknownKind)?;
        let live = self.world.get_mut(entity).filter(|live| live.identity.kind == kind);
        let live = live.ok_or(Error::UnknownEntity(entity))?;
        let words = &mut { ZEROS }[..live.words.len()];
        state.to_words(words);
        // Writing back what was there is no evidence, and must not excuse a mismatch.
        if live.words != words {
            live.words.copy_from_slice(words);
            (live.dirty, live.interfered) = (true, self.next_frame);
        }
        Ok(live)
    }
}
