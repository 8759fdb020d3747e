//! What one client has, or may have, of each entity that concerns it.

use super::world::{Live, World};
use crate::Entity;
use crate::frame_set::FrameSet;
use crate::ids::Frame;
use crate::packet::Removal;

/// An entity's life cycle, as one client sees it. Each phase repeats its record until that is acknowledged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// Entering until a record is acknowledged, and live after.
    Present,
    Leaving(Removal),
    Gone,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tracked {
    pub(super) entity: Entity,
    pub(super) phase: Phase,
    /// Records before this snapshot were about another entity, owner or phase.
    pub(super) since: Frame,
    /// The snapshots whose record of it has been acknowledged. The newest is the baseline.
    pub(super) acked: FrameSet,
    /// Whether the client was ever sent anything that it may still have at this index.
    pub(super) is_told: bool,
    /// How near it is, as a factor on its priority.
    pub(super) nearness: f32,
    /// What has built up while its change waits, and for how many snapshots that has been.
    pub(super) priority: f32,
    pub(super) waited: u16,
    /// The size of its last record, or 0.
    pub(super) bits: u16,
}

/// In the order of entity indices, with one entry at most for each.
#[derive(Debug, Default)]
pub(super) struct TrackedList(pub(super) Vec<Tracked>);

impl Tracked {
    /// An entity that enters in `frame`, in the place of whatever had its index `before`.
    pub(super) fn entering(entity: Entity, frame: Frame, before: Option<Self>) -> Self {
        let is_told = before.is_some_and(|before| before.is_told && before.phase != Phase::Gone);
        let (phase, acked) = (Phase::Present, FrameSet::default());
        Self { entity, phase, since: frame, acked, is_told, nearness: 1.0, priority: 0.0, waited: 0, bits: 0 }
    }

    /// Whether this stands for `live`, with the owner that it has now.
    pub(super) fn follows(&self, live: &Live) -> bool {
        self.phase == Phase::Present && self.entity == live.entity && self.since >= live.renewed
    }

    pub(super) fn baseline(&self) -> Frame {
        self.acked.newest()
    }

    /// The client is to lose the entity, which may or may not still exist.
    pub(super) fn leave(&mut self, world: &World) {
        if self.phase == Phase::Present {
            let hidden = world.get(self.entity).map(|_| self.entity.generation);
            let removal = Removal { since: world.captured, hidden };
            self.phase = if self.is_told { Phase::Leaving(removal) } else { Phase::Gone };
            (self.since, self.bits) = (world.captured, 0);
        }
    }
}

impl TrackedList {
    pub(super) fn get(&self, live: &Live) -> Option<&Tracked> {
        self.place_of(live.entity.index).map(|place| &self.0[place]).filter(|tracked| tracked.follows(live))
    }

    /// Notes that the records of these indices in snapshot `frame` have arrived.
    pub(super) fn acknowledge(&mut self, frame: Frame, indices: impl Iterator<Item = u16>) {
        let mut next = 0;
        for index in indices {
            // Records are mostly in the order of the list.
            let is_next = self.0.get(next).is_some_and(|tracked| tracked.entity.index == index);
            let Some(place) = is_next.then_some(next).or_else(|| self.place_of(index)) else { continue };
            next = place + 1;
            match &mut self.0[place] {
                tracked if frame < tracked.since => {}
                Tracked { phase: Phase::Present, acked, .. } => acked.insert(frame),
                tracked => tracked.phase = Phase::Gone,
            }
        }
    }

    fn place_of(&self, index: u16) -> Option<usize> {
        self.0.binary_search_by_key(&index, |tracked| tracked.entity.index).ok()
    }
}
