//! Asks the world where a player of the default size can stand and walk.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec3Swizzles};
use surefoot_collide::{Body, Bounds, Layers, Queries, World};

use crate::LoadErrorKind::TooLarge;
use crate::error::Fault;

const RADIUS: f32 = 0.35;
const HEIGHT: f32 = 1.8;
const STEP_HEIGHT: f32 = 0.4;
/// The cosine of 45 degrees, just inside the default slope limit.
pub(super) const LEAST_FLOOR_NORMAL_Y: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// Keeps a spawn clear of the floor, whatever the rounding far from the origin.
const GAP: f32 = 0.02;
const STRIDE: f32 = 1.0;
/// On a vast level strides lengthen, so that the search takes no longer.
const MOST_STRIDES: f32 = 6.0;
/// A place with more triangles than this around the body is avoided, since a question there copies them all.
const THICKET: u64 = 1 << 16;
/// How often triangles may be met. An even mesh has each of its own met about ten times.
const LEAST_WORK: u64 = 1 << 25;
const WORK_PER_TRIANGLE: u64 = 32;

pub(super) struct Walker<'a> {
    world: &'a World,
    standing: Body,
    /// The part of the body above step height, which passes over whatever can be stepped on.
    upper: Body,
    /// About how many triangles all its questions have met.
    work: Cell<u64>,
    most_work: u64,
}

impl<'a> Walker<'a> {
    pub(super) fn new(world: &'a World, triangles: usize) -> Self {
        let capsule = |height| Body::capsule(RADIUS, height).expect("the sizes are valid constants");
        Self {
            world,
            standing: capsule(HEIGHT),
            upper: capsule(HEIGHT - STEP_HEIGHT),
            work: Cell::new(0),
            most_work: LEAST_WORK + WORK_PER_TRIANGLE * triangles as u64,
        }
    }

    /// Whether every answer so far was worked out. Past the limit they are all `None`.
    pub(super) fn check_work(&self) -> Result<(), Fault> {
        if self.work.get() > self.most_work {
            return Err(TooLarge.because("too many triangles lie over each other to search for spawns; name some"));
        }
        Ok(())
    }

    /// Counts the work of questions about a body between two ground points. `None` if they are not to be asked.
    fn afford(&self, from: Vec3, to: Vec3, reach: f32) -> Option<()> {
        if self.work.get() > self.most_work {
            return None;
        }
        let room = Vec3::new(RADIUS, reach, RADIUS);
        let around = Bounds { min: from.min(to) - room, max: from.max(to) + room + Vec3::Y * HEIGHT };
        let pieces = self.world.pieces_within(around) as u64;
        // Counting them costs less than trying them.
        self.work.update(|work| work + if pieces > THICKET { pieces / 4 } else { pieces });
        (pieces <= THICKET).then_some(())
    }

    /// The ground under `to` that is reached by walking straight from the ground point `from`.
    pub(super) fn walk(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        let strides = (from.xz().distance(to) / STRIDE).ceil().clamp(1.0, MOST_STRIDES);
        (1..=strides as u32).try_fold(from, |at, stride| self.stride(at, from.xz().lerp(to, stride as f32 / strides)))
    }

    /// Where the feet rest over a ground point, if a standing player fits there.
    pub(super) fn stand(&self, ground: Vec3) -> Option<Vec3> {
        self.afford(ground, ground, STEP_HEIGHT)?;
        let (lifted, drop) = (ground + Vec3::Y * STEP_HEIGHT, Vec3::NEG_Y * STEP_HEIGHT);
        // The lower ball alone is dropped, since a low ceiling would catch the lifted head.
        let fraction = self.world.sweep(&self.upper, lifted, drop, Layers::ALL).map_or(1.0, |hit| hit.fraction);
        let feet = lifted + drop * fraction + Vec3::Y * GAP;
        (!self.world.overlaps(&self.standing, feet, Layers::ALL)).then_some(feet)
    }

    fn stride(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        let reach = STEP_HEIGHT + from.xz().distance(to);
        self.afford(from, Vec3::new(to.x, from.y, to.y), reach)?;
        let above = Vec3::new(to.x, from.y + reach, to.y);
        let down = Vec3::NEG_Y * 2.0 * reach;
        let hit = self.world.ray(above, down, Layers::ALL).filter(|hit| hit.normal.y >= LEAST_FLOOR_NORMAL_Y)?;
        let ground = above + down * hit.fraction;
        let lift = Vec3::Y * STEP_HEIGHT;
        let clear = self.world.sweep(&self.upper, from + lift, ground - from, Layers::ALL).is_none();
        clear.then_some(ground)
    }
}
