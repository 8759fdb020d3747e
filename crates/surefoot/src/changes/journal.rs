//! The server's list of the changes that still matter. Reading on from any place in it leads to the present world.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use surefoot_collide::__private::Course;
use surefoot_collide::{Moment, SolidId};
use surefoot_net::Tick;

use super::Stage;
use super::change::Topic;

/// An entry's place in the order in which the changes were made.
pub(super) type Place = u64;

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) topic: Topic,
    pub(super) tick: Tick,
    pub(super) bytes: Vec<u8>,
    /// Where the solid would be without this change, and where it is with it.
    pub(super) before: Option<Course>,
    pub(super) after: Option<Course>,
    /// Whether the solid's removal is known, with this change or before it.
    pub(super) is_doomed: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Journal {
    entries: BTreeMap<Place, Arc<Entry>>,
    pub(super) end: Place,
    /// The entries of ticks that may still be stepped.
    recent: BTreeSet<(Tick, Place)>,
    /// Of the older ones, that which is in force on each topic.
    settled: BTreeMap<Topic, Place>,
    /// For each added solid that is gone: the places from after its arrival to its removal. The removal is kept while
    /// someone's reading stands there.
    gone: Vec<RangeInclusive<Place>>,
}

impl Journal {
    pub(super) fn push(&mut self, entry: Entry) {
        self.recent.insert((entry.tick, self.end));
        self.entries.insert(self.end, Arc::new(entry));
        self.end += 1;
    }

    pub(super) fn recent(&self) -> usize {
        self.recent.len()
    }

    pub(super) fn read_from(&self, place: Place) -> impl Iterator<Item = &Arc<Entry>> {
        self.entries.range(place..).map(|(_, entry)| entry)
    }

    /// Drops what no tick from `horizon` on depends on. `readers` are the places that clients have got to.
    pub(super) fn compact(&mut self, horizon: Tick, scene: &impl Stage, readers: impl Iterator<Item = Place> + Clone) {
        while let Some(&(tick, place)) = self.recent.first().filter(|(tick, _)| *tick <= horizon) {
            self.recent.pop_first();
            match self.entries[&place].topic {
                Topic::Removal(solid) => self.bury(solid, place, scene),
                // A removal that was made later can be for an earlier tick.
                Topic::Motion(solid) if !scene.has(solid, Moment(tick.0)) => {
                    self.entries.remove(&place);
                }
                topic => self.settle(topic, place),
            }
        }
        for span in self.gone.extract_if(.., |span| !readers.clone().any(|reader| span.contains(&reader))) {
            self.entries.remove(span.end());
        }
    }

    fn settle(&mut self, topic: Topic, place: Place) {
        if let Some(earlier) = self.settled.insert(topic, place) {
            self.entries.remove(&earlier);
        }
    }

    fn bury(&mut self, solid: SolidId, removal: Place, scene: &impl Stage) {
        let [_, arrival] = [Topic::Motion(solid), Topic::Arrival(solid)]
            .map(|topic| self.settled.remove(&topic).inspect(|place| drop(self.entries.remove(place))));
        if let Some(arrival) = arrival {
            self.gone.push(arrival + 1..=removal);
        } else if scene.is_of_world(solid) && !self.settled.contains_key(&Topic::Removal(solid)) {
            self.settle(Topic::Removal(solid), removal);
        } else {
            // The solid was removed a second time, for an earlier tick.
            self.entries.remove(&removal);
        }
    }
}
