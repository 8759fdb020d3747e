use glam::Vec3;
use surefoot_collide::{Tag, math};

use super::checked_settings;
use crate::settings::settings;
use crate::{Buttons, Flow, Mode, Motor};

/// Shares of the body's height. It swims from the waist and rises no further than the chest, so it does not bob in and
/// out of the mode.
const WAIST: f32 = 0.5;
const CHEST: f32 = 0.65;
/// How far beyond its body a swimmer looks for room on the bank, in metres.
const BANK: f32 = 0.3;
/// A face whose normal points further up than this is a beach, to be waded up.
const BEACH: f32 = 0.7;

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

    /// Whether it pushes at a bank that a hop would clear, if it began `lift` metres higher.
    fn faces_low_bank(&self, motor: &mut Motor, lift: f32) -> bool {
        let wish = motor.intent().direction().normalize_or_zero();
        let above = motor.feet() + Vec3::Y * (lift + 0.9 * self.hop_height);
        motor.contacts().iter().any(|contact| contact.normal.y < BEACH && contact.normal.dot(wish) < -0.5)
            && motor.probe(above, wish * (motor.body().radius() + BANK)).is_none()
    }

    /// One whose head is out need not hold jump to get out: pushing at the bank takes it up to the surface.
    fn stroke(&self, motor: &mut Motor) -> Vec3 {
        let (stroke, lift) = (motor.intent().free_direction(), (1.0 - CHEST) * motor.body().height());
        let pulls_up = stroke.y > -0.5 && self.faces_low_bank(motor, lift) && !self.covers(motor, 1.0);
        if pulls_up { stroke.with_y(1.0).normalize() } else { stroke }
    }

    /// The most of an upward speed that leaves the waist under water, however long the tick.
    fn limit_rise(&self, motor: &mut Motor, rise: f32) -> f32 {
        let share_per_speed = motor.dt() / motor.body().height();
        if rise <= 0.0 || self.covers(motor, CHEST + rise * share_per_speed) {
            return rise;
        }
        math::min(rise, if self.covers(motor, CHEST) { (CHEST - WAIST) / 2.0 / share_per_speed } else { 0.0 })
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
        // Crouch dives, and so never shrinks a swimmer. One that came in crouched stretches out when it lets go.
        if !motor.intent().held.contains(Buttons::CROUCH) {
            motor.crouch(false);
        }
        let hop = (2.0 * motor.gravity() * self.hop_height).sqrt();
        let mut is_hopping = motor.data::<bool>() && motor.velocity().y > 0.0;
        let may_hop = !is_hopping && hop > 0.0 && motor.scales().jump > 0.0;
        if may_hop && !self.covers(motor, CHEST) && self.faces_low_bank(motor, 0.0) {
            motor.jump(hop);
            is_hopping = true;
        }
        motor.set_data(&is_hopping);
        if is_hopping {
            motor.advance(motor.gravity());
            return Flow::Stay;
        }

        let stroke = self.stroke(motor);
        let wish = if stroke == Vec3::ZERO {
            Vec3::NEG_Y * self.sink_speed
        } else {
            stroke * self.speed * motor.scales().speed
        };
        let velocity = wish + (motor.velocity() - wish) * math::exp(-self.drag * motor.dt());
        let rise = self.limit_rise(motor, velocity.y);
        motor.set_velocity(velocity.with_y(rise));
        motor.advance(0.0);
        Flow::Stay
    }

    fn priority(&self) -> i32 {
        100
    }

    checked_settings!();
}
