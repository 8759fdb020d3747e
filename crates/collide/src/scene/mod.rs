//! A world in time.

mod course;
mod path;
mod timeline;
mod track;

use glam::Vec3;

pub use self::course::Course;
pub use self::path::Path;
pub(crate) use self::timeline::{Stage, Timeline};
use self::track::Track;
use crate::world::Part;
use crate::{Bounds, Gather, Geometry, Hit, Layers, Pose, Rotation, ShapeError, Solid, SolidId, World};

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
pub struct Scene(Timeline<World>);

/// A [`Scene`] at one moment: the [`Geometry`] to step that tick with.
#[derive(Clone, Copy, Debug)]
pub struct SceneAt<'a> {
    timeline: &'a Timeline<World>,
    tick: u64,
}

impl Scene {
    /// The most solids that may have been added or moved, counting those removed in the last four seconds.
    #[doc(hidden)]
    pub const MAX_CHANGING: usize = timeline::MAX_CHANGING;

    /// A scene of `tick_rate` ticks a second, from 10 to 1,000. The world's solids set out on their paths at moment 0.
    pub fn new(world: World, tick_rate: u32) -> Result<Self, ShapeError> {
        Timeline::new(world, tick_rate).map(Self)
    }

    /// The world that it began as.
    pub fn world(&self) -> &World {
        &self.0.world
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        self.0.tick_rate
    }

    /// The scene at the end of a tick, with the motion that its solids made during it.
    #[inline]
    pub fn at(&self, Moment(tick): Moment) -> SceneAt<'_> {
        SceneAt { timeline: &self.0, tick }
    }

    /// Adds a solid from `moment` on, which is also when it sets out on its path. Ids follow the world's, and are never
    /// used again.
    pub fn add(&mut self, solid: Solid, moment: Moment) -> Result<SolidId, ShapeError> {
        let id = self.next_id();
        self.add_as(id, &solid, moment).map(|()| id)
    }

    /// Like [`add`](Self::add), under the id that another scene gave the solid. Ids may be skipped, but must rise.
    #[doc(hidden)]
    pub fn add_as(&mut self, id: SolidId, solid: &Solid, moment: Moment) -> Result<(), ShapeError> {
        self.0.add(id, solid, moment.0)
    }

    /// The id that [`add`](Self::add) gives next.
    pub fn next_id(&self) -> SolidId {
        self.0.next_id
    }

    /// Takes a solid away from `moment` on.
    pub fn remove(&mut self, solid: SolidId, moment: Moment) -> Result<(), ShapeError> {
        self.0.remove(solid, moment.0)
    }

    /// Moves a solid to a pose during the tick that ends at `moment`, carrying and pushing characters. There it stays.
    pub fn move_to(&mut self, solid: SolidId, moment: Moment, pose: Pose) -> Result<(), ShapeError> {
        self.move_along(solid, moment, pose, Path::default())
    }

    /// Like [`move_to`](Self::move_to), and from there the solid follows a path. For a solid that the game moves on
    /// every tick, give [`Path::coasting`], so that clients can predict beyond the last pose that they know.
    pub fn move_along(&mut self, solid: SolidId, moment: Moment, pose: Pose, path: Path) -> Result<(), ShapeError> {
        self.0.move_along(solid, moment.0, pose, path)
    }

    /// Puts a solid at a pose from `moment` on, without its riders and without passing through the space between.
    pub fn teleport(&mut self, solid: SolidId, moment: Moment, pose: Pose) -> Result<(), ShapeError> {
        self.0.teleport(solid, moment.0, pose)
    }
}

impl SceneAt<'_> {
    /// The solids of its first world that have a path, or have been moved or removed by now. All others are where they were put.
    pub fn displaced(&self) -> impl Iterator<Item = SolidId> {
        self.timeline.displaced(self.tick)
    }

    /// Where a solid is, if it exists now.
    pub fn pose(&self, solid: SolidId) -> Option<Pose> {
        self.timeline.pose(solid, self.tick)
    }

    /// Where a solid goes from here if nothing changes it again, if it exists now.
    #[doc(hidden)]
    pub fn course(&self, solid: SolidId) -> Option<Course> {
        self.timeline.course(solid, self.tick)
    }

    /// The first solid on a segment, as [`World::ray`] finds it.
    pub fn ray(&self, origin: impl Into<Vec3>, motion: impl Into<Vec3>, layers: Layers) -> Option<Hit> {
        let (Self { timeline, tick }, origin, motion) = (*self, origin.into(), motion.into());
        let still = timeline.world.ray_among(origin, motion, layers, &|solid| timeline.is_still(solid, tick));
        let tracks = timeline.tracks_within(Bounds { min: origin, max: origin }.swept(motion), tick);
        let hits = still.into_iter().chain(tracks.filter_map(|track| track.ray(tick, origin, motion, layers)));
        hits.reduce(|a, b| if (b.fraction, b.solid) < (a.fraction, a.solid) { b } else { a })
    }

    fn gather_part(&self, part: Part, gather: &mut Gather) {
        let Self { timeline, tick } = *self;
        timeline.world.gather_among(part, gather, |solid| timeline.is_still(solid, tick));
        timeline.tracks_within(gather.bounds(), tick).for_each(|track| track.gather(part, tick, gather));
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
        self.timeline.world.may_have_triggers() || self.timeline.has_tracks()
    }
}

impl Stage for World {
    type Solid = Solid;
    /// Of the solid alone.
    type Loose = Self;

    fn members(&self) -> &[Solid] {
        self.solids()
    }

    fn start(solid: &Solid) -> (Pose, Option<&Path>) {
        (solid.pose(), solid.path.as_ref())
    }

    fn placed_bounds(solid: &Solid) -> Option<Bounds> {
        solid.pieces().map(|piece| piece.bounds()).reduce(Bounds::union)
    }

    fn loosen(id: SolidId, solid: &Solid) -> Result<(Self, Option<Bounds>), ShapeError> {
        solid.check(id)?;
        let alone = Self::new([solid.clone().at(Vec3::ZERO).turned(Rotation::IDENTITY)])?;
        Ok((alone.clone(), alone.bounds()))
    }
}

impl Track<World> {
    fn gather(&self, part: Part, tick: u64, gather: &mut Gather) {
        let solid = &self.loose.solids()[0];
        if solid.is_trigger() != (part == Part::Triggers) || !solid.layers().intersects(gather.layers()) {
            return;
        }
        let now = self.pose(tick);
        let before = if part == Part::Triggers { now } else { self.pose_before(tick).unwrap_or(now) };
        if self.passes_through(gather.bounds(), before, now) {
            gather.solid(self.id, solid.surface());
            if part == Part::Blocking {
                gather.moved(before, now);
            }
            self.loose.gather_placed(part, gather, now);
        }
    }

    fn ray(&self, tick: u64, origin: Vec3, motion: Vec3, layers: Layers) -> Option<Hit> {
        let pose = self.pose(tick);
        let hit = self.loose.ray(pose.to_own(origin), pose.rotation.inverse() * motion, layers)?;
        Some(Hit { point: origin + motion * hit.fraction, normal: pose.rotation * hit.normal, solid: self.id, ..hit })
    }
}
