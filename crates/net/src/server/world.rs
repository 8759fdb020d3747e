//! The server's entities, and the capture that all clients' snapshots are built from.

use std::collections::VecDeque;

use surefoot_wire::{Clamped, Codec};

use crate::error::check_room;
use crate::ids::Frame;
use crate::limits::BASELINES;
use crate::packet::Identity;
use crate::protocol::Rules;
use crate::rows::{Rows, ZEROS};
use crate::{ClientId, Entity, Error};

#[derive(Debug)]
pub(super) struct Live {
    pub(super) identity: Identity,
    pub(super) words: Vec<u32>,
    /// Whether `words` may have changed since the last capture.
    pub(super) dirty: bool,
    /// The codes of the last snapshots, by frame.
    pub(super) shared: Rows,
    /// The words of the last snapshots, by frame, if there is an owner to send them to.
    pub(super) exact: Option<Rows>,
    /// The last snapshot in which the codes changed. Comparing values instead would miss a change and its undoing.
    pub(super) changed: Frame,
    pub(super) teleported: Frame,
    pub(super) interfered: Frame,
    out_of_range: bool,
}

#[derive(Debug)]
pub(super) enum Slot {
    Live(Live),
    Despawned { generation: u32, since: Frame },
}

#[derive(Debug, Default)]
pub(super) struct World {
    pub(super) slots: Vec<Slot>,
    /// Despawned slots, oldest first.
    free: VecDeque<u16>,
}

impl World {
    /// Adds an entity whose words are all zero, which first shows in snapshot `frame`.
    pub(super) fn spawn(
        &mut self,
        rules: &Rules,
        kind: usize,
        owner: Option<ClientId>,
        frame: Frame,
    ) -> Result<(Entity, &mut Live), Error> {
        let entity = self.reuse_slot(frame).map_or_else(|| self.add_slot(rules.settings.max_entities), Ok)?;
        let codec = &rules.codecs[kind];
        self.slots[usize::from(entity.index)] = Slot::Live(Live {
            identity: Identity { generation: entity.generation, kind, owner },
            words: vec![0; codec.exact().columns()],
            dirty: true,
            shared: Rows::new(BASELINES, codec.shared().columns()),
            exact: owner.map(|_| Rows::new(BASELINES, codec.exact().columns())),
            changed: frame,
            teleported: Frame::NEVER,
            interfered: Frame::NEVER,
            out_of_range: false,
        });
        Ok((entity, self.get_mut(entity).ok_or(Error::UnknownEntity(entity))?))
    }

    /// A slot rests before it is used again, so that clients have finished showing its last entity.
    fn reuse_slot(&mut self, frame: Frame) -> Option<Entity> {
        let index = *self.free.front()?;
        let Slot::Despawned { generation, since } = self.slots[usize::from(index)] else { return None };
        (frame.since(since) >= BASELINES as u64).then(|| {
            self.free.pop_front();
            Entity { index, generation: generation.wrapping_add(1) }
        })
    }

    fn add_slot(&mut self, max_entities: usize) -> Result<Entity, Error> {
        check_room("entities, counting those just despawned", self.slots.len(), max_entities)?;
        self.slots.push(Slot::Despawned { generation: 0, since: Frame::NEVER });
        Ok(Entity { index: (self.slots.len() - 1) as u16, generation: 0 })
    }

    pub(super) fn despawn(&mut self, entity: Entity, frame: Frame) -> Option<Identity> {
        let identity = self.get(entity)?.identity;
        self.slots[usize::from(entity.index)] = Slot::Despawned { generation: entity.generation, since: frame };
        self.free.push_back(entity.index);
        Some(identity)
    }

    pub(super) fn get(&self, entity: Entity) -> Option<&Live> {
        match self.slots.get(usize::from(entity.index))? {
            Slot::Live(live) if live.identity.generation == entity.generation => Some(live),
            _ => None,
        }
    }

    pub(super) fn get_mut(&mut self, entity: Entity) -> Option<&mut Live> {
        match self.slots.get_mut(usize::from(entity.index))? {
            Slot::Live(live) if live.identity.generation == entity.generation => Some(live),
            _ => None,
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Entity, &Live)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| match slot {
            Slot::Live(live) => Some((live.entity(index), live)),
            Slot::Despawned { .. } => None,
        })
    }

    /// Quantises each entity once, for all clients. `report` gets each entity that is out of range, with an
    /// explanation if it was in range before.
    pub(super) fn capture(&mut self, rules: &Rules, frame: Frame, mut report: impl FnMut(Entity, Option<String>)) {
        let mut scratch = ZEROS;
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let Slot::Live(live) = slot else { continue };
            let codec = &rules.codecs[live.identity.kind];
            let reported = live.out_of_range;
            if let Some(clamped) = live.capture(codec, frame, &mut scratch[..codec.shared().columns()]) {
                report(live.entity(index), (!reported).then(|| codec.explain(clamped)));
            }
        }
    }
}

impl Live {
    fn entity(&self, index: usize) -> Entity {
        Entity { index: index as u16, generation: self.identity.generation }
    }

    fn capture(&mut self, codec: &Codec, frame: Frame, codes: &mut [u32]) -> Option<Clamped> {
        if let Some(exact) = &mut self.exact {
            exact.row_mut(frame.0).copy_from_slice(&self.words);
        }
        // After this long at rest, every row of the ring is the same already.
        if frame.since(self.changed) < BASELINES as u64 {
            self.shared.repeat_previous(frame.0);
        }
        if !std::mem::take(&mut self.dirty) {
            return None;
        }
        let clamped = codec.quantise(&self.words, codes);
        self.out_of_range = clamped.is_some();
        let row = self.shared.row_mut(frame.0);
        if row != codes {
            row.copy_from_slice(codes);
            self.changed = frame;
        }
        clamped
    }
}
