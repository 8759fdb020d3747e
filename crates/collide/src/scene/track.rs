//! The life of one solid that comes, moves or goes.

use std::ops::Range;

use glam::Vec3;

use super::{Course, Path};
use crate::{Bounds, Pose, SolidId};

#[derive(Clone, Debug)]
pub(crate) struct Track<Loose> {
    pub(crate) id: SolidId,
    /// The ticks in which it exists.
    pub(super) life: Range<u64>,
    /// All the space that it passes through in the legs that are remembered.
    pub(super) reach: Bounds,
    /// The solid and its bounds, in its own frame.
    pub(crate) loose: Loose,
    own: Bounds,
    /// Oldest first, and never empty.
    legs: Vec<Leg>,
    tick_rate: f64,
}

/// From one change to the next.
#[derive(Clone, Debug)]
pub(super) struct Leg {
    pub(super) since: u64,
    pub(super) start: Pose,
    pub(super) path: Path,
    /// Whether it got to the start without passing through the space between.
    pub(super) jumped: bool,
}

impl<Loose> Track<Loose> {
    pub(super) fn new(id: SolidId, loose: Loose, own: Option<Bounds>, first: Leg, tick_rate: u32) -> Self {
        let (life, own) = (first.since..u64::MAX, own.unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO }));
        let mut track =
            Self { id, life, reach: Bounds::EMPTY, loose, own, legs: Vec::new(), tick_rate: tick_rate.into() };
        track.add_leg(first, 0);
        track
    }

    /// Also forgets the legs that ended more than `memory` ticks before the newest began.
    pub(super) fn add_leg(&mut self, leg: Leg, memory: u64) {
        match self.legs.binary_search_by_key(&leg.since, |leg| leg.since) {
            Ok(index) => self.legs[index] = Leg { jumped: leg.jumped || self.legs[index].jumped, ..leg },
            Err(index) => self.legs.insert(index, leg),
        }
        let oldest = self.legs[self.legs.len() - 1].since.saturating_sub(memory);
        self.legs.drain(..self.leg_index(oldest));
        let reaches = self.legs.iter().map(|leg| leg.path.reach(leg.start, self.own));
        self.reach = reaches.fold(Bounds::EMPTY, Bounds::union);
    }

    pub(crate) fn pose(&self, tick: u64) -> Pose {
        let leg = &self.legs[self.leg_index(tick)];
        leg.path.pose(leg.start, self.seconds(leg, tick))
    }

    pub(super) fn course(&self, tick: u64) -> Course {
        Course::new(self.legs[self.leg_index(tick)].clone(), self.own, self.tick_rate)
    }

    /// Where it moved from in this tick, unless it jumped.
    pub(crate) fn pose_before(&self, tick: u64) -> Option<Pose> {
        (!self.jumps_at(tick)).then(|| self.pose(tick - 1))
    }

    /// Whether the box around it meets `bounds` on the way between two poses.
    pub(crate) fn passes_through(&self, bounds: Bounds, before: Pose, now: Pose) -> bool {
        let own =
            if before.rotation == now.rotation { self.own.turned(now.rotation) } else { self.own.under_any_turn() };
        own.moved(now.position).union(own.moved(before.position)).meets(bounds)
    }

    fn jumps_at(&self, tick: u64) -> bool {
        let leg = &self.legs[self.leg_index(tick)];
        if tick <= leg.since {
            return leg.jumped || tick == 0;
        }
        leg.path.jumps_between(self.seconds(leg, tick - 1), self.seconds(leg, tick))
    }

    /// A tick that is no longer remembered gets the oldest leg.
    fn leg_index(&self, tick: u64) -> usize {
        self.legs.partition_point(|leg| leg.since <= tick).saturating_sub(1)
    }

    fn seconds(&self, leg: &Leg, tick: u64) -> f64 {
        tick.saturating_sub(leg.since) as f64 / self.tick_rate
    }
}
