use glam::Vec3;
use surefoot_collide::Tag;
use surefoot_motion::{Buttons, Character, Flow, Mode, Motor, Noclip};

use crate::rig::{NONE, floor, hold};
use crate::stage::{Stage, near, only};

const WINCH: Tag = Tag::new("winch");

/// Pulls at this acceleration while the ability is held, and leaves the character its speed.
struct Winch(Vec3);

impl Mode for Winch {
    fn should_enter(&self, motor: &mut Motor) -> bool {
        motor.intent().held.contains(Buttons::ABILITY)
    }

    fn step(&self, motor: &mut Motor) -> Flow {
        if !self.should_enter(motor) {
            return Flow::Leave;
        }
        motor.set_velocity(motor.velocity() + self.0 * motor.dt());
        motor.advance(motor.gravity());
        Flow::Stay
    }

    fn exit(&self, motor: &mut Motor) {
        motor.set_drift(motor.velocity());
    }
}

#[test]
fn a_pull_too_weak_to_lift_reports_no_landings() {
    for mut stage in Stage::each(&only("winch", Winch(Vec3::new(5.0, 5.0, 0.0))), &[floor()]) {
        stage.until(hold(NONE), Character::is_grounded);
        stage.run(0.5, hold(Buttons::ABILITY));
        assert!(stage.state.position.x > 0.5 && stage.events.iter().all(|events| events.landed.is_none()));
    }
}

#[test]
fn the_drift_that_a_mode_leaves_is_kept_until_the_landing() {
    for mut stage in Stage::each(&only("winch", Winch(Vec3::new(20.0, 40.0, 0.0))), &[floor()]) {
        stage.run(0.5, hold(Buttons::ABILITY));
        stage.until(hold(NONE), |state| state.velocity.y < -10.0);
        near(stage.state.velocity.x, 10.0, 0.01);
        stage.until(hold(NONE), |state| state.velocity == Vec3::ZERO);
    }
}

#[test]
fn only_a_stronger_mode_interrupts() {
    let mut rulebook = only("winch", Winch(Vec3::ZERO));
    let noclip = rulebook.add_mode("noclip", Noclip::with(|noclip| noclip.toggle = Buttons::USE)).unwrap();
    for mut stage in Stage::each(&rulebook, &[floor()]) {
        let modes = [NONE, Buttons::USE, NONE].map(|also| stage.step(hold(Buttons::ABILITY | also)).mode);
        assert_eq!(modes, [Some(WINCH), Some(noclip), None]);
    }
}
