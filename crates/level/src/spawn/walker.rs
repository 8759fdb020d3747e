//! Asks the world where a player of the default size can stand and walk.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec3Swizzles};
use surefoot_collide::{Body, Layers, Queries, World};

use crate::error::Fault;
use crate::limits;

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

pub(super) struct Walker<'a> {
    world: &'a World,
    standing: Body,
    /// The part of the body above step height, which passes over whatever can be stepped on.
    upper: Body,
    /// About how many triangles all its questions have met.
    work: Cell<u64>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        let capsule = |height| Body::capsule(RADIUS, height).expect("the sizes are valid constants");
        Self { world, standing: capsule(HEIGHT), upper: capsule(HEIGHT - STEP_HEIGHT), work: Cell::new(0) }
    }

    /// Whether every answer so far was worked out. Past the limit they are all `None`.
    pub(super) fn check_work(&self) -> Result<(), Fault> {
        let advice = "too many lie over each other, so name the level's spawns";
        limits::SEARCH_WORK.check(self.work.get()).map_err(|fault| fault.and(advice))
    }

    /// Counts the triangles whose boxes lie across the body, which a question there must each try.
    fn afford(&self, ground: Vec3, reach: f32) -> Option<()> {
        let count = |_| {
            self.work.update(|work| work + 1);
            false
        };
        let is_within_limit = || self.work.get() <= limits::SEARCH_WORK.most;
        if is_within_limit() {
            self.world.ray_among(ground - Vec3::Y * reach, Vec3::Y * (HEIGHT + 2.0 * reach), Layers::ALL, &count);
        }
        is_within_limit().then_some(())
    }

    /// The ground under `to` that is reached by walking straight from the ground point `from`.
    pub(super) fn walk(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        let strides = (from.xz().distance(to) / STRIDE).ceil().clamp(1.0, MOST_STRIDES);
        (1..=strides as u32).try_fold(from, |at, stride| self.stride(at, from.xz().lerp(to, stride as f32 / strides)))
    }

    /// Where the feet rest over a ground point, if a standing player fits there.
    pub(super) fn stand(&self, ground: Vec3) -> Option<Vec3> {
        self.afford(ground, STEP_HEIGHT)?;
        let (lifted, drop) = (ground + Vec3::Y * STEP_HEIGHT, Vec3::NEG_Y * STEP_HEIGHT);
        // The lower ball alone is dropped, since a low ceiling would catch the lifted head.
        let fraction = self.world.sweep(&self.upper, lifted, drop, Layers::ALL).map_or(1.0, |hit| hit.fraction);
        let feet = lifted + drop * fraction + Vec3::Y * GAP;
        (!self.world.overlaps(&self.standing, feet, Layers::ALL)).then_some(feet)
    }

    fn stride(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        let reach = STEP_HEIGHT + from.xz().distance(to);
        self.afford(Vec3::new(to.x, from.y, to.y), reach)?;
        let above = Vec3::new(to.x, from.y + reach, to.y);
        let down = Vec3::NEG_Y * 2.0 * reach;
        let hit = self.world.ray(above, down, Layers::ALL).filter(|hit| hit.normal.y >= LEAST_FLOOR_NORMAL_Y)?;
        let ground = above + down * hit.fraction;
        let lift = Vec3::Y * STEP_HEIGHT;
        let clear = self.world.sweep(&self.upper, from + lift, ground - from, Layers::ALL).is_none();
        clear.then_some(ground)
    }
}
