//! A client's copies of the server's entities, and their life cycle.

use surefoot_wire::BitReader;

use super::prediction::{Prediction, Testimony};
use super::samples::Samples;
use crate::events::Events;
use crate::ids::Frame;
use crate::packet::{Body, Dropped, Identity, RecordHead, RecordStream, SnapshotHeader, require};
use crate::protocol::Rules;
use crate::{ClientEvent, ClientId, Entity};

#[derive(Debug)]
pub(super) struct Replica {
    pub(super) entity: Entity,
    pub(super) identity: Identity,
    pub(super) is_mine: bool,
    /// Exact words if the entity is this client's, and codes if not.
    pub(super) samples: Samples,
    pub(super) testimony: Testimony,
    /// From the first time that the game steps the entity.
    pub(super) prediction: Option<Prediction>,
    appears: Frame,
    vanishes: Option<Frame>,
    shown: bool,
}

#[derive(Debug, Default)]
struct Slot {
    /// The newest snapshot that spoke of this index. An older one can neither bring an entity nor remove one.
    heard: Frame,
    replica: Option<Box<Replica>>,
}

#[derive(Debug)]
pub(super) struct Replicas {
    pub(super) me: ClientId,
    slots: Vec<Slot>,
    /// The records of the datagram in hand, each with the end of its row in `rows`.
    records: Vec<(RecordHead, usize)>,
    rows: Vec<u32>,
    indices: Vec<u16>,
}

impl Replicas {
    pub(super) fn new(me: ClientId) -> Self {
        Self { me, slots: Vec::new(), records: Vec::new(), rows: Vec::new(), indices: Vec::new() }
    }

    /// Reads a datagram's records to its end. Nothing is stored until [`store`](Self::store).
    pub(super) fn decode(&mut self, rules: &Rules, frame: Frame, mut input: BitReader<'_>) -> Result<(), Dropped> {
        self.records.clear();
        self.rows.clear();
        let mut stream = RecordStream::new(frame);
        while let Some(head) = stream.read(&mut input)? {
            require(usize::from(head.index) < rules.settings.max_entities)?;
            let start = self.rows.len();
            match head.body {
                Body::Despawned(_) => {}
                Body::Whole(Identity { kind, owner, .. }, _) => {
                    require(kind < rules.codecs.len())?;
                    let layout = rules.layout(kind, owner == Some(self.me));
                    self.rows.resize(start + layout.columns(), 0);
                    layout.read(&mut self.rows[start..], &mut input)?;
                }
                Body::Delta(baseline, _) => {
                    // Only a datagram that was overtaken can need a baseline that is gone.
                    let replica = self.slots.get(usize::from(head.index)).and_then(|slot| slot.replica.as_ref());
                    let replica = replica.ok_or(Dropped::Stale)?;
                    self.rows.extend_from_slice(replica.samples.get(baseline).ok_or(Dropped::Stale)?);
                    rules.layout(replica.identity.kind, replica.is_mine).read(&mut self.rows[start..], &mut input)?;
                }
            }
            self.records.push((head, self.rows.len()));
        }
        // Sorted, to find an index that is named twice: its second record could be meant for a replaced entity.
        self.indices.clear();
        self.indices.extend(self.records.iter().map(|(head, _)| head.index));
        self.indices.sort_unstable();
        require(self.indices.windows(2).all(|pair| pair[0] != pair[1]))?;
        Ok(input.finish()?)
    }

    /// Applies the records that were last decoded.
    pub(super) fn store(&mut self, header: &SnapshotHeader, events: &mut Events<ClientEvent>) {
        let mut start = 0;
        for &(head, end) in &self.records {
            let index = usize::from(head.index);
            if index >= self.slots.len() {
                self.slots.resize_with(index + 1, Slot::default);
            }
            self.slots[index].store(self.me, header, head, &self.rows[start..end], events);
            start = end;
        }
    }

    /// Shows and removes the entities whose moment has come at `time`, in snapshots.
    pub(super) fn advance(&mut self, time: f64, events: &mut Events<ClientEvent>) {
        for slot in &mut self.slots {
            let Some(replica) = &mut slot.replica else { continue };
            let has_come = |frame: Frame| replica.is_mine || frame.0 as f64 <= time;
            if replica.vanishes.is_some_and(has_come) {
                slot.remove(events);
            } else if !replica.shown && has_come(replica.appears) {
                replica.shown = true;
                events.push(ClientEvent::Spawned(replica.entity));
            }
        }
    }

    pub(super) fn clear(&mut self, events: &mut Events<ClientEvent>) {
        self.slots.iter_mut().for_each(|slot| slot.remove(events));
    }

    pub(super) fn get(&self, entity: Entity) -> Option<&Replica> {
        let replica = self.slots.get(usize::from(entity.index))?.replica.as_deref()?;
        (replica.shown && replica.entity == entity).then_some(replica)
    }

    pub(super) fn shown(&self) -> impl Iterator<Item = &Replica> {
        self.slots.iter().filter_map(|slot| slot.replica.as_deref()).filter(|replica| replica.shown)
    }

    pub(super) fn mine_mut(&mut self) -> impl Iterator<Item = &mut Replica> {
        let replicas = self.slots.iter_mut().filter_map(|slot| slot.replica.as_deref_mut());
        replicas.filter(|replica| replica.shown && replica.is_mine)
    }
}

impl Slot {
    fn store(
        &mut self,
        me: ClientId,
        header: &SnapshotHeader,
        head: RecordHead,
        row: &[u32],
        events: &mut Events<ClientEvent>,
    ) {
        let is_news = header.frame > self.heard;
        self.heard = self.heard.max(header.frame);
        let marks = match head.body {
            Body::Despawned(since) => {
                if let Some(replica) = self.replica.as_mut().filter(|_| is_news) {
                    replica.vanishes.get_or_insert(since);
                }
                return;
            }
            Body::Whole(identity, marks) if self.replica.as_ref().is_none_or(|old| old.identity != identity) => {
                if !is_news {
                    return;
                }
                self.remove(events);
                self.replica = Some(Box::new(Replica::new(head.index, identity, me, header.frame, row.len())));
                marks
            }
            Body::Whole(_, marks) | Body::Delta(_, marks) => marks,
        };
        let Some(replica) = &mut self.replica else { return };
        if header.frame > replica.samples.newest_frame() {
            replica.testimony.input_run = header.input_run;
        }
        replica.testimony.add(marks);
        replica.appears = replica.appears.min(header.frame);
        replica.samples.insert(header.frame, marks, row);
    }

    fn remove(&mut self, events: &mut Events<ClientEvent>) {
        if let Some(replica) = self.replica.take().filter(|replica| replica.shown) {
            events.push(ClientEvent::Despawned(replica.entity));
        }
    }
}

impl Replica {
    fn new(index: u16, identity: Identity, me: ClientId, frame: Frame, columns: usize) -> Self {
        Self {
            entity: Entity { index, generation: identity.generation },
            identity,
            is_mine: identity.owner == Some(me),
            samples: Samples::new(columns),
            testimony: Testimony::default(),
            prediction: None,
            appears: frame,
            vanishes: None,
            shown: false,
        }
    }
}
