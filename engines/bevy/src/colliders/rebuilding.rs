//! Takes a tick's edits into the scene: one by one, or by making its world anew.

use bevy::prelude::*;
use surefoot::collide::{ShapeError, SolidId};

use super::dimension::Change;
use super::ledger::{Entry, Ledger, Move};
use super::{Dimension, Stage};
use crate::SurefootError;

/// With more loose solids than this, searching them costs more than a new world.
const MAX_LOOSE: usize = 512;
/// The most ids that a world leaves unused so that other solids keep theirs.
const MAX_GAPS: usize = 4096;

pub(super) struct Edits<D: Dimension> {
    pub(super) gone: Vec<Entity>,
    pub(super) fresh: Vec<(Entity, Entry<D>)>,
    pub(super) moves: Vec<(Entity, Move<D>)>,
    pub(super) errors: Vec<SurefootError>,
}

impl<D: Dimension> Ledger<D> {
    pub(super) fn apply(&mut self, Edits { gone, mut fresh, mut moves, mut errors }: Edits<D>) -> Vec<SurefootError> {
        errors.extend(gone.into_iter().filter_map(|entity| self.remove(entity).err()));
        // Ids must not depend on the order in which entities were spawned or assets loaded.
        fresh.sort_by_cached_key(|(_, entry)| (entry.rank, entry.hash_at(entry.pose)));
        moves.sort_by_key(|(entity, _)| self.solid_of(*entity));

        let jumps = moves.iter().filter(|(_, step)| step.is_jump).count();
        let is_first = self.entries.is_empty() && !fresh.is_empty();
        if self.players().is_none() && (is_first || self.loose.len() + fresh.len() + jumps > MAX_LOOSE) {
            for (entity, step) in moves.extract_if(.., |(_, step)| step.is_jump) {
                self.entries.entry(entity).and_modify(|entry| (entry.pose, entry.mover) = (step.pose, step.mover));
            }
            if is_first {
                // Paths then start at moment 0, as in any scene.
                self.tick = 1;
            }
            let since = if is_first { 0 } else { self.tick };
            self.rebuild(
                fresh.drain(..).map(|(entity, entry)| (entity, Entry { since, ..entry })).collect(),
                &mut errors,
            );
        }
        errors.extend(fresh.into_iter().filter_map(|(entity, entry)| self.add(entity, entry).err()));
        errors.extend(moves.into_iter().filter_map(|(entity, step)| self.shift(entity, step).err()));
        errors
    }

    fn rebuild(&mut self, fresh: Vec<(Entity, Entry<D>)>, errors: &mut Vec<SurefootError>) {
        let mut slots = self.assign_slots(fresh);
        let scene = self.scene_of(&slots).or_else(|_| {
            for slot in &mut slots {
                let Some((entity, entry)) = slot else { continue };
                if let Err(error) = D::scene(vec![entry.solid.clone()], self.tick_rate) {
                    errors.push(SurefootError::of(*entity, error));
                    *slot = None;
                }
            }
            self.scene_of(&slots)
        });
        match scene {
            Ok(scene) => self.stage = Stage::Own(scene),
            Err(error) => return errors.push(SurefootError::new(error)),
        }
        slots.into_iter().flatten().for_each(|(entity, entry)| self.record(entity, entry));
    }

    /// Empties the ledger into a list in which each solid's place is its new id.
    fn assign_slots(&mut self, fresh: Vec<(Entity, Entry<D>)>) -> Vec<Option<(Entity, Entry<D>)>> {
        let mut known: Vec<_> = self.entries.iter().map(|(&entity, entry)| (entry.id, entity)).collect();
        known.sort();
        let (mut slots, mut unplaced, room) = (Vec::new(), Vec::new(), known.len() + MAX_GAPS);
        for (id, entity) in known {
            let (place, is_loose) = (id.number() as usize, self.loose.contains(&entity));
            let Some(entry) = self.forget(entity) else { continue };
            if place < room && !(is_loose && D::is_firm(&entry.solid)) {
                slots.resize_with(place, || None);
                slots.push(Some((entity, entry)));
            } else {
                unplaced.push((entity, entry));
            }
        }
        let mut unplaced = unplaced.into_iter().chain(fresh);
        slots.iter_mut().filter(|slot| slot.is_none()).for_each(|slot| *slot = unplaced.next());
        slots.extend(unplaced.map(Some));
        for (slot, number) in slots.iter_mut().zip(0..) {
            let Some((_, entry)) = slot else { continue };
            (entry.id, entry.solid) = (SolidId::new(number), D::posed(entry.solid.clone(), entry.pose));
        }
        slots
    }

    fn scene_of(&self, slots: &[Option<(Entity, Entry<D>)>]) -> Result<D::Scene, ShapeError> {
        let solids = slots.iter().map(|slot| slot.as_ref().map_or_else(D::nothing, |(_, entry)| entry.solid.clone()));
        let mut scene = D::scene(solids.collect(), self.tick_rate)?;
        for (_, entry) in slots.iter().flatten().filter(|(_, entry)| entry.since > 0) {
            if let Some(path) = D::path(&entry.solid) {
                D::change(&mut scene, Change::Teleport(entry.id, entry.pose), entry.since - 1)?;
                D::change(&mut scene, Change::Move(entry.id, entry.pose, path), entry.since)?;
            }
        }
        Ok(scene)
    }
}
