//! The side of the client that a game's drawing uses.

use std::time::Duration;

use glam::Vec3;
use surefoot_wire::Value;

use super::Client;
use super::own::Own;
use super::session::Session;
use crate::rows::ZEROS;
use crate::timeline::show;
use crate::{ClientId, Entity, Kind, Seen};

impl<I: Value> Client<I> {
    /// Every entity of `kind`, with its state as [`view`](Self::view) gives it.
    pub fn entities<T: Value>(&self, kind: Kind<T>) -> impl Iterator<Item = (Entity, T)> {
        let all = self.session.iter().flat_map(|Session { replicas, owned, .. }| {
            let unsent = owned.list.iter().map(|own| own.entity).filter(|&entity| replicas.get(entity).is_none());
            replicas.iter().map(|replica| replica.entity).chain(unsent)
        });
        all.filter_map(move |entity| Some((entity, self.view(kind, entity)?)))
    }

    /// The entities that this client owns, in the order in which it got them.
    pub fn owned(&self) -> impl Iterator<Item = Entity> {
        self.session.iter().flat_map(|session| &session.owned.list).filter(|own| own.is_shown).map(|own| own.entity)
    }

    /// The name of an entity's kind, which says what to draw for one that has spawned.
    pub fn kind_name(&self, entity: Entity) -> Option<&str> {
        let Session { replicas, owned, .. } = self.session.as_ref()?;
        let others = || replicas.get(entity).filter(|replica| replica.is_shown).map(|replica| replica.identity.kind);
        Some(&self.protocol.rules.kind_names[owned.get(entity).map(|own| own.kind).or_else(others)?])
    }

    /// The client that owns an entity.
    pub fn owner(&self, entity: Entity) -> Option<ClientId> {
        let Session { replicas, owned, .. } = self.session.as_ref()?;
        let others = || replicas.get(entity).filter(|replica| replica.is_shown)?.identity.owner;
        owned.get(entity).map(|_| replicas.me).or_else(others)
    }

    /// The state to draw in this frame, if the entity is there and is of `kind`.
    ///
    /// An entity of this client's lies between its last two predicted ticks, with any correction fading out. Any other
    /// lies between two snapshots, at [`view_tick`](Self::view_tick), with zeros in its owner-only fields.
    pub fn view<T: Value>(&self, kind: Kind<T>, entity: Entity) -> Option<T> {
        let (session, rules) = (self.session.as_ref()?, &self.protocol.rules);
        let (index, moment) = (rules.index_of(kind)?, session.clock.moment());
        let (codec, replica) = (&rules.codecs[index], session.replicas.get(entity));
        if replica.is_some_and(|replica| replica.identity.kind != index) {
            return None;
        }
        let words = &mut { ZEROS }[..codec.exact().columns()];
        if let Some(replica) = replica.filter(|replica| replica.is_shown && !replica.is_mine) {
            replica.view(rules, moment, words);
        } else {
            let own = self.own(kind, entity).filter(|own| own.is_stepped);
            let Some(own) = own else { return self.predicted(kind, entity) };
            own.prediction.interpolate(codec, self.tick_fraction(), words);
            own.fade.apply(&rules.settings, codec, moment.now, words);
        }
        Some(T::from_words(words))
    }

    /// How fast the first interpolated `position` of [`view`](Self::view) moves, in its units a second. In 2D, z is 0.
    ///
    /// Animate others by it, since a character's own `velocity` is sent only to its owner. A teleport does not count.
    /// An entity that this client owns has none unless the client steps it.
    pub fn view_velocity<T: Value>(&self, kind: Kind<T>, entity: Entity) -> Option<Vec3> {
        let (session, rules) = (self.session.as_ref()?, &self.protocol.rules);
        let index = rules.index_of(kind)?;
        let (codec, rate) = (&rules.codecs[index], rules.settings.tick_rate as f32);
        let words = &mut { ZEROS }[..codec.exact().columns()];
        let Some(replica) = session.replicas.get(entity).filter(|replica| replica.is_shown && !replica.is_mine) else {
            let own = self.own(kind, entity).filter(|own| own.is_stepped)?;
            let [from, to] = [0.0, 1.0].map(|fraction| {
                own.prediction.interpolate(codec, fraction, words);
                codec.moving_position(words)
            });
            return Some((to? - from?) * rate);
        };
        (replica.identity.kind == index).then_some(())?;
        let [before, now, after] = [-0.5, 0.0, 0.5].map(|ticks| {
            show(codec, &rules.settings, self.view_tick() + ticks, replica.samples.iter(), words);
            codec.moving_position(words)
        });
        // A teleport can lie on only one side.
        let sides = [now? - before?, after? - now?];
        Some(sides[usize::from(sides[1].length_squared() < sides[0].length_squared())] * 2.0 * rate)
    }

    /// The exact state of one of this client's entities after the newest tick.
    pub fn predicted<T: Value>(&self, kind: Kind<T>, entity: Entity) -> Option<T> {
        let own = self.own(kind, entity)?;
        let replica = self.session.as_ref()?.replicas.get(own.entity);
        let replica = replica.filter(|replica| !own.is_stepped && replica.is_mine && replica.identity.kind == own.kind);
        Some(T::from_words(replica.map_or(own.prediction.latest(), |replica| replica.samples.newest_row())))
    }

    /// The moment at which others are shown, in ticks. It never runs backwards.
    pub fn view_tick(&self) -> f64 {
        self.session.as_ref().map_or(0.0, |session| session.clock.moment().view)
    }

    /// How far [`view_tick`](Self::view_tick) trails the snapshots that are arriving, after the handshake.
    pub fn interpolation_delay(&self) -> Option<Duration> {
        Some(Duration::try_from_secs_f64(self.session.as_ref()?.clock.view_delay_seconds()).unwrap_or_default())
    }

    /// What [`view`](Self::view) now shows of others, for an input that shoots at them. Take it when you draw, and send the
    /// one of the frame that the player reacted to.
    pub fn seen(&self) -> Seen {
        let seen = |session: &Session| Seen::new(self.settings(), self.view_tick(), session.frames);
        self.session.as_ref().map(seen).unwrap_or_default()
    }

    /// How far this frame is from the newest tick to the next, from 0 to 1.
    pub fn tick_fraction(&self) -> f32 {
        self.session.as_ref().map_or(0.0, |session| (session.clock.input - self.tick().0 as f64).clamp(0.0, 1.0) as f32)
    }

    fn own<T>(&self, kind: Kind<T>, entity: Entity) -> Option<&Own> {
        self.session.as_ref()?.owned.get(entity).filter(|own| Some(own.kind) == self.protocol.rules.index_of(kind))
    }
}
