//! The entities that this client owns: those that the server gave it, and those that its steps spawned.

use std::collections::VecDeque;

use super::own::{Birth, Own};
use super::replicas::Replicas;
use crate::events::Events;
use crate::ids::{Frame, Lineage};
use crate::limits::{MAX_OWNED, MAX_RECEIPTS};
use crate::packet::{Receipts, SnapshotHeader};
use crate::protocol::Rules;
use crate::step::Spawn;
use crate::{ClientEvent, ClientStats, Entity, Tick};

/// Above what the server allows, since some have ended or will be rejected.
const MOST: usize = 4 * MAX_OWNED;

#[derive(Debug, Default)]
pub(super) struct Owned {
    pub(super) list: Vec<Own>,
    spawned: u64,
    /// The server has answered for all spawns up to this tick.
    answered: Tick,
    /// The latest spawns that the server said it had no more, and in which snapshot. Older records of them are stale.
    lost: VecDeque<(Entity, Frame)>,
    /// Those that were just taken off the list, each with the last tick in which it can have been there.
    pub(super) dropped: Vec<(Lineage, Tick)>,
}

/// Where the outcome of predicted spawns goes.
pub(super) struct News<'a> {
    pub(super) events: &'a mut Events<ClientEvent>,
    pub(super) stats: &'a mut ClientStats,
}

impl Owned {
    /// A confirmed spawn is found by its provisional id too.
    pub(super) fn get(&self, entity: Entity) -> Option<&Own> {
        let is_it = |own: &&Own| own.entity == entity || own.birth.is_some_and(|birth| birth.provisional == entity);
        self.list.iter().filter(|own| own.is_shown).find(is_it)
    }

    /// Takes in what the datagram that `replicas` has just stored says about this client's entities.
    pub(super) fn follow(
        &mut self,
        rules: &Rules,
        header: &SnapshotHeader,
        receipts: &Receipts,
        replicas: &mut Replicas,
        news: &mut News,
    ) {
        for receipt in &receipts.list {
            self.confirm(receipt.lineage, receipt.entity, header.frame, news);
            if !receipt.is_held && self.lost.iter().all(|&(entity, _)| entity != receipt.entity) {
                self.lost.drain(..(self.lost.len() + 1).saturating_sub(MAX_RECEIPTS));
                self.lost.push_back((receipt.entity, header.frame));
            }
        }
        for place in 0..replicas.indices.len() {
            self.adopt(rules, replicas, replicas.indices[place], news);
        }
        self.answered = self.answered.max(receipts.complete_through.unwrap_or_default());
        let is_lost = |own: &Own| receipts.list.iter().any(|receipt| receipt.entity == own.entity && !receipt.is_held);
        let is_gone =
            |own: &mut Own| !own.entity.is_provisional() && !is_still_mine(own, is_lost(own), replicas, news.events);
        self.dropped.extend(self.list.extract_if(.., is_gone).map(|own| (own.lineage, header.input_run)));
        let answered = self.answered;
        self.reject(news, |birth| birth.tick <= answered);
    }

    /// The step of the entity at `parent` has spawned something in `tick`, for the first time or in a replay.
    pub(super) fn spawn(&mut self, rules: &Rules, parent: usize, tick: Tick, mut spawn: Spawn, news: &mut News) {
        let Own { lineage: parent, checked, .. } = self.list[parent];
        rules.codecs[spawn.kind].hide_from_owner(&mut spawn.words);
        if let Some(own) = self.list.iter_mut().find(|own| own.lineage == spawn.lineage) {
            if let Some(birth) = own.birth.as_mut().filter(|_| own.entity.is_provisional() && own.kind == spawn.kind) {
                birth.is_doubted = false;
                (own.checked, own.pending.rebirth) = (checked, Some((tick, spawn.words)));
            }
        } else if tick > self.answered && self.list.len() < MOST {
            let provisional = Entity::provisional(self.spawned);
            let birth = Some(Birth { provisional, parent, tick, is_doubted: false });
            let mut own = Own::new(rules, provisional, spawn.kind, spawn.lineage, tick, &spawn.words);
            (own.birth, own.checked) = (birth, checked);
            own.announce(news.events);
            self.list.push(own);
            self.spawned += 1;
        }
    }

    pub(super) fn doubt_children(&mut self, parent: Lineage, after: Tick) {
        let births = self.list.iter_mut().filter_map(|own| own.birth.as_mut());
        births.filter(|birth| birth.parent == parent).for_each(|birth| birth.is_doubted |= birth.tick > after);
    }

    /// Gives up the unconfirmed spawns that are `void`.
    pub(super) fn reject(&mut self, news: &mut News, is_void: impl Fn(Birth) -> bool) {
        for own in self.list.extract_if(.., |own| own.entity.is_provisional() && own.birth.is_some_and(&is_void)) {
            self.dropped.push((own.lineage, Tick(0)));
            news.stats.spawns_rejected += 1;
            news.events.push(ClientEvent::Rejected { entity: own.entity });
            if own.is_shown {
                news.events.push(ClientEvent::Despawned { entity: own.entity });
            }
        }
    }

    pub(super) fn clear(&mut self, news: &mut News) {
        self.reject(news, |_| true);
        self.list
            .drain(..)
            .filter(|own| own.is_shown)
            .for_each(|own| news.events.push(ClientEvent::Despawned { entity: own.entity }));
    }

    fn confirm(&mut self, lineage: Lineage, entity: Entity, frame: Frame, news: &mut News) {
        let is_new = self.list.iter().all(|own| own.entity != entity);
        if let Some(own) =
            self.list.iter_mut().find(|own| is_new && own.entity.is_provisional() && own.lineage == lineage)
        {
            news.stats.spawns_confirmed += 1;
            news.events.push(ClientEvent::Confirmed { provisional: own.entity, entity });
            (own.entity, own.known) = (entity, frame);
        }
    }

    fn adopt(&mut self, rules: &Rules, replicas: &mut Replicas, index: u16, news: &mut News) {
        let replica = replicas.slot_mut(index).and_then(|slot| slot.replica.as_mut());
        let Some(replica) = replica.filter(|replica| replica.is_mine) else { return };
        let (entity, kind, frame) = (replica.entity, replica.identity.kind, replica.samples.newest_frame());
        if let Some(origin) = replica.identity.origin {
            self.confirm(origin, entity, frame, news);
        }
        let lineage = replica.identity.origin.unwrap_or(Lineage::of(entity));
        if let Some(own) = self.list.iter_mut().find(|own| own.entity == entity) {
            // It changes if the entity was given away and back.
            own.lineage = lineage;
        } else if self.list.len() < MOST && !self.lost.iter().any(|&(lost, since)| lost == entity && since >= frame) {
            let mut own = Own::new(rules, entity, kind, lineage, replica.testimony.tick, replica.samples.newest_row());
            (own.known, own.checked, own.is_shown) = (frame, frame, std::mem::take(&mut replica.is_shown));
            own.announce(news.events);
            self.list.push(own);
        }
    }
}

/// If it is not, says what has become of it.
fn is_still_mine(own: &Own, is_lost: bool, replicas: &mut Replicas, events: &mut Events<ClientEvent>) -> bool {
    let slot = replicas.slot_mut(own.entity.index).filter(|slot| slot.heard >= own.known);
    let farewell =
        slot.as_ref().map_or(ClientEvent::Despawned { entity: own.entity }, |slot| slot.farewell(own.entity));
    let is_heard_of = slot.is_some();
    let replica = slot.and_then(|slot| slot.replica.as_mut());
    let event = match replica.filter(|replica| (replica.entity, replica.identity.kind) == (own.entity, own.kind)) {
        Some(replica) if replica.is_mine => return true,
        None if !is_heard_of && !is_lost => return true,
        Some(replica) if !replica.is_shown => {
            replica.is_shown = own.is_shown;
            ClientEvent::OwnerChanged { entity: own.entity }
        }
        _ => farewell,
    };
    if own.is_shown {
        events.push(event);
    }
    false
}
