//! A projectile as a predicted spawn: its owner sees it leave at once, and only the server lets it hit a player.

use surefoot::glam::Vec3;
use surefoot::net::{Step, Tick};
use surefoot::wire::Wire;

use super::Shooter;

/// In metres.
pub(super) const RADIUS: f32 = 0.15;
const RANGE: f32 = 50.0;
/// In m/s.
const SPEED: f32 = 25.0;
const PUSH: f32 = 7.0;
const LIFT: f32 = 5.0;

/// It flies straight until it meets something. Others are sent its launch and work out the rest, so its flight costs
/// them no updates.
#[derive(Clone, Copy, Debug, Wire)]
pub struct Rocket {
    #[wire(position)]
    origin: Vec3,
    #[wire(range = -1.0..=1.0)]
    direction: Vec3,
    launched: Tick,
    /// In metres.
    #[wire(owner_only, interpolate)]
    flown: f32,
}

impl Rocket {
    pub(super) fn launched(origin: Vec3, direction: Vec3, launched: Tick) -> Self {
        Self { origin, direction, launched, flown: 0.0 }
    }

    /// Where it is, for the server and for its owner.
    pub fn position(&self) -> Vec3 {
        self.origin + self.direction * self.flown
    }

    /// The unit direction of its flight.
    pub fn direction(&self) -> Vec3 {
        self.direction
    }

    /// Where another client draws it, given that client's `view_tick`.
    pub fn position_at(&self, tick: f64, tick_rate: u32) -> Vec3 {
        let seconds = (tick - self.launched.0 as f64) / f64::from(tick_rate);
        Self { flown: (seconds as f32 * SPEED).clamp(0.0, RANGE), ..*self }.position()
    }

    /// The step, on both ends. Returns the way that it went.
    pub(super) fn fly(&mut self, game: &Shooter, step: &Step) -> Vec3 {
        let (way, is_blocked) = game.clear_way(self.position(), self.direction * (SPEED * step.dt), step.tick);
        self.flown += SPEED * step.dt;
        if is_blocked || self.flown >= RANGE {
            step.despawn();
        }
        way
    }

    /// The velocity that it adds to a player whom it hits.
    pub(super) fn knock_back(&self) -> Vec3 {
        self.direction.with_y(0.0) * PUSH + Vec3::Y * LIFT
    }
}
