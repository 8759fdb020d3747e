//! Which solids exist at each tick, and where. It is the same in 2D and in 3D.

use std::fmt::Debug;
use std::ops::Range;

use super::track::{Leg, Track};
use super::{Course, Path};
use crate::{Bounds, Pose, ShapeError, SolidId};

/// The most solids that may have been added or moved, counting those removed within the memory.
pub(crate) const MAX_CHANGING: usize = 4096;
/// Twice the most that a client predicts ahead.
const MEMORY_SECONDS: u32 = 4;

/// Tracks are searched in groups of this many. Solids with neighbouring ids are mostly neighbours.
const GROUP: usize = 16;

/// A world, as a timeline needs it.
pub(crate) trait Stage {
    type Solid;
    /// A solid that is ready to be put anywhere.
    type Loose: Clone + Debug;

    fn members(&self) -> &[Self::Solid];

    /// Where a solid was put, and how it moves from there.
    fn start(solid: &Self::Solid) -> (Pose, Option<&Path>);

    /// Around the solid where it was put.
    fn placed_bounds(solid: &Self::Solid) -> Option<Bounds>;

    /// Checks a solid, and gives it with its bounds in its own frame.
    fn loosen(id: SolidId, solid: &Self::Solid) -> Result<(Self::Loose, Option<Bounds>), ShapeError>;
}

#[derive(Clone, Debug)]
pub(crate) struct Timeline<W: Stage> {
    pub(crate) world: W,
    pub(crate) tick_rate: u32,
    /// For each of the world's solids, the tick from which it is gone or its track stands in for it.
    still_until: Vec<u64>,
    /// In the order of their ids.
    tracks: Vec<Track<W::Loose>>,
    /// The reach of each group of tracks.
    groups: Vec<Bounds>,
    pub(crate) next_id: SolidId,
}

impl<W: Stage> Timeline<W> {
    pub(crate) fn new(world: W, tick_rate: u32) -> Result<Self, ShapeError> {
        if !(10..=1000).contains(&tick_rate) {
            return Err(ShapeError::TickRate { value: tick_rate });
        }
        let count = world.members().len();
        let (still_until, next_id) = (vec![u64::MAX; count], SolidId::new(count as u32));
        let mut timeline = Self { world, tick_rate, still_until, tracks: Vec::new(), groups: Vec::new(), next_id };
        for index in 0..count {
            if W::start(&timeline.world.members()[index]).1.is_some() {
                timeline.track(SolidId::new(index as u32), 0)?;
            }
        }
        Ok(timeline)
    }

    pub(crate) fn add(&mut self, id: SolidId, solid: &W::Solid, tick: u64) -> Result<(), ShapeError> {
        if id < self.next_id {
            return Err(ShapeError::UsedId { solid: id });
        }
        if id.as_character().is_some() {
            return Err(ShapeError::TooMany { what: "solids ever added", limit: SolidId::CHARACTER as usize });
        }
        self.make_room(tick)?;
        self.tracks.push(self.new_track(id, solid, tick)?);
        self.regroup(self.tracks.len() - 1..self.tracks.len());
        self.next_id = SolidId::new(id.number() + 1);
        Ok(())
    }

    pub(crate) fn remove(&mut self, solid: SolidId, tick: u64) -> Result<(), ShapeError> {
        self.pose(solid, tick).ok_or(ShapeError::UnknownSolid { solid })?;
        if let Some(until) = self.still_until.get_mut(solid.number() as usize) {
            *until = tick.min(*until);
        }
        if let Ok(index) = self.find(solid) {
            self.tracks[index].life.end = tick;
        }
        Ok(())
    }

    pub(crate) fn move_along(&mut self, solid: SolidId, since: u64, start: Pose, path: Path) -> Result<(), ShapeError> {
        self.add_leg(solid, Leg { since, start, path, jumped: false })
    }

    pub(crate) fn teleport(&mut self, solid: SolidId, since: u64, start: Pose) -> Result<(), ShapeError> {
        self.add_leg(solid, Leg { since, start, path: Path::default(), jumped: true })
    }

    pub(crate) fn pose(&self, solid: SolidId, tick: u64) -> Option<Pose> {
        let still = self.still(solid, tick).map(|solid| W::start(solid).0);
        still.or_else(|| Some(self.living(solid, tick)?.pose(tick)))
    }

    pub(crate) fn course(&self, solid: SolidId, tick: u64) -> Option<Course> {
        let still =
            self.still(solid, tick).map(|solid| Course::still(W::start(solid).0.position, W::placed_bounds(solid)));
        still.or_else(|| Some(self.living(solid, tick)?.course(tick)))
    }

    /// Whether the world itself has the solid right at this tick.
    #[inline(always)]
    pub(crate) fn is_still(&self, solid: SolidId, tick: u64) -> bool {
        self.still_until.get(solid.number() as usize).is_some_and(|until| tick < *until)
    }

    pub(crate) fn displaced(&self, tick: u64) -> impl Iterator<Item = SolidId> {
        self.still_until
            .iter()
            .zip(0..)
            .filter(move |(until, _)| tick >= **until)
            .map(|(_, number)| SolidId::new(number))
    }

    pub(crate) fn has_tracks(&self) -> bool {
        !self.tracks.is_empty()
    }

    pub(crate) fn tracks_within(&self, bounds: Bounds, tick: u64) -> impl Iterator<Item = &Track<W::Loose>> {
        let near = self.groups.iter().zip(self.tracks.chunks(GROUP)).filter(move |(reach, _)| reach.meets(bounds));
        near.flat_map(|(_, tracks)| tracks).filter(move |track| track.reach.meets(bounds) && track.life.contains(&tick))
    }

    fn still(&self, solid: SolidId, tick: u64) -> Option<&W::Solid> {
        self.world.members().get(solid.number() as usize).filter(|_| self.is_still(solid, tick))
    }

    fn living(&self, solid: SolidId, tick: u64) -> Option<&Track<W::Loose>> {
        Some(&self.tracks[self.find(solid).ok()?]).filter(|track| track.life.contains(&tick))
    }

    /// A solid that is where it was put at tick `since`, and follows its path from then on.
    fn new_track(&self, id: SolidId, solid: &W::Solid, since: u64) -> Result<Track<W::Loose>, ShapeError> {
        let ((loose, bounds), (start, path)) = (W::loosen(id, solid)?, W::start(solid));
        let leg = Leg { since, start, path: path.cloned().unwrap_or_default(), jumped: true };
        Ok(Track::new(id, loose, bounds, leg, self.tick_rate))
    }

    fn add_leg(&mut self, solid: SolidId, leg: Leg) -> Result<(), ShapeError> {
        self.pose(solid, leg.since).ok_or(ShapeError::UnknownSolid { solid })?;
        if !leg.start.is_in_range() {
            return Err(ShapeError::Placement { solid, point: leg.start.position });
        }
        if !leg.path.is_sound() {
            return Err(ShapeError::Path { solid });
        }
        let memory = self.memory();
        let index = self.track(solid, leg.since)?;
        self.tracks[index].add_leg(leg, memory);
        self.regroup(index..index + 1);
        Ok(())
    }

    /// The index of the track of a solid that exists at `tick`. For one of the world's, it takes over from then on.
    fn track(&mut self, solid: SolidId, tick: u64) -> Result<usize, ShapeError> {
        if self.find(solid).is_err() {
            self.make_room(tick)?;
        }
        let index = match self.find(solid) {
            Ok(index) => index,
            Err(index) => {
                let original = self.world.members().get(solid.number() as usize);
                let mut track = self.new_track(solid, original.ok_or(ShapeError::UnknownSolid { solid })?, 0)?;
                track.life.end = self.still_until[solid.number() as usize];
                self.tracks.insert(index, track);
                self.regroup(index..self.tracks.len());
                index
            }
        };
        if let Some(until) = self.still_until.get_mut(solid.number() as usize) {
            *until = tick.min(*until);
            self.tracks[index].life.start = *until;
        }
        Ok(index)
    }

    fn make_room(&mut self, tick: u64) -> Result<(), ShapeError> {
        let oldest = tick.saturating_sub(self.memory());
        let count = self.tracks.len();
        self.tracks.retain(|track| track.life.end >= oldest);
        if self.tracks.len() < count {
            self.regroup(0..self.tracks.len());
        }
        if self.tracks.len() >= MAX_CHANGING {
            return Err(ShapeError::TooMany { what: "solids that were added or moved", limit: MAX_CHANGING });
        }
        Ok(())
    }

    /// After these tracks have changed, or changed places.
    fn regroup(&mut self, changed: Range<usize>) {
        self.groups.resize(self.tracks.len().div_ceil(GROUP), Bounds::EMPTY);
        let groups = self.groups.iter_mut().zip(self.tracks.chunks(GROUP));
        for (reach, tracks) in groups.take(changed.end.div_ceil(GROUP)).skip(changed.start / GROUP) {
            *reach = tracks.iter().fold(Bounds::EMPTY, |all, track| all.union(track.reach));
        }
    }

    fn find(&self, solid: SolidId) -> Result<usize, usize> {
        self.tracks.binary_search_by_key(&solid, |track| track.id)
    }

    fn memory(&self) -> u64 {
        (MEMORY_SECONDS * self.tick_rate).into()
    }
}
