//! A client's copies of the server's entities, and their life cycle.

use surefoot_wire::BitReader;

use super::clock::Moment;
use super::replica::Replica;
use crate::events::Events;
use crate::ids::Frame;
use crate::packet::{Body, Dropped, Identity, RecordHead, RecordStream, Removal, SnapshotHeader, require};
use crate::protocol::Rules;
use crate::{ClientEvent, ClientId, Entity};

#[derive(Debug, Default)]
pub(super) struct Slot {
    /// The newest snapshot that spoke of this index. An older one can neither bring an entity nor remove one.
    pub(super) heard: Frame,
    /// The latest removal. Samples from before it belong to an earlier visit.
    pub(super) removal: Option<Removal>,
    pub(super) replica: Option<Box<Replica>>,
}

#[derive(Debug)]
pub(super) struct Replicas {
    pub(super) me: ClientId,
    slots: Vec<Slot>,
    /// The records of the datagram in hand, each with the end of its row in `rows`.
    records: Vec<(RecordHead, usize)>,
    rows: Vec<u32>,
    /// Their indices, sorted.
    pub(super) indices: Vec<u16>,
}

impl Replicas {
    pub(super) fn new(me: ClientId) -> Self {
        Self { me, slots: Vec::new(), records: Vec::new(), rows: Vec::new(), indices: Vec::new() }
    }

    /// Reads a datagram's records to its end. Nothing is stored until [`store`](Self::store).
    pub(super) fn decode(&mut self, rules: &Rules, frame: Frame, mut input: BitReader<'_>) -> Result<(), Dropped> {
        self.records.clear();
        self.rows.clear();
        let mut stream = RecordStream::open(frame, &mut input)?;
        while let Some(head) = stream.read(&mut input)? {
            require(usize::from(head.index) < rules.settings.max_entities)?;
            let start = self.rows.len();
            match head.body {
                Body::Removed(_) => {}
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

    /// How many of the records that were last decoded hold a state.
    pub(super) fn states(&self) -> usize {
        self.records.iter().filter(|(head, _)| !matches!(head.body, Body::Removed(_))).count()
    }

    /// Applies the records that were last decoded.
    pub(super) fn store(
        &mut self,
        rules: &Rules,
        moment: Moment,
        header: &SnapshotHeader,
        events: &mut Events<ClientEvent>,
    ) {
        let mut start = 0;
        for &(RecordHead { index, body }, end) in &self.records {
            let row = &self.rows[std::mem::replace(&mut start, end)..end];
            self.slots.resize_with(self.slots.len().max(usize::from(index) + 1), Slot::default);
            let slot = &mut self.slots[usize::from(index)];
            let is_news = header.frame > slot.heard;
            slot.heard = slot.heard.max(header.frame);
            let marks = match body {
                Body::Removed(removal) => {
                    if is_news {
                        slot.schedule(removal, events);
                    }
                    continue;
                }
                Body::Whole(identity, marks) if is_news => {
                    slot.renew(identity, self.me, events, |is_mine| {
                        Replica::new(rules, index, identity, is_mine, header.frame)
                    });
                    marks
                }
                Body::Whole(identity, _) if !slot.holds(identity, header.frame) => continue,
                Body::Whole(_, marks) | Body::Delta(_, marks) => marks,
            };
            if let Some(replica) = &mut slot.replica {
                replica.add(rules, moment, header, marks, row);
            }
        }
    }

    /// Shows and removes the others' entities whose moment has come at `time`, in snapshots.
    pub(super) fn advance(&mut self, time: f64, events: &mut Events<ClientEvent>) {
        for slot in &mut self.slots {
            let Some(replica) = slot.replica.as_mut().filter(|replica| !replica.is_mine) else { continue };
            if replica.removal.is_some_and(|removal| removal.since.0 as f64 <= time) {
                slot.remove(events);
            } else if !replica.is_shown && replica.appears.0 as f64 <= time {
                replica.is_shown = true;
                events.push(ClientEvent::Spawned { entity: replica.entity });
            }
        }
    }

    pub(super) fn clear(&mut self, events: &mut Events<ClientEvent>) {
        self.slots.iter_mut().for_each(|slot| slot.remove(events));
    }

    pub(super) fn slot_mut(&mut self, index: u16) -> Option<&mut Slot> {
        self.slots.get_mut(usize::from(index))
    }

    pub(super) fn get(&self, entity: Entity) -> Option<&Replica> {
        self.slots.get(usize::from(entity.index))?.replica.as_deref().filter(|replica| replica.entity == entity)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Replica> {
        self.slots.iter().filter_map(|slot| slot.replica.as_deref())
    }
}

impl Slot {
    /// The event for an entity of this slot that is gone.
    pub(super) fn farewell(&self, entity: Entity) -> ClientEvent {
        match self.removal {
            Some(Removal { hidden: Some(generation), .. }) if generation == entity.generation => {
                ClientEvent::Hidden { entity }
            }
            _ => ClientEvent::Despawned { entity },
        }
    }

    fn holds(&self, identity: Identity, frame: Frame) -> bool {
        self.replica.as_ref().is_some_and(|replica| replica.identity == identity)
            && self.removal.is_none_or(|removal| frame >= removal.since)
    }

    /// Another's entity stays until the view reaches its removal.
    fn schedule(&mut self, removal: Removal, events: &mut Events<ClientEvent>) {
        self.removal = Some(removal);
        match &mut self.replica {
            Some(replica) if !replica.is_mine => replica.removal = replica.removal.or(Some(removal)),
            _ => self.remove(events),
        }
    }

    /// Makes the replica one of `identity`, keeping what it can of the one that is there.
    fn renew(
        &mut self,
        identity: Identity,
        me: ClientId,
        events: &mut Events<ClientEvent>,
        new: impl FnOnce(bool) -> Replica,
    ) {
        let is_mine = identity.owner == Some(me);
        let is_same = |old: &&mut Box<Replica>| {
            (old.identity.generation, old.identity.kind) == (identity.generation, identity.kind)
        };
        let Some(replica) = self.replica.as_mut().filter(is_same) else {
            self.remove(events);
            self.replica = Some(Box::new(new(is_mine)));
            return;
        };
        if replica.is_shown && replica.identity.owner != identity.owner {
            events.push(ClientEvent::OwnerChanged { entity: replica.entity });
        }
        if replica.is_mine != is_mine {
            **replica = Replica { is_shown: replica.is_shown, ..new(is_mine) };
        }
        // One that returns before it was seen to leave is never seen to.
        (replica.identity, replica.removal) = (identity, None);
    }

    fn remove(&mut self, events: &mut Events<ClientEvent>) {
        if let Some(replica) = self.replica.take().filter(|replica| replica.is_shown) {
            let is_leaving = replica.removal.is_some();
            events.push(if is_leaving {
                self.farewell(replica.entity)
            } else {
                ClientEvent::Despawned { entity: replica.entity }
            });
        }
    }
}
