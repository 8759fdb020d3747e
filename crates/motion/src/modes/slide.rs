use surefoot_collide::math;

use super::checked_settings;
use crate::settings::settings;
use crate::{Buttons, Flow, Mode, Motor};

settings! {
    /// Sliding on the ground by crouching at speed. It is faster downhill, and ends with a jump, on standing up, or when
    /// it has slowed.
    pub struct CrouchSlide {
        /// The speed that it takes to start, in m/s.
        start_speed: f32 = 6.5, 0.0..=400.0;
        /// Below this speed it ends, in m/s.
        end_speed: f32 = 3.0, 0.0..=400.0;
        /// Starting raises the speed to this, in m/s. Boosts never add up, but a player who taps crouch can keep to this
        /// speed, so any above that of running rewards the tapping.
        boost_speed: f32 = 0.0, 0.0..=400.0;
        /// The share of the speed lost each second.
        friction: f32 = 0.9, 0.0..=1000.0;
        /// How hard the stick bends its course, in m/s².
        steering: f32 = 6.0, 0.0..=1000.0;
    }
}

impl Mode for CrouchSlide {
    fn should_enter(&self, motor: &mut Motor) -> bool {
        // Or a speed pad would turn a crouched walk into one slide after another.
        let least = math::max(self.start_speed, self.end_speed) * math::max(1.0, motor.scales().speed);
        let is_fast = motor.velocity().length() > least;
        let buttons = motor.intent();
        is_fast
            && motor.ground().is_some()
            && buttons.held.contains(Buttons::CROUCH)
            && !buttons.held.contains(Buttons::JUMP)
    }

    fn enter(&self, motor: &mut Motor) {
        if motor.intent().pressed.contains(Buttons::CROUCH) {
            let (direction, speed) = motor.velocity().normalize_and_length();
            motor.set_velocity(direction * math::max(speed, self.boost_speed * motor.scales().speed));
        }
    }

    fn step(&self, motor: &mut Motor) -> Flow {
        let (intent, (direction, speed)) = (motor.intent(), motor.velocity().normalize_and_length());
        let goes_on =
            speed > self.end_speed && intent.held.contains(Buttons::CROUCH) && !intent.pressed.contains(Buttons::JUMP);
        let Some(normal) = motor.ground_normal().filter(|_| goes_on) else { return Flow::Leave };

        let steered =
            (direction * speed + intent.direction() * (self.steering * motor.dt())).normalize_or_zero() * speed;
        motor.crouch(true);
        motor.set_velocity(steered + normal.with_y(0.0) * (normal.y * motor.gravity() * motor.dt()));
        motor.apply_friction(self.friction * motor.scales().friction, 0.0);
        motor.advance(motor.gravity());
        Flow::Stay
    }

    checked_settings!();
}
