//! The server's entities, and the capture that all clients' snapshots are built from.

use std::collections::VecDeque;

use glam::Vec3;
use surefoot_wire::{Clamped, Codec, Throttle, Value};

use super::relevance::HYSTERESIS;
use crate::error::check_room;
use crate::frame_set::FrameSet;
use crate::ids::{Frame, Lineage};
use crate::limits::BASELINES;
use crate::protocol::Rules;
use crate::rows::{Rows, ZEROS};
use crate::{ClientId, Entity, Error, Kind, Settings, Tick};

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
    /// As of the last capture.
    pub(super) position: Option<Vec3>,
    /// The codes of the last snapshots, by frame.
    pub(super) shared: Rows,
    /// The words of the last snapshots, by frame, if there is an owner to send them to.
    pub(super) exact: Option<Rows>,
    /// Its first snapshot, and its first with this owner.
    pub(super) born: Frame,
    pub(super) renewed: Frame,
    /// The snapshots in which the codes changed. Comparing values instead would miss a change and its undoing.
    pub(super) changes: FrameSet,
    pub(super) teleports: FrameSet,
    pub(super) interfered: Frame,
    throttle: Option<Throttle>,
    out_of_range: bool,
}

#[derive(Debug)]
pub(crate) struct World {
    slots: Vec<Option<Live>>,
    /// Despawned entities, oldest first, each with the first snapshot that lacks it.
    free: VecDeque<(Entity, Frame)>,
    /// The newest snapshot.
    pub(super) captured: Frame,
    /// The sorted indices of the entities that appeared, jumped or changed owner in it.
    pub(super) arrivals: Vec<u16>,
}

impl World {
    pub(super) fn new(captured: Frame) -> Self {
        Self { slots: Vec::new(), free: VecDeque::new(), captured, arrivals: Vec::new() }
    }

    /// The snapshot that will first show what is done now.
    pub(super) fn next_frame(&self) -> Frame {
        Frame(self.captured.0 + 1)
    }

    /// Adds an entity whose words are all zero.
    pub(super) fn spawn(&mut self, rules: &Rules, kind: usize, owner: Option<ClientId>) -> Result<&mut Live, Error> {
        let entity = self.reuse_slot().map_or_else(|| self.add_slot(rules.settings.max_entities), Ok)?;
        let (codec, frame, mut changes) = (&rules.codecs[kind], self.next_frame(), FrameSet::default());
        changes.insert(frame);
        let live = self.slots[usize::from(entity.index)].insert(Live {
            entity,
            kind,
            owner: None,
            origin: None,
            owed: None,
            priority: 1.0,
            words: vec![0; codec.exact().columns()],
            dirty: true,
            position: None,
            shared: Rows::new(rules.settings.history_frames() as usize, codec.shared().columns()),
            exact: None,
            born: frame,
            renewed: frame,
            changes,
            teleports: FrameSet::default(),
            interfered: Frame::NEVER,
            throttle: Throttle::new(codec),
            out_of_range: false,
        });
        live.give_to(owner, frame);
        Ok(live)
    }

    /// A slot rests before it is used again, so that clients have finished showing its last entity.
    fn reuse_slot(&mut self) -> Option<Entity> {
        let frame = self.next_frame();
        let (last, _) = self.free.pop_front_if(|(_, since)| frame.since(*since) >= BASELINES as u64)?;
        Some(Entity { generation: (last.generation + 1) % Entity::PROVISIONAL, ..last })
    }

    fn add_slot(&mut self, max_entities: usize) -> Result<Entity, Error> {
        check_room("entities, counting those just despawned", self.slots.len(), max_entities)?;
        self.slots.push(None);
        Ok(Entity { index: (self.slots.len() - 1) as u16, generation: 0 })
    }

    pub(super) fn despawn(&mut self, entity: Entity) -> Option<Live> {
        self.get(entity)?;
        self.free.push_back((entity, self.next_frame()));
        self.slots[usize::from(entity.index)].take()
    }

    pub(super) fn note_teleport(&mut self, entity: Entity) {
        let frame = self.next_frame();
        if let Some(live) = self.get_mut(entity) {
            live.teleports.insert(frame);
            live.dirty = true;
        }
    }

    #[inline]
    pub(super) fn at(&self, index: u16) -> Option<&Live> {
        self.slots.get(usize::from(index))?.as_ref()
    }

    #[inline]
    pub(super) fn get(&self, entity: Entity) -> Option<&Live> {
        self.at(entity.index).filter(|live| live.entity == entity)
    }

    pub(super) fn get_mut(&mut self, entity: Entity) -> Option<&mut Live> {
        self.slots.get_mut(usize::from(entity.index))?.as_mut().filter(|live| live.entity == entity)
    }

    pub(crate) fn state<T: Value>(&self, rules: &Rules, kind: Kind<T>, entity: Entity) -> Option<T> {
        self.get(entity).filter(|live| Some(live.kind) == rules.index_of(kind)).map(|live| T::from_words(&live.words))
    }

    /// Those of a client's entities that it sees from. What it can spawn at will must not let it see round corners.
    pub(crate) fn viewers(&self, owned: &[Entity]) -> impl Iterator<Item = Entity> {
        owned.iter().copied().filter(|&entity| self.get(entity).is_some_and(|live| live.origin.is_none()))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Live> {
        self.slots.iter().flatten()
    }

    /// Quantises each entity once, for all clients. `report` gets each entity that is out of range, with an
    /// explanation if it was in range before.
    pub(super) fn capture(&mut self, rules: &Rules, mut report: impl FnMut(Entity, Option<String>)) {
        let (settings, frame, mut scratch) = (&rules.settings, self.next_frame(), ZEROS);
        self.captured = frame;
        self.arrivals.clear();
        for live in self.slots.iter_mut().flatten() {
            let (codec, reported, was_at) = (&rules.codecs[live.kind], live.out_of_range, live.position);
            if let Some(clamped) = live.capture(settings, codec, frame, &mut scratch[..codec.shared().columns()]) {
                report(live.entity, (!reported).then(|| codec.explain(clamped)));
            }
            let has_leapt = match (was_at, live.position) {
                (Some(from), Some(to)) => from.distance(to) > settings.interest_radius * HYSTERESIS,
                (from, to) => from.is_some() != to.is_some(),
            };
            if has_leapt || live.renewed == frame || live.teleports.newest() == frame {
                self.arrivals.push(live.entity.index);
            }
        }
    }
}

impl Live {
    /// Every client is sent the entity whole again, from snapshot `frame`.
    pub(super) fn give_to(&mut self, owner: Option<ClientId>, frame: Frame) {
        self.exact = owner.map(|_| Rows::new(BASELINES, self.words.len()));
        (self.owner, self.origin, self.owed, self.renewed) = (owner, None, None, frame);
    }

    fn capture(&mut self, settings: &Settings, codec: &Codec, frame: Frame, codes: &mut [u32]) -> Option<Clamped> {
        if let Some(exact) = &mut self.exact {
            let row = exact.row_mut(frame.0);
            row.copy_from_slice(&self.words);
            codec.hide_from_owner(row);
        }
        // After this long at rest, every row of the ring is the same already.
        if frame.since(self.changes.newest()) < self.shared.count() {
            self.shared.repeat_previous(frame.0);
        }
        if !std::mem::take(&mut self.dirty) {
            return None;
        }
        let clamped = codec.quantise(&self.words, codes);
        (self.out_of_range, self.position) = (clamped.is_some(), codec.position(&self.words));
        let row = self.shared.row_mut(frame.0);
        if let Some(throttle) = &mut self.throttle {
            let is_fresh = self.born == frame || self.teleports.newest() == frame;
            self.dirty = throttle.apply(codec, frame.0 as f64 / settings.snapshot_rate(), row, codes, is_fresh);
        }
        if row != codes {
            row.copy_from_slice(codes);
            self.changes.insert(frame);
        }
        clamped
    }
}
