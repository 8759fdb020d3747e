//! Compares stale entities with their solids.

use std::iter::successors;

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use surefoot::collide::SolidId;

use super::collider::Source;
use super::drawing::relative_to;
use super::ledger::{Entry, Form, Ledger, Move};
#[cfg(feature = "mesh")]
use super::meshes::{is_loading, lack};
use super::placement::Placement;
use super::rebuilding::Edits;
use super::watch::BearsSolid;
use super::{Dimension, Home, MovingPlatform, Stage};
use crate::characters::IsCharacter;
use crate::schedule::{lend, tick_rate};
use crate::{Replicated, SurefootError};

/// An entity that a collider may make a solid of.
pub struct Site {
    /// From the entity up to the one with the collider.
    pub(super) lineage: Vec<Entity>,
    /// The solid's origin in the world, and the entity relative to that.
    outer: Placement,
    pub(super) inner: Placement,
    /// The entity that is drawn where the solid is.
    mover: Entity,
    is_platform: bool,
}

struct Survey<'w> {
    world: &'w World,
    is_at_home: bool,
}

pub(super) fn follow_entities<D: Dimension>(world: &mut World) {
    lend(world, |solids: &mut D, world, commands| {
        let ledger = solids.ledger_mut();
        match ledger.stage {
            Stage::Own(_) => {
                let rate = tick_rate(world.resource()).clamp(10, 1000);
                if ledger.tick_rate != rate {
                    ledger.tick_rate = rate;
                    ledger.restart();
                }
                if !ledger.is_loaded(world, false, commands) {
                    return;
                }
                ledger.tick += 1;
            }
            Stage::Served(_) => {}
            Stage::Followed(..) => return ledger.stale = default(),
        }
        ledger.follow(&Survey { world, is_at_home: false }, commands);
    });
}

/// Makes the world that a match starts from, unless meshes are still loading.
pub(crate) fn build_at_home<D: Dimension>(world: &mut World, tick_rate: u32) -> bool {
    let build = |solids: &mut D, world: &World, commands: &mut Commands| {
        let ledger = solids.ledger_mut();
        ledger.stale.is_all = true;
        if !ledger.is_loaded(world, true, commands) {
            return false;
        }
        *ledger = Ledger::new(tick_rate, std::mem::take(&mut ledger.stale));
        ledger.follow(&Survey { world, is_at_home: true }, commands);
        ledger.stale.jumped.extend(&ledger.moving);
        if let Some(mut replicated) = world.try_query_filtered::<Entity, With<Replicated>>() {
            ledger.stale.reshaped.extend(replicated.iter(world));
        }
        true
    };
    lend(world, build).unwrap_or(false)
}

impl<D: Dimension> Ledger<D> {
    fn is_loaded(&mut self, world: &World, awaits_all: bool, commands: &mut Commands) -> bool {
        if std::mem::take(&mut self.stale.is_all)
            && let Some(mut colliders) = world.try_query_filtered::<Entity, With<D::Collider>>()
        {
            self.stale.reshaped.extend(colliders.iter(world));
        }
        let recipe = |entity: Entity| world.get::<D::Collider>(entity).map(D::recipe);
        let is_awaited = |entity: &Entity| {
            recipe(*entity).is_some_and(|recipe| recipe.reads_meshes() && (awaits_all || !recipe.is_streamed))
        };
        let awaited: Vec<_> = self.stale.reshaped.iter().copied().filter(is_awaited).collect();
        self.stale.is_loading = awaited.iter().any(|&entity| is_loading(world, entity));
        if !self.stale.is_loading {
            let lacks = awaited.into_iter().filter_map(|entity| Some(SurefootError::of(entity, lack(world, entity)?)));
            lacks.for_each(|error| error.report(commands));
        }
        !self.stale.is_loading
    }

    fn follow(&mut self, survey: &Survey, commands: &mut Commands) {
        let stale = std::mem::take(&mut self.stale);
        let [reshaped, moved, jumped] =
            [stale.reshaped, stale.moved, stale.jumped].map(|tops| families(survey.world, tops));
        let mut all: Vec<_> = reshaped.iter().chain(&moved).chain(&jumped).copied().collect();
        all.sort();
        all.dedup();

        let mut edits = Edits { gone: Vec::new(), fresh: Vec::new(), moves: Vec::new(), errors: Vec::new() };
        let mut reported = EntityHashSet::new();
        for entity in all {
            if self.refused.remove(&entity) && !reshaped.contains(&entity) {
                reported.insert(entity);
            }
            let known = self.entries.get(&entity);
            let Some(site) = survey.locate::<D>(entity) else {
                edits.gone.extend(known.map(|_| entity));
                continue;
            };
            for bearer in lineage(survey.world, entity).filter(|&above| survey.world.get::<BearsSolid>(above).is_none())
            {
                commands.entity(bearer).try_insert(BearsSolid);
            }
            let kept = known.filter(|_| !reshaped.contains(&entity)).and_then(|entry| survey.new_pose(entry, &site));
            let Some(pose) = kept.or_else(|| self.remake(entity, survey.entry(&site), &mut edits)) else { continue };
            if let Some(entry) = self.entries.get(&entity) {
                let is_jump = jumped.contains(&entity) || !entry.is_platform;
                let step = || (entity, Move { pose, mover: survey.mover::<D>(entry.mover.0, pose), is_jump });
                edits.moves.extend((pose != entry.pose || !is_jump).then(step));
            }
        }
        for error in self.apply(edits) {
            self.refused.extend(error.entity);
            if error.entity.is_none_or(|entity| !reported.contains(&entity)) {
                error.report(commands);
            }
        }
    }

    /// Puts a solid that was made anew in the place of an entity's old one. If the two are alike, it returns the new pose.
    fn remake(
        &mut self,
        entity: Entity,
        made: Result<Option<Entry<D>>, String>,
        edits: &mut Edits<D>,
    ) -> Option<D::Pose> {
        let fresh = made.unwrap_or_else(|reason| {
            edits.errors.push(SurefootError::of(entity, reason));
            None
        });
        match (self.entries.get(&entity), fresh) {
            // Bevy calls much changed that is not, and a match would send each such solid again.
            (Some(known), Some(fresh)) if known.is_like(&fresh) => {
                let known = self.entries.remove(&entity)?;
                self.record(entity, Entry { is_platform: fresh.is_platform, mover: fresh.mover, ..known });
                Some(fresh.pose)
            }
            (known, fresh) => {
                edits.gone.extend(known.map(|_| entity));
                edits.fresh.extend(fresh.map(|fresh| (entity, fresh)));
                None
            }
        }
    }
}

impl Survey<'_> {
    fn locate<D: Dimension>(&self, entity: Entity) -> Option<Site> {
        let world = self.world;
        let depth = lineage(world, entity).position(|above| world.get::<D::Collider>(above).is_some())?;
        let mut lineage: Vec<_> = lineage(world, entity).collect();
        let recipe = D::recipe(world.get(lineage[depth])?);
        let is_worn = lineage[..depth].iter().any(|&above| world.get::<IsCharacter>(above).is_some());
        let is_disabled = [entity, lineage[depth]].iter().any(|&entity| world.get::<Disabled>(entity).is_some());
        // Clients have no such entity yet, so a server adds it once the match runs.
        let is_unshared = self.is_at_home && lineage.iter().any(|&above| world.get::<Replicated>(above).is_some());
        if is_disabled || is_unshared || (depth > 0 && (is_worn || !recipe.reads_meshes())) {
            return None;
        }
        let has_path = D::path(&recipe.solid).is_some();
        let platform =
            lineage.iter().position(|&above| world.get::<MovingPlatform>(above).is_some()).filter(|_| !has_path);
        // The meshes of one platform or one path share an origin, and so turn as one.
        let mover = platform.unwrap_or(if has_path { depth } else { 0 });
        let (below, from_origin) = lineage.split_at(mover.min(depth));
        let (outer, inner, mover) = (self.placement(from_origin), self.placement(below), lineage[mover]);
        lineage.truncate(depth + 1);
        Some(Site { lineage, outer, inner, mover, is_platform: platform.is_some() })
    }

    /// Where a solid now is, unless it has changed its shape or the start of its path.
    fn new_pose<D: Dimension>(&self, entry: &Entry<D>, site: &Site) -> Option<D::Pose> {
        let template = &D::recipe(self.world.get(site.collider())?).solid;
        let (pose, stretch) = D::place(template, site.outer);
        (entry.form == Form { inner: site.inner, stretch } && (pose == entry.pose || D::path(template).is_none()))
            .then_some(pose)
    }

    fn entry<D: Dimension>(&self, site: &Site) -> Result<Option<Entry<D>>, String> {
        let Some(recipe) = self.world.get(site.collider()).map(D::recipe) else { return Ok(None) };
        let solid = match &recipe.source {
            Source::Solid => Some(recipe.solid.clone()),
            Source::Meshes | Source::Hulls => D::from_mesh(self.world, site, recipe)?,
            Source::Refused(reason) => return Err(reason.clone()),
        };
        let Some(solid) = solid else { return Ok(None) };
        let is_worn = lineage(self.world, site.collider()).any(|above| self.world.get::<IsCharacter>(above).is_some());
        if is_worn && D::is_firm(&solid) {
            return Err(
                "a character would be stuck in its own collider; its controller's settings give it a shape".into()
            );
        }
        let (pose, stretch) = D::place(&solid, site.outer);
        let solid = D::posed(if stretch == Mat3::IDENTITY { solid } else { D::stretched(solid, stretch)? }, pose);

        Ok(Some(Entry {
            id: SolidId::default(),
            rank: recipe.rank,
            solid,
            pose,
            form: Form { inner: site.inner, stretch },
            is_platform: site.is_platform,
            mover: self.mover::<D>(site.mover, pose),
            since: 0,
        }))
    }

    fn mover<D: Dimension>(&self, mover: Entity, pose: D::Pose) -> (Entity, bevy::math::Affine3A) {
        (mover, relative_to::<D>(pose, lineage(self.world, mover).filter_map(|entity| self.transform(entity))))
    }

    fn placement(&self, lineage: &[Entity]) -> Placement {
        let transforms = lineage.iter().rev().filter_map(|&entity| self.transform(entity));
        transforms.map(Placement::of).fold(Placement::IDENTITY, Placement::then)
    }

    fn transform(&self, entity: Entity) -> Option<&Transform> {
        let is_homed = self.is_at_home && self.world.get::<MovingPlatform>(entity).is_some();
        self.world.get::<Home>(entity).filter(|_| is_homed).map(|home| &home.0).or_else(|| self.world.get(entity))
    }
}

impl Site {
    fn collider(&self) -> Entity {
        self.lineage[self.lineage.len() - 1]
    }
}

/// An entity, and each above it.
pub(super) fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    successors(Some(entity), |&entity| world.get::<ChildOf>(entity).map(ChildOf::parent))
}

/// These entities, and all below them.
pub(super) fn families(world: &World, tops: impl IntoIterator<Item = Entity>) -> EntityHashSet {
    let (mut pending, mut found): (Vec<_>, _) = (tops.into_iter().collect(), EntityHashSet::new());
    while let Some(entity) = pending.pop() {
        if found.insert(entity) {
            pending.extend(world.get::<Children>(entity).into_iter().flatten());
        }
    }
    found
}

#[cfg(not(feature = "mesh"))]
fn is_loading(_: &World, _: Entity) -> bool {
    false
}

#[cfg(not(feature = "mesh"))]
fn lack(_: &World, _: Entity) -> Option<String> {
    Some("a collider from meshes needs the feature `mesh`".into())
}
