//! The server's entities, as the game has them now.

use std::collections::VecDeque;

use surefoot_wire::Value;

use super::index_set::IndexSet;
use super::prefetch::prefetch;
use crate::error::check_room;
use crate::ids::{Frame, Lineage};
use crate::limits::BASELINES;
use crate::protocol::Rules;
use crate::{ClientId, Entity, Error, Kind, Tick};

#[derive(Debug)]
pub(super) struct Live {
    pub(super) entity: Entity,
    pub(super) kind: usize,
    pub(super) owner: Option<ClientId>,
    /// Of a predicted spawn.
    pub(super) origin: Option<Lineage>,
    /// The tick of a predicted spawn's first step, until that has been run.
    pub(super) owed: Option<Tick>,
    pub(super) priority: f32,
    pub(super) words: Vec<u32>,
    /// Whether the codes may change in the next capture.
    pub(super) dirty: bool,
    /// The first snapshots with this owner, after its latest teleport, and after the latest interference.
    pub(super) renewed: Frame,
    pub(super) teleported: Frame,
    pub(super) interfered: Frame,
}

#[derive(Debug)]
pub(super) struct World {
    slots: Vec<Option<Live>>,
    /// Despawned entities, oldest first, each with the first snapshot that lacks it.
    free: VecDeque<(Entity, Frame)>,
    /// The newest snapshot.
    captured: Frame,
    /// The slots that the next capture has to look at.
    touched: IndexSet,
}

impl World {
    pub(super) fn new(captured: Frame) -> Self {
        Self { slots: Vec::new(), free: VecDeque::new(), captured, touched: IndexSet::default() }
    }

    /// The snapshot that will first show what is done now.
    pub(super) fn next_frame(&self) -> Frame {
        Frame(self.captured.0 + 1)
    }

    /// Adds an entity whose words are all zero.
    pub(super) fn spawn(&mut self, rules: &Rules, kind: usize, owner: Option<ClientId>) -> Result<&mut Live, Error> {
        let entity = self.reuse_slot().map_or_else(|| self.next_slot(rules.settings.max_entities), Ok)?;
        Ok(self.place(rules, entity, kind, owner))
    }

    /// Like [`spawn`](Self::spawn), under an id that a recording gives.
    pub(super) fn place(&mut self, rules: &Rules, entity: Entity, kind: usize, owner: Option<ClientId>) -> &mut Live {
        let (index, renewed) = (usize::from(entity.index), self.next_frame());
        self.slots.resize_with(self.slots.len().max(index + 1), || None);
        self.touched.reserve(self.slots.len());
        self.touched.insert(entity.index);
        self.slots[index].insert(Live {
            entity,
            kind,
            owner,
            origin: None,
            owed: None,
            priority: 1.0,
            words: vec![0; rules.codecs[kind].exact().columns()],
            dirty: true,
            renewed,
            teleported: Frame::NEVER,
            interfered: Frame::NEVER,
        })
    }

    /// A slot rests before it is used again, so that clients have finished showing its last entity.
    fn reuse_slot(&mut self) -> Option<Entity> {
        let frame = self.next_frame();
        let (last, _) = self.free.pop_front_if(|(_, since)| frame.since(*since) >= BASELINES as u64)?;
        Some(Entity { generation: (last.generation + 1) % Entity::PROVISIONAL, ..last })
    }

    fn next_slot(&self, max_entities: usize) -> Result<Entity, Error> {
        check_room("entities, counting those just despawned", self.slots.len(), max_entities)?;
        Ok(Entity { index: self.slots.len() as u16, generation: 0 })
    }

    pub(super) fn despawn(&mut self, entity: Entity) -> Option<Live> {
        self.get_mut(entity)?;
        self.free.push_back((entity, self.next_frame()));
        self.slots[usize::from(entity.index)].take()
    }

    pub(super) fn note_teleport(&mut self, entity: Entity) {
        let frame = self.next_frame();
        if let Some(live) = self.get_mut(entity) {
            (live.teleported, live.dirty) = (frame, true);
        }
    }

    #[inline]
    pub(super) fn get(&self, entity: Entity) -> Option<&Live> {
        self.slots.get(usize::from(entity.index))?.as_ref().filter(|live| live.entity == entity)
    }

    #[inline]
    pub(super) fn get_mut(&mut self, entity: Entity) -> Option<&mut Live> {
        let live = self.slots.get_mut(usize::from(entity.index))?.as_mut().filter(|live| live.entity == entity)?;
        self.touched.insert(entity.index);
        Some(live)
    }

    #[inline]
    pub(super) fn prefetch(&self, entity: Entity) {
        self.slots.get(usize::from(entity.index)).inspect(|slot| prefetch(*slot));
    }

    pub(super) fn state<T: Value>(&self, rules: &Rules, kind: Kind<T>, entity: Entity) -> Option<T> {
        self.get(entity).filter(|live| Some(live.kind) == rules.index_of(kind)).map(|live| T::from_words(&live.words))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Live> {
        self.slots.iter().flatten()
    }

    pub(super) fn all_slots(&self) -> &[Option<Live>] {
        &self.slots
    }

    /// For changing entities that have an owner, which every capture looks at anyway.
    #[cfg(feature = "parallel")]
    pub(super) fn slots_mut(&mut self) -> &mut [Option<Live>] {
        &mut self.slots
    }

    /// How many indices have ever been in use.
    pub(super) fn slots(&self) -> usize {
        self.slots.len()
    }

    /// Shows `capture` each slot that was touched, or for which it returned `true` last time.
    pub(super) fn end_frame(&mut self, mut capture: impl FnMut(u16, Option<&mut Live>) -> bool) {
        self.captured = self.next_frame();
        self.touched.retain(|index| capture(index, self.slots[usize::from(index)].as_mut()));
    }
}

impl Live {
    /// Every client is sent the entity whole again, from snapshot `frame`.
    pub(super) fn give_to(&mut self, owner: Option<ClientId>, frame: Frame) {
        (self.owner, self.origin, self.owed, self.renewed) = (owner, None, None, frame);
    }
}
