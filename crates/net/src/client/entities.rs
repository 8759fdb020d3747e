//! The side of the client that a game's drawing uses.

use surefoot_wire::Value;

use super::Client;
use super::prediction::Prediction;
use super::replicas::Replica;
use crate::rows::ZEROS;
use crate::{ClientId, Entity, Kind};

impl<I: Value> Client<I> {
    /// Every entity of `kind`, with its state as [`view`](Self::view) gives it.
    pub fn entities<T: Value>(&self, kind: Kind<T>) -> impl Iterator<Item = (Entity, T)> {
        self.shown().filter_map(move |replica| Some((replica.entity, self.view(kind, replica.entity)?)))
    }

    /// The entities that this client owns.
    pub fn owned(&self) -> impl Iterator<Item = Entity> {
        self.shown().filter(|replica| replica.is_mine).map(|replica| replica.entity)
    }

    /// The client that owns an entity.
    pub fn owner(&self, entity: Entity) -> Option<ClientId> {
        self.session.as_ref()?.replicas.get(entity)?.identity.owner
    }

    /// The state to draw in this frame, if the entity is there and is of `kind`.
    ///
    /// An entity of this client's lies between its last two predicted ticks. Any other lies between two snapshots, at
    /// [`view_tick`](Self::view_tick), with zeros in its owner-only fields.
    pub fn view<T: Value>(&self, kind: Kind<T>, entity: Entity) -> Option<T> {
        let (session, replica) = (self.session.as_ref()?, self.replica(kind, entity)?);
        let codec = &self.protocol.rules.codecs[kind.index];
        let words = &mut { ZEROS }[..codec.exact().columns()];
        match &replica.prediction {
            Some(prediction) => prediction.interpolate(codec, self.tick_fraction(), words),
            None if replica.is_mine => words.copy_from_slice(replica.samples.newest_row()),
            None => replica.samples.interpolate(codec, session.view_frame(self.settings()), words),
        }
        Some(T::from_words(words))
    }

    /// The exact state of one of this client's entities after the newest tick.
    pub fn predicted<T: Value>(&self, kind: Kind<T>, entity: Entity) -> Option<T> {
        let replica = self.replica(kind, entity).filter(|replica| replica.is_mine)?;
        Some(T::from_words(replica.prediction.as_ref().map_or(replica.samples.newest_row(), Prediction::latest)))
    }

    /// The moment at which others are shown, in ticks. It never runs backwards.
    pub fn view_tick(&self) -> f64 {
        self.session.as_ref().map_or(0.0, |session| session.clock.view)
    }

    /// How far this frame is from the newest tick to the next, from 0 to 1.
    pub fn tick_fraction(&self) -> f32 {
        self.session.as_ref().map_or(0.0, |session| (session.clock.input - self.tick().0 as f64).clamp(0.0, 1.0) as f32)
    }

    fn shown(&self) -> impl Iterator<Item = &Replica> {
        self.session.iter().flat_map(|session| session.replicas.shown())
    }

    fn replica<T>(&self, kind: Kind<T>, entity: Entity) -> Option<&Replica> {
        let kind = self.protocol.rules.index_of(kind)?;
        self.session.as_ref()?.replicas.get(entity).filter(|replica| replica.identity.kind == kind)
    }
}
