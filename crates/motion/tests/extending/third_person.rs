use surefoot_motion::{Buttons, Character, Command, Look};

use crate::rig::{NONE, block, flat_speed, floor, go, highest, hold, profile, tan};
use crate::stage::{Stage, near, third};

#[test]
fn it_moves_relative_to_the_camera_and_comes_to_face_that_way() {
    for (yaw, stick) in [(0.0, [0.0, 1.0]), (90.0, [1.0, 0.0]), (170.0, [-1.0, 1.0]), (-45.0, [0.0, -1.0])] {
        let mut stage = Stage::new(third(60, |_| {}), &[floor()]);
        stage.run(0.5, Command::new(stick, yaw, -50.0, NONE));
        let way = Look::new(yaw, 0.0).move_direction(stick).normalize();
        near(stage.state.velocity.distance(way * 4.0), 0.0, 0.01);
        near(Look::new(stage.state.facing(), 0.0).forward().distance(way), 0.0, 0.01);
    }
}

#[test]
fn it_speeds_up_and_brakes_at_its_settings_at_any_tick_rate() {
    for rate in [20, 60, 240] {
        let mut stage = Stage::new(third(rate, |_| {}), &[floor()]);
        for (seconds, command, speed) in [
            (0.1, go(0.0, Buttons::SPRINT), 4.5),
            (0.5, go(0.0, Buttons::SPRINT), 7.0),
            (0.1, hold(NONE), 1.0),
            (0.05, hold(NONE), 0.0),
            (0.5, go(0.0, Buttons::SPRINT | Buttons::AIM), 4.0),
            (0.5, go(0.0, Buttons::CROUCH), 2.0),
        ] {
            stage.run(seconds, command);
            near(flat_speed(&stage.state), speed, 0.01);
        }
    }
}

#[test]
fn the_body_turns_the_short_way_at_its_rate_and_ignores_a_camera_that_only_looks() {
    let mut stage = Stage::new(third(60, |settings| settings.turn_speed = 120.0), &[floor()]);
    stage.step(Command::new([0.0, 1.0], 170.0, 0.0, NONE));
    stage.run(0.25, Command::new([0.0, 1.0], -100.0, 0.0, NONE));
    near(stage.state.facing(), -160.0, 0.05);
    stage.run(0.5, hold(NONE));
    near(stage.state.facing(), -160.0, 0.05);
}

#[test]
fn a_strafe_lock_or_aiming_faces_the_cameras_way() {
    for (lock, buttons, facing) in [(true, NONE, 30.0), (false, Buttons::AIM, 30.0), (false, NONE, -60.0)] {
        let mut stage = Stage::new(third(60, |settings| settings.strafe_lock = lock), &[floor()]);
        stage.run(0.5, Command::new([1.0, 0.0], 30.0, 0.0, buttons));
        near(stage.state.facing(), facing, 0.05);
    }
}

#[test]
fn a_jump_works_just_after_a_ledge_and_no_later() {
    for rate in [20, 60, 240] {
        for (late, jumps) in [(0.05, true), (0.15, false)] {
            let mut stage = Stage::new(third(rate, |_| {}), &[block([-2.0, 1.0], [-1.0, 0.0], [-2.0, 2.0])]);
            stage.step(hold(NONE));
            stage.until(go(0.0, NONE), |state| !state.is_grounded());
            stage.run(late, go(0.0, NONE));
            assert_eq!(stage.step(go(0.0, Buttons::JUMP)).jumped, jumps);
        }
    }
}

#[test]
fn a_press_just_before_landing_jumps_unless_a_freeze_comes_between() {
    for (height, frozen, jumps) in [(0.5, false, 1), (2.0, false, 0), (0.5, true, 0)] {
        let mut stage = Stage::new(third(60, |_| {}), &[floor()]);
        stage.state = Character::at([0.0, 3.0, 0.0]);
        stage.until(hold(NONE), |state| state.position.y < height + 0.2);
        stage.step(hold(Buttons::JUMP));
        stage.state.frozen = frozen;
        stage.run(0.6, hold(NONE));
        assert_eq!(stage.jumps(), jumps);
    }
}

#[test]
fn air_jumps_run_out_and_the_ground_gives_them_back() {
    for air_jumps in [0, 2] {
        let mut stage = Stage::new(third(60, |settings| settings.air_jumps = air_jumps), &[floor()]);
        for _ in 0..2 {
            let mut press = || {
                stage.run(0.1, hold(NONE));
                stage.step(hold(Buttons::JUMP)).jumped
            };
            assert_eq!((0..4).filter(|_| press()).count(), 1 + usize::from(air_jumps));
            stage.run(2.0, hold(NONE));
        }
    }
}

#[test]
fn jumping_does_not_creep_up_a_steep_face() {
    for rate in [20, 60, 240] {
        for (degrees, climbs) in [(40.0, true), (48.0, false), (70.0, false)] {
            let slope = profile(&[[-9.0, 0.0], [1.0, 0.0], [41.0, 40.0 * tan(degrees)]]);
            let (mut stage, mut path) = (Stage::new(third(rate, |_| {}), &[slope]), Vec::new());
            for press in 0..60 {
                path.extend(stage.run(0.05, go(10.0, Buttons::SPRINT | Buttons::JUMP.when(press % 2 == 0))));
            }
            assert_eq!(highest(&path) > 1.2, climbs, "{degrees}° at {rate} Hz: {}", highest(&path));
        }
    }
}
