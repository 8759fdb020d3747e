//! One character during one tick, as controllers and modes see it.

mod chassis;
mod legs;
mod modes;
mod tick;
mod upright;

use std::fmt;

use glam::Vec3;
use surefoot_collide::{Body, Contact, Geometry, Hit, Rotation, SolidId, Tag, math};
use surefoot_wire::Wire;

pub(crate) use self::chassis::{Chassis, blocking_layers, capsule, chassis};
pub(crate) use self::legs::Jumping;
use crate::mover::{Mover, level};
use crate::{Character, Ground, Intent};

/// A character in the middle of a tick: what a [`Mode`](crate::Mode) moves it with.
///
/// Points and directions are in the character's own frame, so +Y is its up wherever gravity points, and directions from
/// a [`Look`](crate::Look) need no turning. The frame's origin moves between ticks: to remember a point, take it
/// [`to_world`](Self::to_world).
pub struct Motor<'a> {
    pub(crate) mover: Mover<'a>,
    pub(crate) character: &'a mut Character,
    pub(crate) intent: Intent,
    /// The intent's, worked out first so that the processor does its trigonometry while the gather waits for memory.
    pub(crate) direction: Vec3,
    pub(crate) scales: Scales,
    chassis: &'a Chassis,
    world: &'a dyn Geometry,
    /// `None` while up is +Y.
    rotation: Option<Rotation>,
    dt: f32,
    /// Where the feet began.
    start: Vec3,
    /// The velocity of the conveyor that it began on.
    belt: Vec3,
    has_moved: bool,
}

/// The scales of a character's modifiers and of the surface underfoot, multiplied together.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scales {
    /// For the speed that it wants.
    pub speed: f32,
    /// For acceleration.
    pub acceleration: f32,
    /// For friction and braking.
    pub friction: f32,
    /// For gravity.
    pub gravity: f32,
    /// For the height of a jump.
    pub jump: f32,
}

impl Motor<'_> {
    /// What the player asks for, less what modifiers deny.
    pub fn intent(&self) -> Intent {
        self.intent
    }

    /// The length of the tick, in seconds.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// What modifiers and the surface do to movement.
    pub fn scales(&self) -> Scales {
        self.scales
    }

    /// The controller's gravity, scaled, in m/s².
    #[inline]
    pub fn gravity(&self) -> f32 {
        self.chassis.gravity * self.scales.gravity
    }

    /// The state. Its position, velocity and ground are still those of the last tick.
    pub fn character(&self) -> &Character {
        self.character
    }

    /// Its shape at the moment.
    pub fn body(&self) -> &Body {
        self.mover.body
    }

    /// Where its feet are.
    pub fn feet(&self) -> Vec3 {
        self.mover.at
    }

    /// In m/s, and relative to the platform if it began the tick on one.
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.mover.velocity
    }

    /// Any upward part takes it off the ground. A velocity that is not finite counts as none.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) {
        self.mover.velocity = self.limit_speed(velocity.into());
        if self.mover.velocity.y > 0.0 {
            self.mover.leave_ground();
        }
    }

    /// What it stands on.
    #[inline]
    pub fn ground(&self) -> Option<Ground> {
        self.mover.ground()
    }

    /// The unit normal of the ground.
    pub fn ground_normal(&self) -> Option<Vec3> {
        self.mover.ground_normal()
    }

    /// What it touches.
    pub fn contacts(&self) -> &[Contact] {
        self.mover.contacts
    }

    /// A point of its own frame, in the world.
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.character.position + self.mover.body.to_world(point)
    }

    /// A point of the world, in its own frame.
    pub fn to_own(&self, point: Vec3) -> Vec3 {
        self.own_direction(point - self.character.position - self.mover.body.to_world(Vec3::ZERO))
    }

    /// The velocity of a solid that is near, at one of its points.
    pub fn velocity_of(&self, solid: SolidId, point: Vec3) -> Vec3 {
        self.mover.velocity_of(solid, point, self.dt)
    }

    /// What the body would hit if it moved by `motion`, of up to 100 m. The free share ends a skin's width before it.
    pub fn sweep(&mut self, motion: Vec3) -> Option<Hit> {
        self.mover.trace(within_reach(motion)?).map(|(fraction, contact)| contact.hit(fraction))
    }

    /// The first solid on the way from a point, for up to 100 m. The probe is a ball 2 cm wide.
    pub fn probe(&mut self, from: Vec3, motion: Vec3) -> Option<Hit> {
        const STAGE: f32 = 4.0;
        let (ball, motion) = (probe_ball(), within_reach(motion)?);
        let stages = (motion.length() / STAGE) as u32 + 1;
        let (from, step) = (from - Vec3::Y * ball.radius(), motion / stages as f32);
        (0..stages).find_map(|stage| {
            let mut hit = self.mover.nearby.sweep(&ball, from + step * stage as f32, step, 0.0)?;
            hit.fraction = (stage as f32 + hit.fraction) / stages as f32;
            Some(hit)
        })
    }

    /// Whether the point `height` metres above its feet is in a trigger volume with this tag.
    pub fn is_inside(&mut self, tag: Tag, height: f32) -> bool {
        let (point, mut inside) = (self.mover.at + Vec3::Y * height, false);
        self.mover.nearby.triggers(&probe_ball(), point, point, |_, found| inside |= found == tag);
        inside
    }

    /// Gains speed along the wish until the speed *along it* is the wished speed or `cap`. Sideways speed is untouched.
    /// `acceleration` is the share of the wished speed gained each second.
    #[inline]
    pub fn accelerate(&mut self, wish: Vec3, acceleration: f32, cap: f32) {
        let (direction, wish_speed) = wish.normalize_and_length();
        self.accelerate_along(direction, wish_speed, acceleration, cap);
    }

    /// The same, for a wish that is known as a unit direction and a speed.
    #[inline]
    pub(crate) fn accelerate_along(&mut self, direction: Vec3, wish_speed: f32, acceleration: f32, cap: f32) {
        let missing = math::min(wish_speed, cap) - self.mover.velocity.dot(direction);
        let gain = math::min(acceleration * wish_speed * self.dt, missing);
        // With no cap to reach there is no control at all, not even braking.
        if gain > 0.0 && cap > 0.0 {
            self.mover.velocity += direction * gain;
            if direction.y > 0.0 {
                self.mover.leave_ground();
            }
        }
    }

    /// Loses the share `friction` of the level speed each second, or of `stop_speed` if that is more.
    #[inline]
    pub fn apply_friction(&mut self, friction: f32, stop_speed: f32) {
        let velocity = &mut self.mover.velocity;
        let speed = level(*velocity).length();
        let left = speed - math::max(speed, stop_speed) * friction * self.dt;
        *velocity = if left > 0.0 { level(*velocity) * (left / speed) } else { Vec3::ZERO }.with_y(velocity.y);
    }

    /// Leaves the ground at this upward speed, unless it already rises faster, and reports a jump.
    pub fn jump(&mut self, speed: f32) {
        self.mover.velocity.y = math::max(self.mover.velocity.y, speed);
        self.mover.leave_ground();
        self.mover.events.jumped = true;
    }

    /// Moves for the tick under this gravity: along the ground and up steps, or sliding through the air.
    #[inline]
    pub fn advance(&mut self, gravity: f32) {
        self.has_moved = true;
        self.mover.velocity = self.limit_speed(self.mover.velocity) + self.belt;
        self.mover.advance(math::min(math::max(-1e5, gravity), 1e5), self.dt);
        self.mover.velocity -= self.belt;
    }

    /// Moves for the tick at its velocity, through everything. See [`Mode::collides`](crate::Mode::collides).
    pub fn pass_through(&mut self) {
        self.has_moved = true;
        self.mover.at += self.limit_speed(self.mover.velocity) * self.dt;
        self.mover.leave_ground();
    }

    /// What the mode keeps between ticks: any value of up to 8 words. It is zero when the mode is entered.
    pub fn data<T: Wire>(&self) -> T {
        self.character.mode_data.get()
    }

    /// Replaces [`data`](Self::data). A value that is too large does not compile.
    pub fn set_data<T: Wire>(&mut self, data: &T) {
        self.character.mode_data.set(data);
    }

    /// Replaces the level velocity.
    pub(crate) fn steer_level(&mut self, velocity: Vec3) {
        if self.ground().is_some() {
            self.mover.velocity = velocity;
        } else {
            self.mover.steer_level(velocity);
        }
    }

    #[inline]
    pub(crate) fn own_direction(&self, direction: Vec3) -> Vec3 {
        self.rotation.as_ref().map_or(direction, |rotation| rotation.inverse() * direction)
    }

    #[inline]
    fn world_direction(&self, direction: Vec3) -> Vec3 {
        self.rotation.as_ref().map_or(direction, |rotation| *rotation * direction)
    }

    #[inline]
    fn limit_speed(&self, velocity: Vec3) -> Vec3 {
        match velocity.length_squared() {
            squared if squared <= self.chassis.top_speed * self.chassis.top_speed => velocity,
            squared if squared.is_finite() => velocity * (self.chassis.top_speed / squared.sqrt()),
            _ => Vec3::ZERO,
        }
    }
}

fn within_reach(motion: Vec3) -> Option<Vec3> {
    motion.length_squared().is_finite().then(|| motion.clamp_length_max(100.0))
}

fn probe_ball() -> Body {
    Body::sphere(0.01).expect("the radius is a valid constant")
}

impl fmt::Debug for Motor<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Motor")
            .field("feet", &self.feet())
            .field("velocity", &self.velocity())
            .finish_non_exhaustive()
    }
}
