use glam::Vec3;

use super::track::Leg;
use super::{Moment, Path};
use crate::{Bounds, Pose};

/// The way of one solid from a change on, as if no other came after it. It is what someone believes who has not heard
/// of the next.
#[derive(Clone, Debug)]
pub struct Course {
    leg: Leg,
    /// Around the solid in its own frame, and around all the way.
    own: Bounds,
    reach: Bounds,
    tick_rate: f64,
}

impl Course {
    pub(super) fn new(leg: Leg, own: Bounds, tick_rate: f64) -> Self {
        Self { reach: leg.path.reach(leg.start, own), leg, own, tick_rate }
    }

    /// Of a solid at `position`, with these bounds there.
    pub(super) fn still(position: Vec3, placed: Option<Bounds>) -> Self {
        let own = placed.unwrap_or(Bounds::of_points([position])).moved(-position);
        Self::new(Leg { since: 0, start: Pose::at(position), path: Path::default(), jumped: true }, own, 1.0)
    }

    /// Whether the box around the solid passes through `bounds` in the tick that ends at `moment`.
    pub fn meets(&self, bounds: Bounds, Moment(tick): Moment) -> bool {
        let around = |tick: u64| {
            let pose = self.leg.path.pose(self.leg.start, tick.saturating_sub(self.leg.since) as f64 / self.tick_rate);
            self.own.turned(pose.rotation).moved(pose.position)
        };
        self.reach.meets(bounds) && around(tick).union(around(tick.saturating_sub(1))).meets(bounds)
    }
}
