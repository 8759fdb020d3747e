use surefoot_collide::{Solid, Tag};
use surefoot_motion::{Buttons, CrouchSlide};

use crate::rig::{NONE, block, flat_speed, floor, go, hold, profile, tan};
use crate::stage::{Stage, near, only};

const SLIDE: Tag = Tag::new("slide");

/// At 7 m/s, on the ground at about x = 0.
fn running(slide: CrouchSlide, solids: &[Solid]) -> impl Iterator<Item = Stage> + use<> {
    Stage::each(&only("slide", slide), solids).map(|mut stage| {
        stage.state.position.y = 0.1;
        stage.run(0.3, hold(NONE));
        stage.state.velocity.x = 7.0;
        stage
    })
}

#[test]
fn crouching_at_speed_slides_until_slow_and_crouching_at_a_walk_does_not() {
    for mut stage in running(CrouchSlide::default(), &[floor()]) {
        stage.run(2.0, hold(Buttons::CROUCH));
        assert_eq!(stage.mode_changes(), [SLIDE, Tag::NONE]);
        near(stage.state.position.x, 4.5, 0.4);
        stage.state.velocity.x = 5.0;
        stage.run(1.0, go(0.0, Buttons::CROUCH));
        assert_eq!(stage.mode_changes(), []);
    }
}

#[test]
fn a_slide_gains_speed_downhill() {
    let hill = profile(&[[-10.0, 10.0 * tan(35.0)], [80.0, -80.0 * tan(35.0)]]);
    for mut stage in running(CrouchSlide::default(), &[hill]) {
        stage.run(3.0, hold(Buttons::CROUCH));
        assert!(stage.mode_changes() == [SLIDE] && flat_speed(&stage.state) > 9.0, "{:?}", stage.mode_changes());
    }
}

#[test]
fn a_slide_that_ends_in_a_duct_stays_crouched_until_the_way_out() {
    for mut stage in running(CrouchSlide::default(), &[floor(), block([2.0, 7.0], [1.0, 3.0], [-9.0, 9.0])]) {
        stage.until(hold(Buttons::CROUCH), |state| state.position.x > 3.0);
        stage.run(0.5, hold(NONE));
        assert_eq!((stage.state.mode(), stage.state.crouch()), (Tag::NONE, 1.0));
        stage.until(go(0.0, NONE), |state| state.crouch() == 0.0);
        assert!(stage.state.position.x > 7.0);
    }
}

#[test]
fn tapping_crouch_gains_nothing_on_running_and_boosts_never_add_up() {
    for (boost, most) in [(CrouchSlide::default().boost_speed, 7.0), (9.0, 9.0)] {
        for mut stage in running(CrouchSlide::with(|slide| slide.boost_speed = boost), &[floor()]) {
            let speed = |tick| {
                stage.step(go(0.0, Buttons::CROUCH.when(tick % 2 == 0)));
                flat_speed(&stage.state)
            };
            let fastest = (0..100).map(speed).fold(0.0, surefoot_collide::math::max);
            assert!((most - 0.5..most + 0.001).contains(&fastest), "{fastest}");
        }
    }
}

#[test]
fn a_jump_works_from_a_slide_and_just_after_it_leaves_a_ledge() {
    for (late, jumps) in [(None, true), (Some(0.05), true), (Some(0.2), false)] {
        for mut stage in running(CrouchSlide::default(), &[block([-2.0, 2.0], [-1.0, 0.0], [-2.0, 2.0])]) {
            stage.run(0.15, hold(Buttons::CROUCH));
            assert_eq!(stage.state.mode(), SLIDE);
            if let Some(seconds) = late {
                stage.until(hold(Buttons::CROUCH), |state| !state.is_grounded());
                stage.run(seconds, hold(Buttons::CROUCH));
            }
            assert_eq!(stage.step(hold(Buttons::CROUCH | Buttons::JUMP)).jumped, jumps);
        }
    }
}

#[test]
fn landing_crouched_slides_unless_a_jump_is_waiting() {
    for taps in [false, true] {
        for mut stage in Stage::each(&only("slide", CrouchSlide::default()), &[floor()]) {
            stage.state.position.y = 1.0;
            stage.run(0.1, hold(Buttons::CROUCH));
            stage.state.teleport([0.0, 0.1, 0.0]);
            stage.state.velocity = [12.0, -3.0, 0.0].into();
            stage.step(hold(Buttons::CROUCH | Buttons::JUMP.when(taps)));
            stage.run(0.2, hold(Buttons::CROUCH));
            assert_eq!((stage.jumps() == 1, stage.state.mode() == SLIDE), (taps, !taps));
        }
    }
}
