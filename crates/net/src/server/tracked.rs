//! What one client has, or may have, of each entity that concerns it.

use std::ops::Range;

use super::capture::{Capture, Captured};
use super::prefetch::prefetch;
use crate::frame_set::FrameSet;
use crate::ids::Frame;
use crate::packet::Removal;
use crate::protocol::Rules;
use crate::{ClientId, Entity};

/// What a record is guessed to take besides its row.
const HEAD_BITS: u16 = 40;

/// An entity's life cycle, as one client sees it. Each phase repeats its record until that is acknowledged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// Someone else's, or the client's own. Either is entering until a record is acknowledged, and live after.
    Shared,
    Owned,
    /// Leaving.
    Hidden,
    Despawned,
    Gone,
}

/// What every snapshot reads or writes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tag {
    pub(super) index: u16,
    /// The size of its last record, or a guess. The budget makes up for the error in later snapshots.
    pub(super) bits: u16,
    pub(super) phase: Phase,
    /// Whether the client may need a record though the entity does not stir.
    pub(super) is_busy: bool,
    /// Whether the client was ever sent anything that it may still have at this index.
    pub(super) is_told: bool,
    /// Whether the budget has kept a change of it back. Only then do its `priority` and `waited` count.
    pub(super) is_waiting: bool,
}

/// What is seldom needed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Details {
    /// Records before this snapshot were about another entity, owner or phase.
    pub(super) since: Frame,
    generation: u32,
    /// What has built up while its change waits, and for how many snapshots that has been.
    pub(super) priority: f32,
    pub(super) waited: u16,
}

/// One entry of a [`TrackedList`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Tracked {
    pub(super) tag: Tag,
    /// The snapshots whose record of it has been acknowledged. The newest is the baseline.
    pub(super) acked: FrameSet,
    pub(super) details: Details,
}

/// In the order of entity indices, with one entry at most for each. The parts lie apart, because a server with many
/// clients spends its time waiting for them to come from memory.
#[derive(Debug, Default)]
pub(super) struct TrackedList {
    pub(super) tags: Vec<Tag>,
    pub(super) acked: Vec<FrameSet>,
    pub(super) details: Vec<Details>,
}

impl Tag {
    #[inline]
    pub(super) fn note_sent(&mut self, bits: usize) {
        (self.bits, self.is_told, self.is_waiting) = (bits as u16, true, false);
    }

    #[inline]
    pub(super) fn is_present(self) -> bool {
        matches!(self.phase, Phase::Shared | Phase::Owned)
    }
}

impl Tracked {
    /// An entity that enters the interest of `client` in `frame`.
    pub(super) fn entering(rules: &Rules, captured: &Captured, client: ClientId, frame: Frame) -> Self {
        let (Entity { index, generation }, is_own) = (captured.entity, captured.owner == Some(client));
        let phase = if is_own { Phase::Owned } else { Phase::Shared };
        let bits = HEAD_BITS + rules.layout(captured.kind, is_own).plain_bits() as u16;
        Self {
            tag: Tag { index, bits, phase, is_busy: true, is_told: false, is_waiting: false },
            acked: FrameSet::default(),
            details: Details { since: frame, generation, priority: 0.0, waited: 0 },
        }
    }

    /// Whether this stands for `entity`, with the owner that it has had since it was `renewed`.
    pub(super) fn follows(&self, entity: Entity, renewed: Frame) -> bool {
        self.tag.is_present() && self.details.generation == entity.generation && self.details.since >= renewed
    }

    pub(super) fn baseline(&self) -> Frame {
        self.acked.newest()
    }

    pub(super) fn removal(&self) -> Removal {
        let Details { since, generation, .. } = self.details;
        Removal { since, hidden: (self.tag.phase == Phase::Hidden).then_some(generation) }
    }
}

impl Details {
    /// The client is to lose the entity, which may or may not still exist.
    pub(super) fn leave(&mut self, tag: &mut Tag, capture: &Capture) {
        if tag.is_present() {
            // Every snapshot sees to this, so no other entity can have taken the index yet.
            tag.phase = match capture.changed(tag.index) {
                _ if !tag.is_told => Phase::Gone,
                Frame::NEVER => Phase::Despawned,
                _ => Phase::Hidden,
            };
            (tag.is_busy, tag.bits, self.since) = (true, HEAD_BITS, capture.frame);
        }
    }
}

impl TrackedList {
    pub(super) fn get(&self, entity: Entity, renewed: Frame) -> Option<Tracked> {
        Some(self.at(self.place_of(entity.index)?)).filter(|tracked| tracked.follows(entity, renewed))
    }

    #[inline]
    pub(super) fn at(&self, place: usize) -> Tracked {
        Tracked { tag: self.tags[place], acked: self.acked[place], details: self.details[place] }
    }

    pub(super) fn set(&mut self, place: usize, Tracked { tag, acked, details }: Tracked) {
        (self.tags[place], self.acked[place], self.details[place]) = (tag, acked, details);
    }

    /// Of what is read for about this many `records`. The baselines of entities at rest are not.
    pub(super) fn prefetch(&self, records: usize) {
        prefetch(&self.tags[..]);
        if records * 8 > self.acked.len() {
            prefetch(&self.acked[..]);
        }
    }

    /// Notes that the records of these indices in snapshot `frame` have arrived.
    pub(super) fn acknowledge(&mut self, frame: Frame, mut indices: &[u16]) {
        let mut place = 0;
        while let Some((&index, rest)) = indices.split_first() {
            indices = rest;
            // Records are mostly in the order of the list, which may have gained an entry since.
            let nearby = self.tags[place..].iter().take(3).position(|tag| tag.index == index);
            let Some(found) = nearby.map(|skipped| place + skipped).or_else(|| self.place_of(index)) else { continue };
            let (tag, acked) = (&mut self.tags[found], &mut self.acked[found]);
            if is_news(*tag, *acked, frame) || frame >= self.details[found].since {
                match tag.is_present() {
                    true => acked.insert(frame),
                    false => tag.phase = Phase::Gone,
                }
            }
            place = found + 1;
            let run = acknowledge_run(frame, indices, &self.tags[place..], &mut self.acked[place..]);
            (place, indices) = (place + run, &indices[run..]);
        }
    }

    pub(super) fn drop_gone(&mut self) {
        let (mut kept, mut start) = (0, 0);
        while start < self.tags.len() {
            let run = self.tags[start..].iter().take_while(|tag| tag.phase != Phase::Gone).count();
            if kept < start {
                self.shift(start..start + run, kept);
            }
            (kept, start) = (kept + run, start + run + 1);
        }
        self.tags.truncate(kept);
        self.acked.truncate(kept);
        self.details.truncate(kept);
    }

    /// Adds entities that are not in the list, and are in order themselves.
    pub(super) fn merge(&mut self, newcomers: &[Tracked]) {
        let mut end = self.tags.len();
        self.tags.extend(newcomers.iter().map(|tracked| tracked.tag));
        self.acked.extend(newcomers.iter().map(|tracked| tracked.acked));
        self.details.extend(newcomers.iter().map(|tracked| tracked.details));
        for (before, &tracked) in newcomers.iter().enumerate().rev() {
            let start = self.tags[..end].partition_point(|known| known.index < tracked.tag.index);
            self.shift(start..end, start + before + 1);
            self.set(start + before, tracked);
            end = start;
        }
    }

    fn shift(&mut self, places: Range<usize>, to: usize) {
        self.tags.copy_within(places.clone(), to);
        self.acked.copy_within(places.clone(), to);
        self.details.copy_within(places, to);
    }

    fn place_of(&self, index: u16) -> Option<usize> {
        self.tags.binary_search_by_key(&index, |tag| tag.index).ok()
    }
}

/// Whether `frame` makes a newer baseline. One is never older than `since`, which saves looking at that.
#[inline]
fn is_news(tag: Tag, acked: FrameSet, frame: Frame) -> bool {
    tag.is_present() && acked.newest() != Frame::NEVER && frame > acked.newest()
}

/// Goes on for as long as the records match the list one for one and are news. Returns how many did.
#[inline]
fn acknowledge_run(frame: Frame, indices: &[u16], tags: &[Tag], acked: &mut [FrameSet]) -> usize {
    let mut count = 0;
    for ((&index, &tag), acked) in indices.iter().zip(tags).zip(acked) {
        if tag.index != index || !is_news(tag, *acked, frame) {
            break;
        }
        acked.insert(frame);
        count += 1;
    }
    count
}
