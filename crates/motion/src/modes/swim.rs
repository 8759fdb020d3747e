use glam::Vec3;
use surefoot_collide::{Tag, math};

use super::checked_settings;
use crate::settings::settings;
use crate::{Flow, Mode, Motor};

/// Shares of the body's height. It swims from the waist and rises no further than the chest, so it does not bob in and
/// out of the mode.
const WAIST: f32 = 0.5;
const CHEST: f32 = 0.65;
/// How far beyond its body a swimmer looks for room on the bank, in metres.
const BANK: f32 = 0.3;

settings! {
    /// Swimming in any trigger volume with the water's tag, from waist depth. It goes where it looks, up with jump and
    /// down with crouch. Pushing at a low bank from the surface hops out.
    pub struct Swim {
        /// The name of the tag that means water.
        volume: String = "water".to_owned();
        /// In m/s.
        speed: f32 = 3.8, 0.0..=100.0;
        /// How quickly the water takes the velocity to the wished one, as a rate per second.
        drag: f32 = 4.0, 0.0..=1000.0;
        /// How fast an idle swimmer sinks, in m/s. Below 0 it floats up.
        sink_speed: f32 = 0.4, -100.0..=100.0;
        /// How high the feet rise in a hop out, in metres. They start about two thirds of the body under water.
        hop_height: f32 = 1.9, 0.0..=100.0;
    }
}

impl Swim {
    fn covers(&self, motor: &mut Motor, share: f32) -> bool {
        let water = Tag::new(&self.volume);
        motor.character().is_in(water) && motor.is_inside(water, motor.body().height() * share)
    }

    fn faces_low_bank(&self, motor: &mut Motor) -> bool {
        let wish = motor.intent().direction().normalize_or_zero();
        let (above, ahead) = (motor.feet() + Vec3::Y * (0.9 * self.hop_height), wish * (motor.body().radius() + BANK));
        motor.contacts().iter().any(|contact| contact.normal.dot(wish) < -0.5) && motor.probe(above, ahead).is_none()
    }
}

impl Mode for Swim {
    fn should_enter(&self, motor: &mut Motor) -> bool {
        self.covers(motor, WAIST)
    }

    fn step(&self, motor: &mut Motor) -> Flow {
        if !self.covers(motor, WAIST) {
            return Flow::Leave;
        }
        let is_at_surface = !self.covers(motor, CHEST);
        let mut is_hopping = motor.data::<bool>() && motor.velocity().y > 0.0;
        if !is_hopping && is_at_surface && motor.scales().jump > 0.0 && self.faces_low_bank(motor) {
            motor.jump((2.0 * motor.gravity() * self.hop_height).sqrt());
            is_hopping = true;
        }
        motor.set_data(&is_hopping);
        if is_hopping {
            motor.advance(motor.gravity());
            return Flow::Stay;
        }

        let stroke = motor.intent().free_direction();
        let wish = if stroke == Vec3::ZERO {
            Vec3::NEG_Y * self.sink_speed
        } else {
            stroke * self.speed * motor.scales().speed
        };
        let velocity = wish + (motor.velocity() - wish) * math::exp(-self.drag * motor.dt());
        motor.set_velocity(if is_at_surface { velocity.with_y(math::min(velocity.y, 0.0)) } else { velocity });
        motor.advance(0.0);
        Flow::Stay
    }

    fn priority(&self) -> i32 {
        100
    }

    checked_settings!();
}
