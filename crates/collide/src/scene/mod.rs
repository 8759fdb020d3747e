//! A world in time.

mod course;
mod path;
mod track;

use glam::Vec3;

pub use self::course::Course;
pub use self::path::Path;
use self::track::{Leg, Track};
use crate::world::Part;
use crate::{Bounds, Gather, Geometry, Hit, Layers, Pose, ShapeError, Solid, SolidId, World};

/// The number of a tick, as a [`Scene`] counts them. Moment `n` is the end of tick `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment(pub u64);

/// A [`World`] whose solids come, move and go.
///
/// Every change says when it happens, and every question says when it is asked. So a replay or a late input finds the
/// solids where they were. Changes are remembered for four seconds; paths give a pose for any moment.
///
/// ```
/// use surefoot_collide::{Layers, Moment, Path, Scene, Shape, Solid, World};
///
/// let lift = Solid::new(Shape::cuboid([4.0, 0.2, 4.0])?).on_path(Path::steady([0.0, 1.0, 0.0], [0.0; 3]));
/// let mut scene = Scene::new(World::new([])?, 60)?;
/// let lift = scene.add(lift, Moment(0))?;
/// scene.remove(lift, Moment(600))?;
///
/// let height = |tick| scene.at(Moment(tick)).ray([0.0, 50.0, 0.0], [0.0, -50.0, 0.0], Layers::ALL).map(|hit| hit.point.y);
/// assert!((height(120).unwrap() - 2.1).abs() < 1e-4);
/// assert_eq!(height(600), None);
/// # Ok::<(), surefoot_collide::ShapeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    world: World,
    tick_rate: u32,
    /// For each of the world's solids, the tick from which it is gone or its track stands in for it.
    still_until: Vec<u64>,
    /// In the order of their ids.
    tracks: Vec<Track>,
    next_id: u32,
}

/// A [`Scene`] at one moment: the [`Geometry`] to step that tick with.
#[derive(Clone, Copy, Debug)]
pub struct SceneAt<'a> {
    scene: &'a Scene,
    tick: u64,
}

impl Scene {
    /// The most solids that may have been added or moved, counting those removed in the last four seconds.
    pub const MAX_CHANGING: usize = 4096;

    /// Twice the most that a client predicts ahead.
    const MEMORY_SECONDS: u32 = 4;

    /// A scene of `tick_rate` ticks a second, from 10 to 1,000. The world's solids set out on their paths at moment 0.
    pub fn new(world: World, tick_rate: u32) -> Result<Self, ShapeError> {
        if !(10..=1000).contains(&tick_rate) {
            return Err(ShapeError::TickRate { value: tick_rate });
        }
        let count = world.solids().len();
        let mut scene =
            Self { world, tick_rate, still_until: vec![u64::MAX; count], tracks: Vec::new(), next_id: count as u32 };
        for index in 0..count {
            if scene.world.solids()[index].path.is_some() {
                scene.track(SolidId::new(index as u32), 0)?;
            }
        }
        Ok(scene)
    }

    /// The world that it began as.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    /// The scene at the end of a tick, with the motion that its solids made during it.
    #[inline]
    pub fn at(&self, Moment(tick): Moment) -> SceneAt<'_> {
        SceneAt { scene: self, tick }
    }

    /// Adds a solid from `moment` on, which is also when it sets out on its path. Ids follow the world's, and are never
    /// used again.
    pub fn add(&mut self, solid: Solid, moment: Moment) -> Result<SolidId, ShapeError> {
        let id = self.next_id();
        self.add_as(id, &solid, moment).map(|()| id)
    }

    /// Like [`add`](Self::add), under the id that another scene gave the solid. Ids may be skipped, but must rise.
    pub fn add_as(&mut self, id: SolidId, solid: &Solid, Moment(tick): Moment) -> Result<(), ShapeError> {
        if id < self.next_id() {
            return Err(ShapeError::UsedId { solid: id });
        }
        if id.as_character().is_some() {
            return Err(ShapeError::TooMany { what: "solids ever added", limit: SolidId::CHARACTER as usize });
        }
        self.make_room(tick)?;
        self.tracks.push(Track::new(id, solid, tick, self.tick_rate)?);
        self.next_id = id.number() + 1;
        Ok(())
    }

    /// The id that [`add`](Self::add) gives next.
    pub fn next_id(&self) -> SolidId {
        SolidId::new(self.next_id)
    }

    /// Takes a solid away from `moment` on.
    pub fn remove(&mut self, solid: SolidId, moment: Moment) -> Result<(), ShapeError> {
        self.at(moment).pose(solid).ok_or(ShapeError::UnknownSolid { solid })?;
        if let Some(until) = self.still_until.get_mut(solid.number() as usize) {
            *until = moment.0.min(*until);
        }
        if let Ok(index) = self.find(solid) {
            self.tracks[index].life.end = moment.0;
        }
        Ok(())
    }

    /// Moves a solid to a pose during the tick that ends at `moment`, carrying and pushing characters. There it stays.
    pub fn move_to(&mut self, solid: SolidId, moment: Moment, pose: Pose) -> Result<(), ShapeError> {
        self.move_along(solid, moment, pose, Path::default())
    }

    /// Like [`move_to`](Self::move_to), and from there the solid follows a path. For a solid that the game moves on
    /// every tick, give [`Path::coasting`], so that clients can predict beyond the last pose that they know.
    pub fn move_along(&mut self, solid: SolidId, moment: Moment, pose: Pose, path: Path) -> Result<(), ShapeError> {
        self.add_leg(solid, Leg { since: moment.0, start: pose, path, jumped: false })
    }

    /// Puts a solid at a pose from `moment` on, without its riders and without passing through the space between.
    pub fn teleport(&mut self, solid: SolidId, moment: Moment, pose: Pose) -> Result<(), ShapeError> {
        self.add_leg(solid, Leg { since: moment.0, start: pose, path: Path::default(), jumped: true })
    }

    fn add_leg(&mut self, solid: SolidId, leg: Leg) -> Result<(), ShapeError> {
        self.at(Moment(leg.since)).pose(solid).ok_or(ShapeError::UnknownSolid { solid })?;
        if !leg.start.is_in_range() {
            return Err(ShapeError::Placement { solid, point: leg.start.position });
        }
        if !leg.path.is_sound() {
            return Err(ShapeError::Path { solid });
        }
        let memory = self.memory();
        self.track(solid, leg.since)?.add_leg(leg, memory);
        Ok(())
    }

    /// The track of a solid that exists at `tick`. For one of the world's, it takes over from then on.
    fn track(&mut self, solid: SolidId, tick: u64) -> Result<&mut Track, ShapeError> {
        if self.find(solid).is_err() {
            self.make_room(tick)?;
        }
        let index = match self.find(solid) {
            Ok(index) => index,
            Err(index) => {
                let original = self.world.solid(solid).ok_or(ShapeError::UnknownSolid { solid })?;
                let mut track = Track::new(solid, original, 0, self.tick_rate)?;
                track.life.end = self.still_until[solid.number() as usize];
                self.tracks.insert(index, track);
                index
            }
        };
        if let Some(until) = self.still_until.get_mut(solid.number() as usize) {
            *until = tick.min(*until);
            self.tracks[index].life.start = *until;
        }
        Ok(&mut self.tracks[index])
    }

    fn make_room(&mut self, tick: u64) -> Result<(), ShapeError> {
        let oldest = tick.saturating_sub(self.memory());
        self.tracks.retain(|track| track.life.end >= oldest);
        if self.tracks.len() >= Self::MAX_CHANGING {
            return Err(ShapeError::TooMany { what: "solids that were added or moved", limit: Self::MAX_CHANGING });
        }
        Ok(())
    }

    fn find(&self, solid: SolidId) -> Result<usize, usize> {
        self.tracks.binary_search_by_key(&solid, |track| track.id)
    }

    fn memory(&self) -> u64 {
        (Self::MEMORY_SECONDS * self.tick_rate).into()
    }
}

impl<'a> SceneAt<'a> {
    /// Where a solid is, if it exists now.
    pub fn pose(&self, solid: SolidId) -> Option<Pose> {
        if self.is_still(solid) {
            return self.scene.world.solid(solid).map(Solid::pose);
        }
        let track = &self.scene.tracks[self.scene.find(solid).ok()?];
        track.life.contains(&self.tick).then(|| track.pose(self.tick))
    }

    /// Where a solid goes from here if nothing changes it again, if it exists now.
    pub fn course(&self, solid: SolidId) -> Option<Course> {
        if self.is_still(solid) {
            return self.scene.world.solid(solid).map(Course::still);
        }
        let track = &self.scene.tracks[self.scene.find(solid).ok()?];
        track.life.contains(&self.tick).then(|| track.course(self.tick))
    }

    /// The first solid on a segment, as [`World::ray`] finds it.
    pub fn ray(&self, origin: impl Into<Vec3>, motion: impl Into<Vec3>, layers: Layers) -> Option<Hit> {
        let (origin, motion) = (origin.into(), motion.into());
        let still = self.scene.world.ray_among(origin, motion, layers, &|solid| self.is_still(solid));
        let tracks = self.tracks_within(Bounds { min: origin, max: origin }.swept(motion));
        let hits = still.into_iter().chain(tracks.filter_map(|track| track.ray(self.tick, origin, motion, layers)));
        hits.reduce(|a, b| if (b.fraction, b.solid) < (a.fraction, a.solid) { b } else { a })
    }

    #[inline(always)]
    fn is_still(&self, solid: SolidId) -> bool {
        self.scene.still_until.get(solid.number() as usize).is_some_and(|until| self.tick < *until)
    }

    fn tracks_within(&self, bounds: Bounds) -> impl Iterator<Item = &'a Track> {
        let tick = self.tick;
        self.scene.tracks.iter().filter(move |track| track.reach.meets(bounds) && track.life.contains(&tick))
    }

    fn gather_part(&self, part: Part, gather: &mut Gather) {
        self.scene.world.gather_among(part, gather, |solid| self.is_still(solid));
        self.tracks_within(gather.bounds()).for_each(|track| track.gather(part, self.tick, gather));
    }
}

impl Geometry for SceneAt<'_> {
    fn gather(&self, gather: &mut Gather) {
        self.gather_part(Part::Blocking, gather);
    }

    fn gather_triggers(&self, gather: &mut Gather) {
        self.gather_part(Part::Triggers, gather);
    }

    fn may_have_triggers(&self) -> bool {
        self.scene.world.may_have_triggers() || !self.scene.tracks.is_empty()
    }
}
