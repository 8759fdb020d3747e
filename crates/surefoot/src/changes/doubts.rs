//! The evidence that a client may have predicted a step without a change that bears on it.

use std::collections::BTreeMap;

use surefoot_collide::__private::Course;
use surefoot_collide::{Bounds, Moment, SolidId};
use surefoot_net::{ClientId, Step, Tick};

use super::journal::Entry;

#[derive(Debug, Default)]
pub(crate) struct Doubts<'a>(BTreeMap<ClientId, Vec<Doubt<'a>>>);

#[derive(Debug)]
struct Doubt<'a> {
    since: Tick,
    /// Where a solid is, or where the client may have it. `None` is everywhere.
    course: Option<&'a Course>,
}

impl<'a> Doubts<'a> {
    /// Each of the `outstanding` changes comes with whether it has just been acknowledged. `belief` is where the client
    /// had a solid before them all.
    pub(super) fn add(
        &mut self,
        client: ClientId,
        now: Tick,
        outstanding: impl Iterator<Item = (&'a Entry, bool)>,
        belief: impl Fn(SolidId) -> Option<&'a Course>,
    ) {
        let mut beliefs = BTreeMap::new();
        for (entry, is_acknowledged) in outstanding.filter(|(entry, _)| entry.tick <= now) {
            let since = entry.tick;
            match entry.topic.solid() {
                Some(solid) if is_acknowledged => drop(beliefs.insert(solid, entry.after.as_ref())),
                None if is_acknowledged => {}
                Some(solid) => {
                    // It differs from `before` only if moves were skipped, and once for each solid is enough.
                    let believed = beliefs.insert(solid, None).unwrap_or_else(|| belief(solid));
                    let courses = believed.into_iter().chain(&entry.before).chain(&entry.after);
                    self.0.entry(client).or_default().extend(courses.map(Some).map(|course| Doubt { since, course }));
                }
                None => self.0.entry(client).or_default().push(Doubt { since, course: None }),
            }
        }
    }

    /// Whether the step that a character is about to take could go otherwise on its client. `felt` gives all the space
    /// that the step depends on.
    pub(crate) fn concern(&self, step: &Step, felt: impl FnOnce() -> Bounds) -> bool {
        let Some(doubts) = self.0.get(&step.owner) else { return false };
        let felt = felt();
        let is_felt = |course: &Course| course.meets(felt, Moment(step.tick.0));
        doubts.iter().any(|doubt| doubt.since <= step.tick && doubt.course.is_none_or(is_felt))
    }
}
