use super::{Pellet, Revision};

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
struct Slot {
    pellet: Option<Pellet>,
    changed: Revision,
    earlier: u32,
    later: u32,
    is_listed_vacant: bool,
}

/// A fixed number of places for pellets, chained in the order of their last change. That chain is all the history that
/// any peer needs, however far behind it is, so none needs a queue.
#[derive(Clone, Debug)]
pub(super) struct Slots {
    slots: Vec<Slot>,
    newest: u32,
    revision: Revision,
    /// Every vacant slot, and some that have been filled since. The last to be emptied is filled first, so that a meal
    /// and its refill are one change.
    vacant: Vec<u32>,
}

impl Slots {
    pub(super) fn new(count: u32) -> Self {
        let revision = Revision::default();
        let unused = Slot { pellet: None, changed: revision, earlier: NONE, later: NONE, is_listed_vacant: true };
        Self { slots: vec![unused; count as usize], newest: NONE, revision, vacant: (0..count).rev().collect() }
    }

    pub(super) fn len(&self) -> u32 {
        self.slots.len() as u32
    }

    pub(super) fn revision(&self) -> Revision {
        self.revision
    }

    pub(super) fn get(&self, slot: u32) -> Option<Pellet> {
        self.slots.get(slot as usize)?.pellet
    }

    pub(super) fn vacant(&mut self) -> Option<u32> {
        while let Some(filled) = self.vacant.pop_if(|slot| self.slots[*slot as usize].pellet.is_some()) {
            self.slots[filled as usize].is_listed_vacant = false;
        }
        self.vacant.last().copied()
    }

    pub(super) fn replace(&mut self, slot: u32, pellet: Option<Pellet>) -> Option<Pellet> {
        self.make_newest(slot);
        self.revision.0 += 1;
        let entry = &mut self.slots[slot as usize];
        entry.changed = self.revision;
        if pellet.is_none() && !std::mem::replace(&mut entry.is_listed_vacant, true) {
            self.vacant.push(slot);
        }
        std::mem::replace(&mut entry.pellet, pellet)
    }

    /// The slots that have changed since, oldest first, each with the revision that it makes.
    pub(super) fn changed_since(&self, since: Revision) -> impl Iterator<Item = (u32, Revision)> {
        let newer = move |slot: u32| self.slots.get(slot as usize).filter(|entry| entry.changed > since).map(|_| slot);
        let oldest = std::iter::successors(newer(self.newest), |&slot| newer(self.slots[slot as usize].earlier)).last();
        std::iter::successors(oldest, move |&slot| newer(self.slots[slot as usize].later))
            .map(|slot| (slot, self.slots[slot as usize].changed))
    }

    fn make_newest(&mut self, slot: u32) {
        if slot == self.newest {
            return;
        }
        let Slot { earlier, later, .. } = self.slots[slot as usize];
        self.link(earlier, later);
        self.link(self.newest, slot);
        self.link(slot, NONE);
        self.newest = slot;
    }

    fn link(&mut self, earlier: u32, later: u32) {
        if let Some(entry) = self.slots.get_mut(earlier as usize) {
            entry.later = later;
        }
        if let Some(entry) = self.slots.get_mut(later as usize) {
            entry.earlier = earlier;
        }
    }
}
