//! Third-person movement: relative to the camera, with a body that turns to face where it goes.

mod orbit;
mod settings;

use glam::Vec3;
use surefoot_collide::{Body, math};

pub use self::orbit::{Orbit, OrbitSettings};
pub use self::settings::ThirdPersonSettings;
use crate::motor::{Chassis, Jumping};
use crate::mover::level;
use crate::{Buttons, Character, Controller, Drive, Events, Fingerprint, Look, Motor, Rulebook, SettingsError};

/// Third-person movement. A command's yaw is the camera's; [`Character::facing`] is the body's.
#[derive(Clone, Debug)]
pub struct ThirdPerson {
    settings: ThirdPersonSettings,
    chassis: Chassis,
    jumping: Jumping,
}

impl ThirdPerson {
    /// A controller that runs `tick_rate` ticks a second, from 10 to 1,000.
    pub fn new(settings: ThirdPersonSettings, tick_rate: u32) -> Result<Self, SettingsError> {
        let jumping = Jumping::new(settings.jump_height, settings.coyote_time, settings.jump_buffer, tick_rate);
        Ok(Self {
            chassis: settings.chassis(tick_rate)?,
            jumping: jumping.with_air_jumps(settings.air_jumps),
            settings,
        })
    }

    /// Gives it surfaces, modifiers and modes.
    #[must_use]
    pub fn with_rulebook(mut self, rulebook: Rulebook) -> Self {
        self.chassis.set_rulebook(rulebook);
        self
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &ThirdPersonSettings {
        &self.settings
    }

    fn face(&self, motor: &mut Motor) {
        let (intent, facing) = (motor.intent, Look::new(motor.character.facing(), 0.0).yaw());
        let wanted = if (self.settings.strafe_lock || intent.held.contains(Buttons::AIM)) && !motor.character.frozen {
            intent.look.yaw()
        } else if intent.movement != glam::Vec2::ZERO {
            intent.look.yaw() + math::atan2(-intent.movement.x, intent.movement.y)
        } else {
            facing
        };
        let (turn, most) = (math::wrap_degrees(wanted - facing), self.settings.turn_speed * motor.dt());
        motor.character.facing =
            Some(math::wrap_degrees(if turn.abs() <= most { wanted } else { facing + most.copysign(turn) }));
    }

    fn wish(&self, motor: &Motor) -> Vec3 {
        let (settings, held, crouch) = (&self.settings, motor.intent.held, motor.character.crouch());
        let runs = held.contains(Buttons::SPRINT) && !held.intersects(Buttons::WALK | Buttons::AIM);
        let upright = if runs { settings.sprint_speed } else { settings.walk_speed };
        motor.direction * ((upright * (1.0 - crouch) + settings.crouch_speed * crouch) * motor.scales.speed)
    }

    fn steer(&self, motor: &mut Motor, wish: Vec3) {
        let (control, drift) =
            if motor.ground().is_some() { (1.0, Vec3::ZERO) } else { (self.settings.air_control, motor.drift()) };
        let own = level(motor.velocity()) - drift;
        let rate = if wish.length_squared() < own.dot(wish) || wish == Vec3::ZERO {
            self.settings.braking * motor.scales.friction
        } else {
            self.settings.acceleration * motor.scales.acceleration
        };
        let change = wish - own;
        let most = rate * control * motor.dt();
        motor.steer_level(drift + if change.length() <= most { wish } else { own + change.normalize_or_zero() * most });
    }
}

impl Controller for ThirdPerson {
    fn tick_rate(&self) -> u32 {
        self.chassis.tick_rate
    }

    fn drive(&self, character: &mut Character, tick: &Drive) -> Events {
        self.chassis.run(character, tick, |motor| {
            self.face(motor);
            if motor.run_mode() {
                return;
            }
            motor.crouch(motor.intent.held.contains(Buttons::CROUCH));
            motor.jump_if_asked(&self.jumping);
            self.steer(motor, self.wish(motor));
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
