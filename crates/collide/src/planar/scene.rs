use super::pose::Placement;
use super::{Gather2d, Geometry2d, Path2d, Pose2d, Solid2d, World2d};
use crate::scene::{Stage, Timeline};
use crate::{Bounds, Course, Moment, Path, Pose, ShapeError, SolidId};

/// A [`World2d`] whose solids come, move and go. It keeps time as a [`Scene`](crate::Scene) does, with the same limits.
#[derive(Clone, Debug)]
pub struct Scene2d(Timeline<World2d>);

/// A [`Scene2d`] at one moment: the [`Geometry2d`] to step that tick with.
#[derive(Clone, Copy, Debug)]
pub struct SceneAt2d<'a> {
    timeline: &'a Timeline<World2d>,
    tick: u64,
}

impl Scene2d {
    /// A scene of `tick_rate` ticks a second, from 10 to 1,000. The world's solids set out on their paths at moment 0.
    pub fn new(world: World2d, tick_rate: u32) -> Result<Self, ShapeError> {
        Timeline::new(world, tick_rate).map(Self)
    }

    /// The world that it began as.
    pub fn world(&self) -> &World2d {
        &self.0.world
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        self.0.tick_rate
    }

    /// The scene at the end of a tick, with the motion that its solids made during it.
    #[inline]
    pub fn at(&self, Moment(tick): Moment) -> SceneAt2d<'_> {
        SceneAt2d { timeline: &self.0, tick }
    }

    /// Adds a solid from `moment` on, which is also when it sets out on its path.
    pub fn add(&mut self, solid: Solid2d, moment: Moment) -> Result<SolidId, ShapeError> {
        let id = self.next_id();
        self.add_as(id, &solid, moment).map(|()| id)
    }

    /// Like [`add`](Self::add), under the id that another scene gave the solid. Ids may be skipped, but must rise.
    #[doc(hidden)]
    pub fn add_as(&mut self, id: SolidId, solid: &Solid2d, moment: Moment) -> Result<(), ShapeError> {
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
    pub fn move_to(&mut self, solid: SolidId, moment: Moment, pose: Pose2d) -> Result<(), ShapeError> {
        self.move_along(solid, moment, pose, Path2d::default())
    }

    /// Like [`move_to`](Self::move_to), and from there the solid follows a path.
    pub fn move_along(&mut self, solid: SolidId, moment: Moment, pose: Pose2d, path: Path2d) -> Result<(), ShapeError> {
        self.0.move_along(solid, moment.0, pose.in_space(), path.0)
    }

    /// Puts a solid at a pose from `moment` on, without its riders and without passing through the space between.
    pub fn teleport(&mut self, solid: SolidId, moment: Moment, pose: Pose2d) -> Result<(), ShapeError> {
        self.0.teleport(solid, moment.0, pose.in_space())
    }
}

impl SceneAt2d<'_> {
    /// The solids of its first world that have a path, or have been moved or removed by now. All others are where they were put.
    pub fn displaced(&self) -> impl Iterator<Item = SolidId> {
        self.timeline.displaced(self.tick)
    }

    /// Where a solid is, if it exists now.
    pub fn pose(&self, solid: SolidId) -> Option<Pose2d> {
        self.timeline.pose(solid, self.tick).map(Pose2d::from_space)
    }

    /// Where a solid goes from here if nothing changes it again, if it exists now. Its plane is that of z = 0.
    #[doc(hidden)]
    pub fn course(&self, solid: SolidId) -> Option<Course> {
        self.timeline.course(solid, self.tick)
    }
}

impl Geometry2d for SceneAt2d<'_> {
    fn gather(&self, gather: &mut Gather2d) {
        let (Self { timeline, tick }, bounds) = (*self, gather.bounds().in_space());
        timeline.world.gather_among(gather, &|solid| timeline.is_still(solid, tick));
        for track in timeline.tracks_within(bounds, tick) {
            let now = track.pose(tick);
            let before = track.pose_before(tick).unwrap_or(now);
            if track.passes_through(bounds, before, now) {
                gather.add_placed(track.id, &track.loose, Some(Placement::of(before)), Placement::of(now));
            }
        }
    }
}

impl Stage for World2d {
    type Solid = Solid2d;
    type Loose = Solid2d;

    fn members(&self) -> &[Solid2d] {
        self.solids()
    }

    fn start(solid: &Solid2d) -> (Pose, Option<&Path>) {
        (solid.pose().in_space(), solid.path.as_ref().map(|path| &path.0))
    }

    fn placed_bounds(solid: &Solid2d) -> Option<Bounds> {
        solid.bounds().map(|bounds| bounds.in_space())
    }

    fn loosen(id: SolidId, solid: &Solid2d) -> Result<(Solid2d, Option<Bounds>), ShapeError> {
        solid.check(id)?;
        let loose = solid.clone().at([0.0; 2]).turned(0.0);
        Ok((loose.clone(), Self::placed_bounds(&loose)))
    }
}
