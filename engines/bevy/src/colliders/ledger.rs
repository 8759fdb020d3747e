//! Which solid each entity is.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::math::Affine3A;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use surefoot::collide::SolidId;
use surefoot::net::Tick;

use super::Dimension;
use super::dimension::Change;
use super::fades::Fades;
use super::placement::Placement;
use super::watch::Stale;
use crate::SurefootError;

/// Who has the scene.
pub(crate) enum Stage<D: Dimension> {
    Own(D::Scene),
    /// A server's, whose changes go to the clients.
    Served(D::Players),
    /// A client's, which only the server changes. It is drawn this far from the last tick but one to the last.
    Followed(D::Players, f32),
}

pub struct Ledger<D: Dimension> {
    pub(crate) stage: Stage<D>,
    /// The one that is being stepped, or else the last.
    pub(crate) tick: u64,
    pub(super) tick_rate: u32,
    /// The last tick in which a server changed a solid.
    pub(crate) changed_at: Option<u64>,
    pub(super) entries: EntityHashMap<Entry<D>>,
    /// It also has characters, and on a client the solids that came in mid-match.
    pub(crate) entities: HashMap<SolidId, Entity>,
    /// Still solids that the scene searches one by one, since its world does not have them where they are.
    pub(super) loose: EntityHashSet,
    pub(super) moving: EntityHashSet,
    pub(crate) fades: Fades,
    pub(super) stale: Stale,
    /// Those that have been reported, so that one which moves is not in every tick.
    pub(super) refused: EntityHashSet,
}

pub(super) struct Entry<D: Dimension> {
    pub(super) id: SolidId,
    pub(super) rank: u32,
    /// Where it was last added to a scene.
    pub(super) solid: D::Solid,
    /// Where its entity last was.
    pub(super) pose: D::Pose,
    pub(super) form: Form,
    pub(super) is_platform: bool,
    /// The entity that is drawn where the solid is, and its place relative to the solid.
    pub(super) mover: (Entity, Affine3A),
    /// The tick in which it came or last jumped.
    pub(super) since: u64,
}

/// What its shape was made with. A change of either takes a new solid.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Form {
    pub(super) inner: Placement,
    pub(super) stretch: Mat3,
}

pub(super) struct Move<D: Dimension> {
    pub(super) pose: D::Pose,
    pub(super) mover: (Entity, Affine3A),
    pub(super) is_jump: bool,
}

impl<D: Dimension> Entry<D> {
    pub(super) fn hash_at(&self, pose: D::Pose) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&postcard::to_allocvec(&D::posed(self.solid.clone(), pose)).unwrap_or_default())
    }

    /// Whether the other is this one, moved at most.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.form == other.form
            && (self.pose == other.pose || D::path(&self.solid).is_none())
            && self.hash_at(self.pose) == other.hash_at(self.pose)
    }
}

impl<D: Dimension> Default for Ledger<D> {
    fn default() -> Self {
        Self::new(60, default())
    }
}

impl<D: Dimension> Ledger<D> {
    pub(super) fn new(tick_rate: u32, stale: Stale) -> Self {
        Self {
            stage: Stage::Own(D::scene(Vec::new(), tick_rate).expect("the rate is in range")),
            tick: 0,
            tick_rate,
            changed_at: None,
            entries: default(),
            entities: default(),
            loose: default(),
            moving: default(),
            fades: default(),
            stale,
            refused: default(),
        }
    }

    /// Takes the scene back from a match, and makes it anew from the entities in the next tick.
    pub(crate) fn restart(&mut self) {
        *self = Self::new(self.tick_rate, Stale { is_all: true, ..std::mem::take(&mut self.stale) });
    }

    pub(crate) fn scene(&self) -> &D::Scene {
        match &self.stage {
            Stage::Own(scene) => scene,
            Stage::Served(players) | Stage::Followed(players, _) => D::scene_of(players),
        }
    }

    pub(crate) fn players(&self) -> Option<&D::Players> {
        match &self.stage {
            Stage::Own(_) => None,
            Stage::Served(players) | Stage::Followed(players, _) => Some(players),
        }
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.players().is_some() || (!self.stale.is_all && !self.stale.is_loading)
    }

    pub(crate) fn solid_of(&self, entity: Entity) -> Option<SolidId> {
        self.entries.get(&entity).map(|entry| entry.id)
    }

    /// Each solid that has an entity, with where its origin is drawn.
    #[cfg(feature = "gizmos")]
    pub(crate) fn drawn_solids(&self, time: &Time<Fixed>) -> impl Iterator<Item = (&D::Solid, Transform)> {
        self.entries.values().filter_map(|entry| Some((&entry.solid, self.drawn(entry.id, time)?)))
    }

    /// How far the picture is from the last tick but one to the last.
    pub(crate) fn fraction(&self, time: &Time<Fixed>) -> f32 {
        if let Stage::Followed(_, fraction) = self.stage { fraction } else { time.overstep_fraction() }
    }

    /// Where a solid is between its last two ticks, if it exists.
    pub(crate) fn drawn(&self, solid: SolidId, time: &Time<Fixed>) -> Option<Transform> {
        let at = |tick| D::pose_at(self.scene(), solid, tick).map(D::to_transform);
        let now = at(self.tick)?;
        let entry = self.entities.get(&solid).and_then(|entity| self.entries.get(entity));
        let has_jumped = entry.is_some_and(|entry| entry.since == self.tick);
        let before = at(self.tick.saturating_sub(1)).filter(|_| !has_jumped && self.is_ready()).unwrap_or(now);
        let fraction = self.fraction(time);
        let translation = now.translation + (before.translation - now.translation) * (1.0 - fraction);
        let rotation = before.rotation.slerp(now.rotation, fraction);
        Some(self.fades.apply(solid, Transform::from_translation(translation).with_rotation(rotation)))
    }

    /// Where the game's platforms are at the last tick, with those of `others` that exist.
    pub(crate) fn platform_poses(&self, others: impl Iterator<Item = SolidId>) -> Vec<(SolidId, Transform)> {
        let platforms = self.moving.iter().filter_map(|&entity| self.solid_of(entity)).chain(others);
        platforms.filter_map(|solid| Some((solid, self.pose(solid)?))).collect()
    }

    pub(crate) fn pose(&self, solid: SolidId) -> Option<Transform> {
        D::pose_at(self.scene(), solid, self.tick).map(D::to_transform)
    }

    /// The entities whose solids are not simply where the first world had them.
    pub(super) fn displaced(&self) -> impl Iterator<Item = Entity> {
        D::displaced(self.scene(), self.tick).into_iter().filter_map(|solid| self.entities.get(&solid).copied())
    }

    /// Forgets the entities whose solids the server has removed, and returns them.
    pub(crate) fn take_removed(&mut self) -> Vec<Entity> {
        let is_gone = |entity: &Entity| self.solid_of(*entity).is_some_and(|solid| self.pose(solid).is_none());
        let gone: Vec<_> = self.displaced().filter(is_gone).collect();
        gone.iter().for_each(|&entity| drop(self.forget(entity)));
        gone
    }

    pub(super) fn add(&mut self, entity: Entity, entry: Entry<D>) -> Result<(), SurefootError> {
        let id = D::next_id(self.scene());
        self.change(entity, Change::Add(entry.solid.clone()))?;
        self.record(entity, Entry { id, since: self.tick, ..entry });
        self.loosen(entity);
        Ok(())
    }

    pub(super) fn remove(&mut self, entity: Entity) -> Result<(), SurefootError> {
        self.forget(entity).map_or(Ok(()), |entry| self.change(entity, Change::Remove(entry.id)))
    }

    pub(super) fn shift(
        &mut self,
        entity: Entity,
        Move { pose, mover, is_jump }: Move<D>,
    ) -> Result<(), SurefootError> {
        let Some(entry) = self.entries.get_mut(&entity) else { return Ok(()) };
        let (id, before) = (entry.id, std::mem::replace(&mut entry.pose, pose));
        entry.mover = mover;
        let outcome = if is_jump {
            entry.since = self.tick;
            self.loosen(entity);
            self.change(entity, Change::Teleport(id, pose))
        } else if let Stage::Served(players) = &mut self.stage {
            // It coasts on the clients, so it must be looked at even if nothing moves it again.
            self.stale.moved.extend((pose != before).then_some(entity));
            D::steer(players, id, Tick(self.tick), [before, pose])
                .map(|is_sent| self.changed_at = self.changed_at.max(is_sent.then_some(self.tick)))
                .map_err(|error| SurefootError::of(entity, error))
        } else if pose == before {
            Ok(())
        } else {
            self.change(entity, Change::Move(id, pose, default()))
        };
        outcome.inspect_err(|_| _ = self.entries.entry(entity).and_modify(|entry| entry.pose = before))
    }

    pub(super) fn record(&mut self, entity: Entity, entry: Entry<D>) {
        if entry.is_platform || D::path(&entry.solid).is_some() {
            self.moving.insert(entity);
            self.loose.remove(&entity);
        } else {
            self.moving.remove(&entity);
        }
        self.entities.insert(entry.id, entity);
        self.entries.insert(entity, entry);
    }

    pub(super) fn forget(&mut self, entity: Entity) -> Option<Entry<D>> {
        let entry = self.entries.remove(&entity)?;
        self.entities.remove(&entry.id);
        self.loose.remove(&entity);
        self.moving.remove(&entity);
        Some(entry)
    }

    fn loosen(&mut self, entity: Entity) {
        if !self.moving.contains(&entity) {
            self.loose.insert(entity);
        }
    }

    fn change(&mut self, entity: Entity, change: Change<D>) -> Result<(), SurefootError> {
        match &mut self.stage {
            Stage::Own(scene) => D::change(scene, change, self.tick).map_err(|error| SurefootError::of(entity, error)),
            Stage::Served(players) => {
                self.changed_at = Some(self.tick);
                D::serve(players, change, Tick(self.tick)).map_err(|error| SurefootError::of(entity, error))
            }
            Stage::Followed(..) => Ok(()),
        }
    }
}
