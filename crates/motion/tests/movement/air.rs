use glam::Vec3;
use surefoot_collide::{Shape, Solid, math};
use surefoot_motion::{Buttons, Character};

use crate::rig::*;

const JUMP: Buttons = Buttons::JUMP;

fn jumps(rig: &Rig) -> usize {
    rig.events.iter().filter(|events| events.jumped).count()
}

#[test]
fn a_jump_is_as_high_at_any_tick_rate_and_reports_its_landing() {
    for rate in [20, 30, 60, 144, 500] {
        let mut rig = Rig::new([floor()]).tuned(rate, |_| ());
        let rest = rig.run(2, hold(NONE))[1].position.y;
        let apex = highest(&rig.run(2 * rate as usize, hold(JUMP))) - rest;
        assert!((apex - 1.1).abs() < 0.005, "{apex} at {rate} Hz");
        let landings: Vec<f32> = rig.events[2..].iter().filter_map(|events| events.landed).collect();
        assert!(jumps(&rig) == 1 && landings.len() == 1 && (landings[0] - 6.63).abs() < 0.6, "{landings:?}");
    }
}

#[test]
fn coyote_time_lasts_its_ticks_and_gives_no_second_jump() {
    for (window, late, expected) in [(0.1, 0, 1), (0.1, 5, 1), (0.1, 6, 0), (0.0, 0, 0)] {
        let mut rig = Rig::new([block([-1.0, 3.0], [-1.0, 0.0], [-1.0, 1.0])]).tuned(60, |s| s.coyote_time = window);
        while rig.run(1, go(0.0, NONE))[0].is_grounded() {}
        rig.run(late, go(0.0, NONE));
        [JUMP, NONE, JUMP].into_iter().for_each(|buttons| drop(rig.run(1, go(0.0, buttons))));
        assert_eq!(jumps(&rig), expected, "{window} s, {late} ticks late");
    }
}

#[test]
fn an_early_press_is_remembered_for_its_ticks() {
    let falling = || Rig::new([floor()]).from([0.0, 3.0, 0.0], [0.0; 3]);
    let fall = falling().run(60, hold(NONE)).iter().position(Character::is_grounded).unwrap() + 1;
    for (window, early, expected) in [(0.1, 6, 1), (0.1, 7, 0), (0.0, 1, 0), (0.0, 0, 1)] {
        let mut rig = falling().tuned(60, |s| s.jump_buffer = window);
        [(fall - early, NONE), (1, JUMP), (90, NONE)]
            .into_iter()
            .for_each(|(ticks, buttons)| drop(rig.run(ticks, hold(buttons))));
        assert_eq!(jumps(&rig), expected, "{window} s, {early} ticks early");
    }
}

#[test]
fn hopping_keeps_speed_unless_it_is_capped_or_dragged() {
    let hop = |cap: f32, drag: f32| {
        let mut rig =
            Rig::new([floor()]).tuned(60, |s| (s.auto_hop, s.hop_speed_scale, s.air_friction) = (true, cap, drag));
        rig.state.velocity.x = 16.0;
        rig.run(180, hold(JUMP));
        assert_eq!(jumps(&rig), 5);
        flat_speed(&rig.state)
    };
    assert_eq!([hop(0.0, 0.0), hop(1.5, 0.0)], [16.0, 10.5]);
    assert!((hop(0.0, 0.2) - 16.0 * math::exp(-0.6)).abs() < 0.02);
}

#[test]
fn turning_into_a_strafe_gains_speed_and_no_cap_means_no_control() {
    let strafe = |cap: f32| {
        let mut rig = Rig::new([]).tuned(60, |s| s.max_air_wish_speed = cap).from([0.0; 3], [7.0, 0.0, 0.0]);
        for _ in 0..51 {
            let heading = math::atan2(rig.state.velocity.z, rig.state.velocity.x);
            rig.run(1, go(heading + 90.0, NONE));
        }
        flat_speed(&rig.state)
    };
    // Each tick adds 1 m/s at a right angle.
    assert!((strafe(1.0) - 10.0).abs() < 0.01);
    assert_eq!(strafe(0.0), 7.0);
}

#[test]
fn a_ramp_of_stacked_hulls_surfs_like_one_face() {
    let wedge = |y: f32, z: f32, height: f32, length: f32| {
        let ends = [z, z + length].into_iter();
        Solid::new(
            Shape::hull(ends.flat_map(|z| [y, y + height].map(|y| [[y / tan(55.0), y, z], [20.0, y, z]])).flatten())
                .unwrap(),
        )
    };
    let surf = |solids: Vec<Solid>| {
        Rig::new(solids).from([8.0 / tan(55.0), 8.4, 1.0], [0.0, -3.0, 40.0]).run(60, go(0.0, NONE))
    };
    let plain = surf(vec![wedge(0.0, 0.0, 12.0, 48.0)]);
    let stacked = surf((0..24 * 8).map(|n| wedge((n % 24) as f32 / 2.0, (n / 24) as f32 * 6.0, 0.5, 6.0)).collect());
    for (plain, stacked) in plain.iter().zip(&stacked) {
        assert!(
            !stacked.is_grounded()
                && (stacked.velocity.z - 40.0).abs() < 0.01
                && plain.position.distance(stacked.position) < 0.02
        );
    }
}

#[test]
fn a_quarter_pipe_turns_a_fall_into_a_run() {
    let arc =
        (0..=24).map(|n| math::sin_cos(n as f32 * 90.0 / 24.0)).map(|(sin, cos)| [6.0 - 6.0 * cos, 6.0 - 6.0 * sin]);
    let pipe = profile(&arc.chain([[90.0, 0.0]]).collect::<Vec<_>>());
    let mut rig = Rig::new([pipe]).tuned(60, |s| s.friction = 0.0).from([0.4, 7.0, 0.0], [0.0, -60.0, 0.0]);
    rig.run(30, hold(NONE));
    assert!(rig.state.is_grounded() && (55.0..63.0).contains(&rig.state.velocity.x), "{:?}", rig.state);
}

#[test]
fn jumping_on_the_spot_does_not_drift_down_a_slope() {
    let mut rig = Rig::new([profile(&[[-5.0, -4.0], [5.0, 4.0]])])
        .tuned(60, |s| s.auto_hop = true)
        .from([0.0, 1.0, 0.0], [0.0; 3]);
    rig.run(300, hold(JUMP));
    assert!(jumps(&rig) > 5 && rig.state.position.x.abs() < 1e-3);
}

#[test]
fn a_thin_wall_stops_the_top_speed_and_nothing_goes_faster() {
    let mut rig = Rig::new([profile(&[[20.0, -90.0], [20.0, 90.0]])])
        .tuned(20, |_| ())
        .from([-30.0, 0.0, 0.0], [9000.0, 0.0, 0.0]);
    let path = rig.run(9, hold(NONE));
    assert!(path[0].velocity.length() <= 400.001 && (rig.state.position.x - 19.645).abs() < 1e-3);
}

#[test]
fn an_upward_push_leaves_the_ground() {
    let mut rig = Rig::new([floor()]);
    rig.run(5, hold(NONE));
    rig.state.velocity += Vec3::Y * 4.0;
    assert!((highest(&rig.run(30, hold(NONE))) - 0.405).abs() < 0.002);
}

#[test]
fn pushing_at_a_steep_face_climbs_it_only_with_the_air_control_of_surfing() {
    let climb = |degrees: f32, tune: fn(&mut surefoot_motion::FirstPersonSettings)| {
        let face = crate::rig::profile(&[[0.0, 0.0], [30.0, 30.0 * crate::rig::tan(degrees)]]);
        let start = [9.0, 9.0 * crate::rig::tan(degrees) + 0.6, 0.0];
        let mut rig = Rig::new([floor(), face]).tuned(60, tune).from(start, [0.0; 3]);
        rig.run(240, go(0.0, Buttons::NONE));
        rig.state.position.y - start[1]
    };
    for degrees in [48.0, 55.0, 62.0] {
        assert!(climb(degrees, |_| {}) > 0.5, "{degrees}");
        assert!(climb(degrees, |settings| settings.air_acceleration = 2.0) < -1.0, "{degrees}");
        assert!(climb(degrees, |settings| settings.max_air_wish_speed = 0.0) < -1.0, "{degrees}");
    }
}
