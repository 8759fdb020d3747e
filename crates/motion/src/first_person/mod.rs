//! The classic first-person model. Air-strafing, bunny-hopping and surfing are no special cases: they all follow from
//! [`Motor::accelerate`], which limits speed only along the wished direction.

mod settings;
mod view;

use glam::Vec3;
use surefoot_collide::{Body, math};

pub use self::settings::FirstPersonSettings;
pub use self::view::{FirstPersonView, ViewSettings};
use crate::motor::{Chassis, Jumping};
use crate::mover::level;
use crate::{Buttons, Character, Controller, Drive, Events, Fingerprint, Motor, Rulebook, SettingsError};

/// First-person movement.
#[derive(Clone, Debug)]
pub struct FirstPerson {
    settings: FirstPersonSettings,
    chassis: Chassis,
    jumping: Jumping,
}

impl FirstPerson {
    /// A controller that runs `tick_rate` ticks a second, from 10 to 1,000.
    pub fn new(settings: FirstPersonSettings, tick_rate: u32) -> Result<Self, SettingsError> {
        let jumping = Jumping::new(settings.jump_height, settings.coyote_time, settings.jump_buffer, tick_rate);
        Ok(Self { chassis: settings.chassis(tick_rate)?, jumping: jumping.with_auto_hop(settings.auto_hop), settings })
    }

    /// Gives it surfaces, modifiers and modes.
    #[must_use]
    pub fn with_rulebook(mut self, rulebook: Rulebook) -> Self {
        self.chassis.set_rulebook(rulebook);
        self
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &FirstPersonSettings {
        &self.settings
    }

    #[inline]
    fn jump(&self, motor: &mut Motor) {
        if motor.jump_if_asked(&self.jumping) && self.settings.hop_speed_scale > 0.0 {
            let cap = self.settings.run_speed * self.settings.hop_speed_scale * math::max(1.0, motor.scales.speed);
            motor.mover.velocity = level(motor.velocity()).clamp_length_max(cap).with_y(motor.velocity().y);
        }
    }

    /// A unit direction and a speed.
    #[inline]
    fn wish(&self, motor: &Motor) -> (Vec3, f32) {
        let (settings, held, crouch) = (&self.settings, motor.intent.held, motor.character.crouch());
        let upright = if held.contains(Buttons::WALK) {
            settings.walk_scale
        } else if held.contains(Buttons::SPRINT) {
            settings.sprint_scale
        } else {
            1.0
        };
        let pace = upright * (1.0 - crouch) + settings.crouch_scale * crouch;
        // The stick gives the length too, and without waiting for the direction's trigonometry.
        let push = motor.intent.movement.length();
        let direction = motor.direction * if push > 0.0 { 1.0 / push } else { 0.0 };
        (direction, push * settings.run_speed * pace * motor.scales.speed)
    }

    #[inline]
    fn run(&self, motor: &mut Motor, (direction, wish_speed): (Vec3, f32)) {
        let friction = self.settings.friction * motor.scales.friction;
        let acceleration = self.settings.acceleration * motor.scales.acceleration;
        // Stopping friction takes at most half of what a wish gains, or it would pin a gentle stick.
        let gentle = if wish_speed > 0.0 { acceleration * wish_speed / (2.0 * friction) } else { f32::INFINITY };
        motor.apply_friction(friction, math::min(self.settings.stop_speed, gentle));
        motor.accelerate_along(direction, wish_speed, acceleration, wish_speed);
    }

    #[inline]
    fn steer_in_air(&self, motor: &mut Motor, (direction, wish_speed): (Vec3, f32)) {
        if self.settings.air_friction > 0.0 {
            motor.apply_friction(self.settings.air_friction * motor.scales.friction, 0.0);
        }
        let acceleration = self.settings.air_acceleration * motor.scales.acceleration;
        motor.accelerate_along(direction, wish_speed, acceleration, self.settings.max_air_wish_speed);
    }
}

impl Controller for FirstPerson {
    #[inline]
    fn tick_rate(&self) -> u32 {
        self.chassis.tick_rate
    }

    fn drive(&self, character: &mut Character, tick: &Drive) -> Events {
        self.chassis.run(character, tick, |motor| {
            if motor.run_mode() {
                return;
            }
            motor.crouch(motor.intent.held.contains(Buttons::CROUCH));
            self.jump(motor);
            let wish = self.wish(motor);
            if motor.ground().is_some() {
                self.run(motor, wish);
            } else {
                self.steer_in_air(motor, wish);
            }
            motor.advance(motor.gravity());
        })
    }

    fn body(&self, character: &Character) -> Option<Body> {
        Some(self.chassis.body(character))
    }

    fn fingerprint(&self) -> Fingerprint {
        self.chassis.fingerprint(&self.settings)
    }
}
