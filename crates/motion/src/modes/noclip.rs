use surefoot_collide::math;

use super::checked_settings;
use crate::settings::settings;
use crate::{Buttons, Flow, Mode, Motor};

settings! {
    /// Flying through everything. By default only the game can start it, with
    /// [`Character::set_mode`](crate::Character::set_mode).
    pub struct Noclip {
        /// In m/s. Sprint doubles it.
        speed: f32 = 16.0, 0.0..=400.0;
        /// How quickly the velocity goes to the wished one, as a rate per second.
        response: f32 = 12.0, 0.0..=1000.0;
        /// Buttons that turn it on and off. Any client can press any button, so leave this empty in a public match.
        toggle: Buttons = Buttons::NONE;
    }
}

impl Mode for Noclip {
    fn should_enter(&self, motor: &mut Motor) -> bool {
        motor.intent().pressed.intersects(self.toggle)
    }

    fn step(&self, motor: &mut Motor) -> Flow {
        // The press that turned it on must not turn it off.
        if motor.data::<bool>() && self.should_enter(motor) {
            return Flow::Leave;
        }
        motor.set_data(&true);
        let pace = if motor.intent().held.contains(Buttons::SPRINT) { 2.0 } else { 1.0 };
        let wish = motor.intent().free_direction() * (self.speed * pace);
        motor.set_velocity(wish + (motor.velocity() - wish) * math::exp(-self.response * motor.dt()));
        motor.pass_through();
        Flow::Stay
    }

    fn priority(&self) -> i32 {
        300
    }

    fn collides(&self) -> bool {
        false
    }

    checked_settings!();
}
