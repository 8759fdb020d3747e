//! Which trigger volumes a body is in.

use glam::Vec3;

use super::Nearby;
use super::ride::Seen;
use crate::region::{Region, point};
use crate::world::Part;
use crate::{Body, SolidId, Tag};

impl Nearby<'_> {
    /// Calls `found` for each trigger that a body overlaps with its feet at `to`, or runs into on its way from `from`,
    /// in the order of their ids.
    #[inline]
    pub fn triggers(&mut self, body: &Body, from: Vec3, to: Vec3, found: impl FnMut(SolidId, Tag)) {
        let reach = body.region(point(from), point(to), 0.01);
        self.ask(reach, to + body.centre(), Part::Triggers);
        let findings = self.findings();
        if !(findings.batch.is_empty() && findings.enclosing.is_empty()) {
            self.sort_out_triggers(body, from, to, found);
        }
        // The batch no longer holds solids.
        self.covered = Region::EMPTY;
    }

    fn sort_out_triggers(&mut self, body: &Body, from: Vec3, to: Vec3, mut found: impl FnMut(SolidId, Tag)) {
        let (seen, mut last) = (self.seen, None);
        loop {
            let findings = self.findings();
            let all = findings.batch.sources().map(|source| (source.solid, source.surface));
            let all = all.chain(findings.enclosing.iter().copied());
            let Some((trigger, tag)) = all.filter(|(trigger, _)| Some(*trigger) > last).min() else { break };
            last = Some(trigger);
            let encloses = findings.enclosing.contains(&(trigger, tag));
            self.see(Seen::Only(trigger));
            // One that it was touching does not count by being on the way, or it would be left a tick late.
            if encloses
                || self.touches(body, to, 0.0)
                || (!self.touches(body, from, 0.0) && self.sweep(body, from, to - from, 0.0).is_some())
            {
                found(trigger, tag);
            }
        }
        self.seen = seen;
    }
}
