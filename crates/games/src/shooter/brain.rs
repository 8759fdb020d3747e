//! How a bot plays. Its command changes on every tick, so a replay with the wrong input cannot go unnoticed.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::collide::{Layers, World, math};
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{Buttons, Command, FirstPersonState, Look};

/// How far it looks for a way on, in metres.
const SIGHT: f32 = 12.0;
/// It turns away from a wall that is nearer than this, in metres.
const TOO_NEAR: f32 = 1.5;
/// Degrees a tick.
const TURN_RATE: f32 = 9.0;

#[derive(Debug)]
pub(super) struct Brain {
    random: Pcg32,
    /// The way that it wants to face.
    heading: f32,
    gait: Gait,
    ticks_left: u32,
}

#[derive(Clone, Copy, Debug)]
enum Gait {
    Run,
    Sprint,
    Crouch,
    /// -1 is to the left and 1 to the right.
    Strafe(f32),
    Hop,
    CrouchJump,
}

impl Brain {
    pub(super) fn new(seed: u64) -> Self {
        Self { random: Pcg32::seed_from_u64(seed), heading: 0.0, gait: Gait::Run, ticks_left: 0 }
    }

    pub(super) fn decide(&mut self, me: &FirstPersonState, world: &World) -> Command {
        if self.ticks_left == 0 || room_ahead(me, self.heading, world) < TOO_NEAR {
            self.choose_anew(me, world);
        }
        self.ticks_left -= 1;

        let turn = math::wrap_degrees(self.heading - me.look.yaw()).clamp(-TURN_RATE, TURN_RATE);
        let yaw = me.look.yaw() + turn + self.random.random_range(-1.0..1.0);
        let pitch = 0.95 * me.look.pitch() + self.random.random_range(-2.0..2.0);
        let (movement, buttons) = self.controls(me);
        Command::new(movement, yaw, pitch, buttons)
    }

    fn choose_anew(&mut self, me: &FirstPersonState, world: &World) {
        let headings = [60.0, 120.0, 180.0, 180.0].map(|arc| self.heading + self.random.random_range(-arc..arc));
        let ways = headings.map(|heading| (heading, room_ahead(me, heading, world)));
        let (heading, _) = ways.into_iter().fold(ways[0], |best, way| if way.1 > best.1 { way } else { best });
        self.heading = math::wrap_degrees(heading);
        self.ticks_left = self.random.random_range(20..100);
        self.gait = match self.random.random_range(0..10) {
            0..3 => Gait::Run,
            3 => Gait::Sprint,
            4 => Gait::Crouch,
            5 => Gait::Strafe(-1.0),
            6 => Gait::Strafe(1.0),
            7 => Gait::CrouchJump,
            _ => Gait::Hop,
        };
    }

    fn controls(&mut self, me: &FirstPersonState) -> (Vec2, Buttons) {
        // A hop from a standstill goes nowhere.
        let jump = Buttons::JUMP.when(me.is_grounded() && me.velocity.length() > 5.0 && self.random.random_bool(0.5));
        match self.gait {
            Gait::Run => (Vec2::Y, Buttons::empty()),
            Gait::Sprint => (Vec2::Y, Buttons::SPRINT),
            Gait::Crouch => (Vec2::Y, Buttons::CROUCH),
            Gait::Strafe(side) => (Vec2::new(side, 0.6), Buttons::empty()),
            Gait::Hop => (Vec2::new(self.random.random_range(-0.3..0.3), 1.0), jump),
            Gait::CrouchJump => (Vec2::Y, jump | Buttons::CROUCH.when(!me.is_grounded())),
        }
    }
}

/// The metres to the nearest thing at chest height.
fn room_ahead(me: &FirstPersonState, heading: f32, world: &World) -> f32 {
    let way = Look::new(heading, 0.0).forward_flat() * SIGHT;
    world.ray(me.position + Vec3::Y * 1.2, way, Layers::ALL).map_or(SIGHT, |hit| hit.fraction * SIGHT)
}
