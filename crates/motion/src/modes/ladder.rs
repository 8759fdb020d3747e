use glam::Vec3;
use surefoot_collide::{Contact, Tag, math};
use surefoot_wire::Wire;

use super::checked_settings;
use crate::settings::settings;
use crate::{Buttons, Flow, Mode, Motor};

/// A face whose normal points further up or down than this is the ladder's top or its underside.
const UPRIGHT: f32 = 0.5;
/// The stick must point at the ladder by at least this share to take hold, so that brushing past it does not.
const TAKE_HOLD: f32 = 0.5;
/// How far a climber reaches for the ladder, in metres, and how fast it pulls itself in, in m/s.
const REACH: f32 = 0.15;
const PULL: f32 = 1.0;

settings! {
    /// Climbing the side of any solid with the ladder's surface. Pushing at it climbs, pulling back or looking well down
    /// descends, and jump lets go.
    pub struct Ladder {
        /// The name of the surface that can be climbed.
        surface: String = "ladder".to_owned();
        /// Up and down, in m/s. Sideways it is half.
        speed: f32 = 3.8, 0.0..=100.0;
        /// How fast a jump pushes away from the ladder, in m/s.
        jump_speed: f32 = 4.0, 0.0..=100.0;
        /// Looking further down than this many degrees turns climbing into descending.
        descend_pitch: f32 = 45.0, 0.0..=90.0;
    }
}

/// How the ladder was held in the last tick.
#[derive(Clone, Copy, Wire)]
struct Grip {
    inward: Vec3,
    /// The ladder's own velocity there.
    carried: Vec3,
    was_rising: bool,
}

impl Ladder {
    fn is_rung(&self, contact: &Contact) -> bool {
        contact.normal.y.abs() < UPRIGHT && contact.surface == Tag::new(&self.surface)
    }

    fn touched(&self, motor: &Motor) -> Option<Contact> {
        motor.contacts().iter().copied().find(|contact| self.is_rung(contact))
    }

    /// A ladder that moves away is further off by a tick of its speed.
    fn reach(&self, motor: &mut Motor, grip: Grip) -> Option<Contact> {
        let reach = REACH + math::max(0.0, grip.carried.dot(grip.inward)) * motor.dt();
        motor.sweep(grip.inward * reach).map(|rung| rung.contact(0.0)).filter(|rung| self.is_rung(rung))
    }

    /// The hands run out of ladder while the round base is still below its top, and a slow climb would fall back.
    fn go_over_top(&self, motor: &mut Motor, grip: Grip) {
        let hop = (2.0 * motor.gravity() * motor.body().radius()).sqrt();
        motor.set_velocity(grip.carried + (grip.inward / 2.0 + Vec3::Y) * hop);
    }

    /// From -1, straight down, to 1.
    fn climb(&self, motor: &Motor, inward: Vec3) -> f32 {
        let push = motor.intent().direction().dot(inward);
        if motor.intent().look.pitch() < -self.descend_pitch { -push.abs() } else { push }
    }
}

fn inward(rung: &Contact) -> Vec3 {
    -rung.normal.with_y(0.0).normalize()
}

impl Mode for Ladder {
    fn should_enter(&self, motor: &mut Motor) -> bool {
        self.touched(motor).is_some_and(|rung| {
            let has_somewhere_to_go = motor.ground().is_none() || self.climb(motor, inward(&rung)) > 0.0;
            let pushes = motor.intent().direction().normalize_or_zero().dot(inward(&rung)) > TAKE_HOLD;
            pushes && has_somewhere_to_go && !motor.intent().held.contains(Buttons::JUMP)
        })
    }

    fn step(&self, motor: &mut Motor) -> Flow {
        let grip: Grip = motor.data();
        let Some(rung) = self.touched(motor).or_else(|| self.reach(motor, grip)) else {
            if motor.ground().is_none() {
                motor.set_drift(grip.carried);
                if grip.was_rising {
                    self.go_over_top(motor, grip);
                }
            }
            return Flow::Leave;
        };
        let (inward, intent) = (inward(&rung), motor.intent());
        let (climb, carried) = (self.climb(motor, inward), motor.velocity_of(rung.solid, rung.point));
        // A deck has carried the character already in this tick.
        let deck =
            motor.character().ground().map_or(Vec3::ZERO, |ground| motor.velocity_of(ground.solid(), motor.feet()));
        if intent.pressed.contains(Buttons::JUMP) {
            motor.set_velocity(carried - deck - inward * self.jump_speed);
            motor.set_drift(carried - deck);
            motor.jump(self.jump_speed / 2.0);
            motor.advance(motor.gravity());
            return Flow::Leave;
        }
        if motor.ground().is_some() && climb <= 0.0 {
            return Flow::Leave;
        }
        let sideways = intent.direction().reject_from_normalized(inward) / 2.0;
        let up_the_face = Vec3::Y.reject_from_normalized(rung.normal).normalize();
        let own = (up_the_face * climb + sideways) * (self.speed * motor.scales().speed);
        let is_loose = self.touched(motor).is_none();
        motor.set_data(&Grip { inward, carried, was_rising: own.y > 0.0 });
        motor.set_velocity(carried - deck + own + if is_loose { inward * PULL } else { Vec3::ZERO });
        motor.advance(0.0);
        Flow::Stay
    }

    fn priority(&self) -> i32 {
        200
    }

    checked_settings!();
}
