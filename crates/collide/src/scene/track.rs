//! The life of one solid that comes, moves or goes.

use std::ops::Range;

use glam::Vec3;

use super::{Course, Path};
use crate::world::Part;
use crate::{Bounds, Gather, Hit, Layers, Pose, Rotation, ShapeError, Solid, SolidId, World};

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub(super) id: SolidId,
    /// The ticks in which it exists.
    pub(super) life: Range<u64>,
    /// All the space that it passes through in the legs that are remembered.
    pub(super) reach: Bounds,
    /// The solid alone, in its own frame.
    own: World,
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

impl Track {
    /// A solid that is where it was put at tick `since`, and follows its path from then on.
    pub(super) fn new(id: SolidId, solid: &Solid, since: u64, tick_rate: u32) -> Result<Self, ShapeError> {
        solid.check(id)?;
        let own = World::new([solid.clone().at(Vec3::ZERO).turned(Rotation::IDENTITY)])?;
        let leg = Leg { since, start: solid.pose(), path: solid.path.clone().unwrap_or_default(), jumped: true };
        let mut track = Self {
            id,
            life: since..u64::MAX,
            reach: Bounds::EMPTY,
            own,
            legs: Vec::new(),
            tick_rate: tick_rate.into(),
        };
        track.add_leg(leg, 0);
        Ok(track)
    }

    pub(super) fn solid(&self) -> &Solid {
        &self.own.solids()[0]
    }

    /// Also forgets the legs that ended more than `memory` ticks before the newest began.
    pub(super) fn add_leg(&mut self, leg: Leg, memory: u64) {
        match self.legs.binary_search_by_key(&leg.since, |leg| leg.since) {
            Ok(index) => self.legs[index] = Leg { jumped: leg.jumped || self.legs[index].jumped, ..leg },
            Err(index) => self.legs.insert(index, leg),
        }
        let oldest = self.legs[self.legs.len() - 1].since.saturating_sub(memory);
        self.legs.drain(..self.leg_index(oldest));
        let reaches = self.legs.iter().map(|leg| leg.path.reach(leg.start, self.own_bounds()));
        self.reach = reaches.fold(Bounds::EMPTY, Bounds::union);
    }

    pub(super) fn pose(&self, tick: u64) -> Pose {
        let leg = &self.legs[self.leg_index(tick)];
        leg.path.pose(leg.start, self.seconds(leg, tick))
    }

    pub(super) fn course(&self, tick: u64) -> Course {
        Course::new(self.legs[self.leg_index(tick)].clone(), self.own_bounds(), self.tick_rate)
    }

    pub(super) fn gather(&self, part: Part, tick: u64, gather: &mut Gather) {
        let solid = self.solid();
        if solid.is_trigger() != (part == Part::Triggers) || !solid.layers().intersects(gather.layers()) {
            return;
        }
        let now = self.pose(tick);
        let before = if part == Part::Triggers || self.jumps_at(tick) { now } else { self.pose(tick - 1) };
        let turns = before.rotation != now.rotation;
        let own = if turns { self.own_bounds().under_any_turn() } else { self.own_bounds().turned(now.rotation) };
        if own.moved(now.position).union(own.moved(before.position)).meets(gather.bounds()) {
            gather.solid(self.id, solid.surface());
            if part == Part::Blocking {
                gather.moved(before, now);
            }
            self.own.gather_placed(part, gather, now);
        }
    }

    pub(super) fn ray(&self, tick: u64, origin: Vec3, motion: Vec3, layers: Layers) -> Option<Hit> {
        let pose = self.pose(tick);
        let hit = self.own.ray(pose.to_own(origin), pose.rotation.inverse() * motion, layers)?;
        Some(Hit { point: origin + motion * hit.fraction, normal: pose.rotation * hit.normal, solid: self.id, ..hit })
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

    fn own_bounds(&self) -> Bounds {
        self.own.bounds().unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO })
    }
}
