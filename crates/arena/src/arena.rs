use std::hash::Hash;

use glam::Vec2;
use surefoot_collide::math;
use surefoot_wire::Space;

use crate::camera::framing;
use crate::figures::hashed_point;
use crate::walls::PUSHES;
use crate::{ArenaSettings, Circle, Fingerprint, Grid, Hit, MassRules, Obstacle, SettingsError, State, Walls};
use surefoot_collide::Bounds2d;

/// How many places a spawn is tried at.
const SPAWN_TRIES: u32 = 32;
/// Others see positions in steps of this share of a new player's radius.
const POSITION_STEP: f32 = 1.0 / 128.0;

/// The world: a rectangle with obstacles in it. It is solved analytically, so every machine gets the same answers.
#[derive(Clone, Debug)]
pub struct Arena {
    rules: MassRules,
    bounds: Bounds2d,
    obstacles: Vec<Obstacle>,
    obstacle_grid: Grid<usize>,
}

impl Arena {
    /// An empty world of the settings' size.
    pub fn new(settings: &ArenaSettings) -> Result<Self, SettingsError> {
        let (rules, bounds) = (MassRules::new(settings)?, settings.bounds());
        Ok(Self { rules, bounds, obstacles: Vec::new(), obstacle_grid: Grid::over(bounds, settings.cell_size) })
    }

    /// Adds obstacles. A client and its server must add the same, in the same order.
    #[must_use]
    pub fn with_obstacles(mut self, obstacles: impl IntoIterator<Item = Obstacle>) -> Self {
        for obstacle in obstacles {
            self.obstacle_grid.place(self.obstacles.len(), obstacle.bounding_circle());
            self.obstacles.push(obstacle);
        }
        self
    }

    /// Its edges.
    pub fn bounds(&self) -> Bounds2d {
        self.bounds
    }

    /// Its obstacles, in the order in which they were added.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// An empty grid over this world, for whatever the game keeps in it.
    pub fn grid<Id: Copy + Eq + Hash>(&self) -> Grid<Id> {
        Grid::over(self.bounds, self.rules.settings.cell_size)
    }

    /// What a player must be told of: all that its camera shows, all its pieces, and `interest_margin` around both.
    pub fn interest<const PIECES: usize>(&self, player: &State<PIECES>) -> Option<Bounds2d> {
        let (view, pieces) = (framing(&self.rules, player)?.bounds(), self.rules.bounds(player)?);
        Some(view.union(pieces).grown(self.rules.settings.interest_margin))
    }

    /// A place for a new circle, outside the walls, that `accept` agrees to. Pass another `seed` each time.
    ///
    /// It tries 32 places. If none will do, ask again in a later tick or for less.
    pub fn spawn_point(&self, seed: u64, radius: f32, mut accept: impl FnMut(Circle) -> bool) -> Option<Vec2> {
        let room = self.bounds.shrunk([radius; 2]);
        let mut places = (0..SPAWN_TRIES).map(|index| Circle::new(hashed_point(room, seed, index), radius));
        places.find(|&circle| !self.overlaps(circle) && accept(circle)).map(|circle| circle.centre)
    }

    /// The range and the precision in which netcode should send positions in this world.
    pub fn space(&self) -> Space {
        let (settings, size) = (&self.rules.settings, self.bounds.size().max_element());
        let mut space = Space::default().centred_on(self.bounds.centre().extend(0.0)).with_size(size);
        let step = self.rules.radius(settings.start_mass) * POSITION_STEP;
        space.resolution = step.clamp(size / (1 << 24) as f32, size / 1024.0);
        space.max_speed = math::max(1.0, settings.speed + math::max(settings.split_speed, settings.eject_speed));
        space
    }

    /// Its edges and obstacles, for a handshake to compare.
    pub fn fingerprint(&self) -> Fingerprint {
        let obstacles = Fingerprint::default().with("all", &self.obstacles).hash();
        let bounds = [self.bounds.min, self.bounds.max].map(<[f32; 2]>::from);
        Fingerprint::default().with("bounds", &bounds).with("obstacles", &obstacles)
    }

    #[inline]
    fn obstacles_near(&self, area: Bounds2d) -> impl Iterator<Item = &Obstacle> {
        self.obstacle_grid.within(area).map(|(index, _)| &self.obstacles[index])
    }

    /// Each edge is a plane, with the room that is left to it.
    #[inline]
    fn edge_hit(&self, circle: Circle, motion: Vec2) -> Option<Hit> {
        let room = self.bounds.shrunk([circle.radius; 2]);
        [Vec2::X, Vec2::Y].into_iter().fold(None, |first, axis| {
            let (edge, normal) = if motion.dot(axis) > 0.0 { (room.max, -axis) } else { (room.min, axis) };
            Hit::sooner(first, Hit::blocking((edge - circle.centre).dot(axis) / motion.dot(axis), normal, motion))
        })
    }
}

impl Walls for Arena {
    #[inline]
    fn sweep(&self, circle: Circle, motion: Vec2) -> Option<Hit> {
        let edge = self.edge_hit(circle, motion);
        if self.obstacles.is_empty() {
            return edge;
        }
        let path = circle.bounds().union(Circle { centre: circle.centre + motion, ..circle }.bounds());
        self.obstacles_near(path).map(|obstacle| obstacle.sweep(circle, motion)).fold(edge, Hit::sooner)
    }

    #[inline]
    fn push_out(&self, circle: Circle) -> Vec2 {
        let room = self.bounds.shrunk([circle.radius; 2]);
        let mut circle = Circle { centre: room.nearest(circle.centre), ..circle };
        for _ in 0..if self.obstacles.is_empty() { 0 } else { PUSHES } {
            let start = circle.centre;
            for obstacle in self.obstacles_near(circle.bounds()) {
                let (way, gap) = obstacle.separation(circle);
                if gap < 0.0 {
                    circle.centre = room.nearest(circle.centre - way * gap);
                }
            }
            if circle.centre == start {
                break;
            }
        }
        circle.centre
    }

    fn overlaps(&self, circle: Circle) -> bool {
        let is_too_large = 2.0 * circle.radius > self.bounds.size().min_element();
        is_too_large
            || self.bounds.shrunk([circle.radius; 2]).nearest(circle.centre) != circle.centre
            || self.obstacles_near(circle.bounds()).any(|obstacle| obstacle.separation(circle).1 < 0.0)
    }
}
