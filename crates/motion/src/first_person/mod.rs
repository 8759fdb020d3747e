//! The classic first-person model. Air-strafing, bunny-hopping and surfing are no special cases: they all follow from
//! `accelerate`, which limits speed only along the wished direction.

mod settings;
mod state;

use glam::Vec3;
use surefoot_collide::{Body, Geometry, math};
use xxhash_rust::xxh3::Xxh3Default;

pub use self::settings::FirstPersonSettings;
pub use self::state::FirstPersonState;
use crate::mover::{Moved, Mover, Rules, level};
use crate::settings::tick_length;
use crate::{Buttons, Command, Events, Intent, SettingsError, Surface, Surfaces};

/// First-person movement. It holds only settings, so one serves any number of characters, on any thread.
#[derive(Clone, Debug)]
pub struct FirstPerson {
    settings: FirstPersonSettings,
    surfaces: Surfaces,
    rules: Rules,
    standing: Body,
    dt: f32,
    coyote_ticks: u16,
    buffer_ticks: u16,
}

impl FirstPerson {
    /// A motor that runs `tick_rate` ticks a second, from 10 to 1,000.
    pub fn new(settings: FirstPersonSettings, tick_rate: u32) -> Result<Self, SettingsError> {
        settings.validate()?;
        let top_speed = settings.run_speed * math::max(settings.sprint_scale, 1.0);
        let ticks = |seconds: f32| (seconds * tick_rate as f32).round() as u16;
        Ok(Self {
            dt: tick_length(tick_rate)?,
            rules: Rules::new(
                settings.skin_width,
                settings.step_height,
                settings.slope_limit,
                top_speed * settings.launch_scale,
            ),
            standing: Body::capsule(settings.radius, settings.height).expect("the sizes were validated"),
            coyote_ticks: ticks(settings.coyote_time),
            buffer_ticks: ticks(settings.jump_buffer),
            surfaces: Surfaces::default(),
            settings,
        })
    }

    /// Says how tagged ground behaves.
    #[must_use]
    pub fn with_surfaces(self, surfaces: Surfaces) -> Self {
        Self { surfaces, ..self }
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &FirstPersonSettings {
        &self.settings
    }

    /// A hash of the settings, the surfaces and the tick rate. Peers that differ in it would disagree on every tick.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = Xxh3Default::new();
        hash.update(&self.dt.to_le_bytes());
        self.settings.hash_into(&mut hash);
        self.surfaces.hash_into(&mut hash);
        hash.digest()
    }

    /// The character's capsule, at the height of its crouch.
    #[inline]
    pub fn body(&self, state: &FirstPersonState) -> Body {
        self.standing.with_height(self.height_at(state.crouch))
    }

    /// Runs one tick.
    pub fn step(&self, state: &mut FirstPersonState, command: Command, world: &dyn Geometry) -> Events {
        let intent = self.read_command(state, command);
        let velocity = self.limit_speed(state.velocity);
        let mut mover = Mover::begin(
            world,
            &self.rules,
            self.body(state),
            (state.position, state.remainder.metres(), velocity, state.ground),
            self.dt,
        );
        mover.settle();
        let surface = mover.ground().map_or(self.surfaces.plain(), |ground| self.surfaces.get(ground.surface()));

        self.crouch(state, &intent, &mut mover);
        self.jump(state, &intent, surface, &mut mover);
        let wish = intent.direction() * (self.wish_speed(state, &intent) * surface.speed);
        if mover.ground().is_some() {
            self.run(wish, surface, &mut mover.velocity);
        } else {
            self.steer_in_air(wish, &mut mover.velocity);
        }
        mover.advance(self.settings.gravity, self.dt);

        let Moved { motion, velocity, ground, events } = mover.finish();
        state.remainder.add(&mut state.position, motion);
        (state.velocity, state.ground) = (self.limit_speed(velocity), ground);
        events
    }

    #[inline]
    fn read_command(&self, state: &mut FirstPersonState, command: Command) -> Intent {
        let intent = command.intent(state.buttons);
        (state.look, state.buttons, state.crouch) = (intent.look, intent.held, sound(state.crouch));
        intent
    }

    #[inline]
    fn limit_speed(&self, velocity: Vec3) -> Vec3 {
        if velocity.length_squared().is_finite() {
            velocity.clamp_length_max(self.settings.max_speed)
        } else {
            Vec3::ZERO
        }
    }

    #[inline]
    fn height_at(&self, crouch: f32) -> f32 {
        let FirstPersonSettings { height, crouch_height, radius, .. } = self.settings;
        height - (height - crouch_height.clamp(2.0 * radius, height)) * sound(crouch)
    }

    /// On the ground the feet stay planted. In the air the head does, so tucking the legs clears a higher ledge.
    #[inline]
    fn crouch(&self, state: &mut FirstPersonState, intent: &Intent, mover: &mut Mover) {
        let mut target = if intent.held.contains(Buttons::CROUCH) { 1.0 } else { 0.0 };
        if state.crouch == target {
            return;
        }
        if mover.ground().is_none() {
            if mover.resize_from_head(self.height_at(target)) {
                state.crouch = target;
            }
            return;
        }
        // Standing halfway up would only wedge the head against the ceiling.
        if target == 0.0 && !mover.has_headroom(self.settings.height - self.height_at(state.crouch)) {
            target = 1.0;
        }
        let rate = self.dt / math::max(self.settings.crouch_time, self.dt);
        state.crouch = math::min(math::max(target, state.crouch - rate), state.crouch + rate);
        mover.resize_from_feet(self.height_at(state.crouch));
    }

    #[inline]
    fn jump(&self, state: &mut FirstPersonState, intent: &Intent, surface: &Surface, mover: &mut Mover) {
        let settings = &self.settings;
        let pressed = if settings.auto_hop { intent.held } else { intent.pressed }.contains(Buttons::JUMP);
        let grounded = mover.ground().is_some();
        let (wanted, possible) = (pressed || state.buffer_ticks > 0, grounded || state.coyote_ticks > 0);
        state.buffer_ticks = if intent.pressed.contains(Buttons::JUMP) {
            self.buffer_ticks
        } else {
            state.buffer_ticks.saturating_sub(1)
        };
        state.coyote_ticks = if grounded { self.coyote_ticks } else { state.coyote_ticks.saturating_sub(1) };

        let speed = (2.0 * settings.gravity * settings.jump_height * surface.jump).sqrt();
        if wanted && possible && speed > 0.0 {
            (state.buffer_ticks, state.coyote_ticks) = (0, 0);
            mover.jump(speed);
            if settings.max_hop_speed > 0.0 {
                mover.velocity =
                    level(mover.velocity).clamp_length_max(settings.max_hop_speed).with_y(mover.velocity.y);
            }
        }
    }

    #[inline]
    fn wish_speed(&self, state: &FirstPersonState, intent: &Intent) -> f32 {
        let settings = &self.settings;
        let upright = if intent.held.contains(Buttons::WALK) {
            settings.walk_scale
        } else if intent.held.contains(Buttons::SPRINT) {
            settings.sprint_scale
        } else {
            1.0
        };
        settings.run_speed * (upright * (1.0 - state.crouch) + settings.crouch_scale * state.crouch)
    }

    #[inline]
    fn run(&self, wish: Vec3, surface: &Surface, velocity: &mut Vec3) {
        let (friction, acceleration) =
            (self.settings.friction * surface.friction, self.settings.acceleration * surface.acceleration);
        let wish_speed = wish.length();
        // Stopping friction takes at most half of what a wish gains, or it would pin a gentle stick.
        let gentle = if wish_speed > 0.0 { acceleration * wish_speed / (2.0 * friction) } else { f32::INFINITY };
        self.apply_friction(velocity, friction, math::min(self.settings.stop_speed, gentle));
        self.accelerate(velocity, wish, acceleration, wish_speed);
    }

    #[inline]
    fn steer_in_air(&self, wish: Vec3, velocity: &mut Vec3) {
        if self.settings.air_friction > 0.0 {
            self.apply_friction(velocity, self.settings.air_friction, 0.0);
        }
        self.accelerate(velocity, wish, self.settings.air_acceleration, self.settings.max_air_wish_speed);
    }

    #[inline]
    fn apply_friction(&self, velocity: &mut Vec3, friction: f32, stop_speed: f32) {
        let speed = level(*velocity).length();
        let left = speed - math::max(speed, stop_speed) * friction * self.dt;
        *velocity = if left > 0.0 { level(*velocity) * (left / speed) } else { Vec3::ZERO }.with_y(velocity.y);
    }

    /// Gains speed along the wish until the speed *along it* is the wished speed or `cap`. Sideways speed is untouched.
    #[inline]
    fn accelerate(&self, velocity: &mut Vec3, wish: Vec3, acceleration: f32, cap: f32) {
        let (direction, wish_speed) = wish.normalize_and_length();
        let gain = math::min(acceleration * wish_speed * self.dt, math::min(wish_speed, cap) - velocity.dot(direction));
        // With no cap to reach there is no air control at all, not even braking.
        if gain > 0.0 && cap > 0.0 {
            *velocity += direction * gain;
        }
    }
}

/// A crouch from 0 to 1, whatever a stored or received state held.
#[inline]
fn sound(crouch: f32) -> f32 {
    math::min(1.0, math::max(0.0, crouch))
}
