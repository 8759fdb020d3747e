//! The side of the server that a game's rules use.

use surefoot_wire::Value;

use super::Server;
use crate::error::check_room;
use crate::limits::MAX_OWNED;
use crate::rows::ZEROS;
use crate::{ClientId, Entity, Error, Kind};

impl<I: Value> Server<I> {
    /// Adds an entity. Its `owner` drives it with inputs, gets its exact state, and can own up to 64.
    pub fn spawn<T: Value>(&mut self, kind: Kind<T>, owner: Option<ClientId>, state: &T) -> Result<Entity, Error> {
        let kind = self.protocol.rules.index_of(kind).ok_or(Error::UnknownKind)?;
        self.check_owner(owner)?;
        let live = self.world.spawn(&self.protocol.rules, kind, owner)?;
        state.to_words(&mut live.words);
        let entity = live.entity;
        self.hand_over(entity, None, owner);
        self.note(|recorder, server| recorder.spawn(server.world.get(entity)));
        Ok(entity)
    }

    /// Removes an entity, and returns whether it existed.
    pub fn despawn(&mut self, entity: Entity) -> bool {
        let Some(live) = self.world.despawn(entity) else { return false };
        self.hand_over(entity, live.owner, None);
        self.note(|recorder, _| recorder.despawn(entity));
        true
    }

    /// Gives an entity to another client, or to none. The new owner predicts it from its next snapshot.
    pub fn set_owner(&mut self, entity: Entity, owner: Option<ClientId>) -> Result<(), Error> {
        let (before, frame) =
            (self.world.get(entity).ok_or(Error::UnknownEntity(entity))?.owner, self.world.next_frame());
        if before == owner {
            return Ok(());
        }
        self.check_owner(owner)?;
        self.hand_over(entity, before, owner);
        self.note(|recorder, _| recorder.set_owner(entity, owner));
        if let Some(live) = self.world.get_mut(entity) {
            live.give_to(owner, frame);
            // A client can get an entity back before it has heard of losing it.
            live.interfered = frame;
        }
        Ok(())
    }

    /// The state of an entity, if it exists and is of `kind`.
    pub fn get<T: Value>(&self, kind: Kind<T>, entity: Entity) -> Option<T> {
        self.world.state(&self.protocol.rules, kind, entity)
    }

    /// Every entity of `kind`, with its state.
    pub fn entities<T: Value>(&self, kind: Kind<T>) -> impl Iterator<Item = (Entity, T)> {
        let kind = self.protocol.rules.index_of(kind);
        self.world
            .iter()
            .filter(move |live| Some(live.kind) == kind)
            .map(|live| (live.entity, T::from_words(&live.words)))
    }

    /// The name of an entity's kind.
    pub fn kind_name(&self, entity: Entity) -> Option<&str> {
        Some(&self.protocol.rules.kind_names[self.world.get(entity)?.kind])
    }

    /// The client that owns an entity.
    pub fn owner(&self, entity: Entity) -> Option<ClientId> {
        self.world.get(entity)?.owner
    }

    /// The entities that a client owns, in the order in which it got them.
    pub fn owned_by(&self, client: ClientId) -> &[Entity] {
        let estate = || self.estates.iter().find(|(owner, _)| *owner == client).map(|(_, owned)| owned);
        self.player(client).ok().map(|player| &player.owned).or_else(estate).map_or(&[], Vec::as_slice)
    }

    /// Changes an entity outside its step. The owner's correction, if any, has [`Cause::Interference`].
    ///
    /// [`Cause::Interference`]: crate::Cause::Interference
    pub fn set<T: Value>(&mut self, kind: Kind<T>, entity: Entity, state: &T) -> Result<(), Error> {
        let Some(kind) = self.protocol.rules.index_of(kind) else { return Err(Error::UnknownKind) };
        let frame = self.world.next_frame();
        let Some(live) = self.world.get_mut(entity).filter(|live| live.kind == kind) else {
            return Err(Error::UnknownEntity(entity));
        };
        self.tape.recorder.iter_mut().for_each(|recorder| recorder.set(live, state));
        live.dirty = true;
        if live.owner.is_none() {
            state.to_words(&mut live.words);
            return Ok(());
        }
        let (before, after) = (&mut { ZEROS }[..live.words.len()], &mut { ZEROS }[..live.words.len()]);
        before.copy_from_slice(&live.words);
        state.to_words(&mut live.words);
        after.copy_from_slice(&live.words);
        [&mut *before, after].into_iter().for_each(|words| self.protocol.rules.codecs[kind].hide_from_owner(words));
        // What the owner does not get, or had already, is no evidence and must not excuse a mismatch.
        live.interfered = if before == after { live.interfered } else { frame };
        Ok(())
    }

    /// A [`get`](Self::get), a change and a [`set`](Self::set) in one. Returns what `change` does.
    pub fn update<T: Value, R>(
        &mut self,
        kind: Kind<T>,
        entity: Entity,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R, Error> {
        let mut state = self.get(kind, entity).ok_or(Error::UnknownEntity(entity))?;
        let outcome = change(&mut state);
        self.set(kind, entity, &state).map(|()| outcome)
    }

    /// Like [`set`](Self::set), but everyone sees a jump and not a glide. Use it for a respawn.
    pub fn teleport<T: Value>(&mut self, kind: Kind<T>, entity: Entity, state: &T) -> Result<(), Error> {
        self.set(kind, entity, state).map(|()| self.world.note_teleport(entity))
    }

    /// Records that something which the owner cannot predict, such as another player, may have touched the entity in
    /// this tick. A correction that follows has [`Cause::Interference`](crate::Cause::Interference).
    pub fn note_interference(&mut self, entity: Entity) {
        let frame = self.world.next_frame();
        if let Some(live) = self.world.get_mut(entity) {
            live.interfered = frame;
        }
    }

    fn check_owner(&self, owner: Option<ClientId>) -> Result<(), Error> {
        owner.map_or(Ok(()), |owner| check_room("entities for one owner", self.player(owner)?.owned.len(), MAX_OWNED))
    }

    pub(super) fn hand_over(&mut self, entity: Entity, from: Option<ClientId>, to: Option<ClientId>) {
        if let Some(player) = from.and_then(|from| self.player_mut(from).ok()) {
            player.owned.retain(|&owned| owned != entity);
        }
        self.estates.iter_mut().for_each(|(_, owned)| owned.retain(|&owned| owned != entity));
        if let Some(player) = to.and_then(|to| self.player_mut(to).ok()) {
            player.owned.push(entity);
        }
    }
}
