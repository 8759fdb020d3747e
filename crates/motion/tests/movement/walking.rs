use glam::Vec3;
use surefoot_collide::{FlatWorld, Rotation, Shape, Solid, SolidId, Tag};
use surefoot_motion::{Buttons, Character, Command, Controller, Rulebook, Surface};

use crate::rig::*;

#[test]
fn each_pace_reaches_its_speed_even_with_a_gentle_stick() {
    let motor = Rig::new([]).motor;
    for (stick, buttons, speed) in [
        ([0.0, 1.0], NONE, 7.0),
        ([1.0, 1.0], NONE, 7.0),
        ([0.0, 1.0], Buttons::SPRINT, 10.5),
        ([0.0, 1.0], Buttons::WALK | Buttons::SPRINT, 3.15),
        ([0.0, 1.0], Buttons::CROUCH, 2.8),
        ([1.0 / 31.0, 0.0], Buttons::CROUCH, 2.8 / 31.0),
    ] {
        let mut state = Character::default();
        (0..90).for_each(|_| {
            motor.step(&mut state, Command::new(stick, 30.0, -80.0, buttons), &FlatWorld::default());
        });
        assert!((flat_speed(&state) - speed).abs() < 1e-4, "{stick:?} {buttons:?}: {}", flat_speed(&state));
    }
}

#[test]
fn a_surface_scales_friction_speed_and_jump() {
    let on = |tune: fn(&mut Surface)| {
        let (mut surface, mut surfaces) = (Surface::default(), Rulebook::default());
        tune(&mut surface);
        surfaces.add_surface("odd", surface).unwrap();
        let mut rig = Rig::new([floor().with_surface(Tag::new("odd"))]);
        rig.motor = rig.motor.with_rulebook(surfaces);
        rig
    };
    let braked = |mut rig: Rig| {
        rig.state.velocity.x = 7.0;
        rig.run(1, hold(NONE))[0].velocity.x
    };
    assert!((braked(on(|_| ())) - 6.3).abs() < 1e-5 && (braked(on(|s| s.friction = 0.1)) - 6.93).abs() < 1e-5);
    assert!((on(|s| s.speed = 0.5).run(60, go(0.0, NONE))[59].velocity.x - 3.5).abs() < 1e-4);
    assert!((on(|s| s.acceleration = 0.6).run(1, go(0.0, NONE))[0].velocity.x - 0.7).abs() < 1e-4);
    assert!((highest(&on(|s| s.jump = 2.0).run(60, hold(Buttons::JUMP))) - 2.205).abs() < 0.003);
}

#[test]
fn the_state_and_the_events_name_the_ground() {
    let mut rig = Rig::new([
        block([-1.0, 2.0], [-1.0, 0.0], [-1.0, 1.0]),
        block([2.0, 50.0], [-1.0, 0.0], [-1.0, 1.0]).with_surface(Tag::new("ice")),
    ]);
    rig.run(60, go(0.0, NONE));
    assert_eq!(
        rig.state.ground().map(|ground| (ground.solid(), ground.surface())),
        Some((SolidId::new(1), Tag::new("ice")))
    );
    assert_eq!(rig.events.iter().filter_map(|events| events.surface).collect::<Vec<_>>(), [Tag::NONE, Tag::new("ice")]);
}

#[test]
fn step_height_is_exact_at_any_pace_angle_and_tick_rate() {
    for (rate, stick, heading) in [(60, 1.0, 0.0), (20, 1.0, 0.0), (240, 0.1, 0.0), (60, 1.0, 80.0), (128, 0.3, 45.0)] {
        for limit in [0.05, 0.2, 0.4, 0.6] {
            for (height, climbs) in [(limit, true), (limit + 0.01, false)] {
                let mut rig = Rig::new([floor(), block([0.6, 90.0], [0.0, height], [-90.0, 90.0])])
                    .tuned(rate, |s| s.step_height = limit);
                let path = rig.run(3 * rate as usize, Command::new([0.0, stick], -90.0 - heading, 0.0, NONE));
                let case = format!("{height} of {limit} at {rate} Hz, {stick}, {heading}°: {:?}", rig.state);
                assert!(stays_grounded(&path), "{case}");
                assert!(if climbs { rig.state.position.y > height } else { highest(&path) < 0.01 }, "{case}");
            }
        }
    }
}

#[test]
fn stairs_cost_no_speed_and_report_their_rise() {
    for (rise, tread) in [(0.18, 0.28), (0.3, 0.2), (0.4, 1.0)] {
        let stair = |n: f32| block([3.0 + n * tread, 5.0 + (16.0 - n) * tread], [0.0, rise * (n + 1.0)], [-5.0, 5.0]);
        let mut rig = Rig::new((0..8).map(|n| stair(n as f32)).chain([floor()]));
        rig.run(20, go(0.0, NONE));
        let path = rig.run(220, go(0.0, NONE));
        assert!(stays_grounded(&path) && path.iter().all(|state| flat_speed(state) > 6.99), "{rise} by {tread}");
        let risen: f32 = rig.events.iter().map(|events| events.stepped).filter(|stepped| *stepped > 0.0).sum();
        assert!((risen - 8.0 * rise).abs() < 0.05 && rig.state.position.y < 0.01, "{risen}");
    }
}

#[test]
fn low_things_of_any_form_are_walked_over() {
    let log =
        Solid::new(Shape::capsule(0.15, 9.0).unwrap()).at([2.0, 0.15, 0.0]).turned(Rotation::about(Vec3::X, 90.0));
    let bank = |degrees: f32| {
        profile(&[[2.0, 0.0], [2.0 + 0.35 / tan(degrees), 0.35], [3.0, 0.35], [3.0 + 0.35 / tan(degrees), 0.0]])
    };
    for (index, obstacle) in
        [log, profile(&[[2.0, 0.0], [2.0, 0.38]]), bank(50.0), bank(65.0), bank(85.0)].into_iter().enumerate()
    {
        for stick in [0.1, 1.0] {
            let mut rig = Rig::new([floor(), obstacle.clone()]);
            let path = rig.run(400, Command::new([0.0, stick], -90.0, 0.0, NONE));
            assert!(rig.state.position.x > 4.0 && stays_grounded(&path), "{index} at {stick}: {:?}", rig.state);
        }
    }
}

#[test]
fn a_step_with_no_room_behind_it_is_a_wall() {
    let wall = block([2.05, 3.0], [0.0, 3.0], [-90.0, 90.0]);
    let shelf = block([2.0, 3.0], [1.9, 3.0], [-90.0, 90.0]);
    for behind in [wall, shelf, profile(&[[2.0, 0.25], [3.0, 3.0]])] {
        let path = Rig::new([floor(), block([2.0, 3.0], [0.0, 0.25], [-90.0, 90.0]), behind]).run(120, go(20.0, NONE));
        assert!(highest(&path) < 0.01 && path[119].position.z > 3.0);
    }
}

#[test]
fn a_doorway_with_a_sill_needs_only_the_headroom_above_the_sill() {
    let mut rig =
        Rig::new([floor(), block([2.0, 2.2], [0.0, 0.15], [-5.0, 5.0]), block([2.0, 2.2], [1.97, 3.0], [-5.0, 5.0])]);
    assert!(stays_grounded(&rig.run(60, go(0.0, NONE))) && rig.state.position.x > 6.0, "{:?}", rig.state);
}

#[test]
fn the_slope_limit_is_exact_and_the_heading_holds_across_a_slope() {
    for degrees in [10.0, 30.0, 45.9, 46.0, 46.2, 50.0, 70.0, 89.0] {
        let mut rig = Rig::new([floor(), profile(&[[1.0, 0.0], [1.0 + 30.0 / tan(degrees), 30.0]])]);
        let path = rig.run(120, go(45.0, NONE));
        let end = rig.state.position;
        assert!(stays_grounded(&path));
        assert!(
            if degrees <= 46.0 { (end.x - end.z).abs() < 1e-3 && end.x > 9.0 } else { highest(&path) < 0.01 },
            "{degrees}°: {end}"
        );
    }
}

#[test]
fn a_crest_is_followed_at_a_sprint_and_flown_off_when_faster() {
    let hill = || profile(&[[-9.0, 0.0], [2.0, 0.0], [5.0, 2.0], [8.0, 0.0], [90.0, 0.0]]);
    assert!(stays_grounded(&Rig::new([hill()]).run(90, go(0.0, Buttons::SPRINT))));
    for start in 0..20 {
        let mut rig =
            Rig::new([hill()]).tuned(60, |s| s.friction = 0.0).from([start as f32 * 0.02, 0.0, 0.0], [20.0, 0.0, 0.0]);
        let path = rig.run(50, hold(NONE));
        assert!(highest(&path) > 4.5 && path.iter().all(|state| state.velocity.length() < 20.01), "{start}");
    }
}

#[test]
fn a_small_step_does_not_throw_a_fast_runner() {
    for height in [0.03, 0.1, 0.3] {
        let mut rig = Rig::new([floor(), block([3.0, 90.0], [0.0, height], [-5.0, 5.0])])
            .tuned(60, |s| s.friction = 0.0)
            .from([0.0; 3], [30.0, 0.0, 0.0]);
        let path = rig.run(30, hold(NONE));
        assert!(stays_grounded(&path) && highest(&path) < height + 0.01 && rig.state.velocity.x == 30.0, "{height}");
    }
}

#[test]
fn a_drop_of_more_than_a_step_is_a_fall() {
    for (drop, follows) in [(0.39, true), (0.55, false)] {
        for stick in [0.1, 1.0] {
            let mut rig =
                Rig::new([floor(), block([-1.0, 1.0], [0.0, drop], [-1.0, 1.0])]).from([0.0, drop, 0.0], [0.0; 3]);
            assert_eq!(
                stays_grounded(&rig.run(200, Command::new([0.0, stick], -90.0, 0.0, NONE))),
                follows,
                "{drop} at {stick}"
            );
        }
    }
}

#[test]
fn a_creep_over_an_edge_sinks_evenly_and_never_turns_back() {
    // Far out, a tilted up shows an uneven descent as a shake, once the position is rounded.
    let places = [(Vec3::ZERO, 0.0), (Vec3::new(5000.0, 50.0, -5000.0), 3.0), (Vec3::new(5000.0, 50.0, -5000.0), 50.0)];
    for (centre, tilt) in places {
        // The edge is walkable within the first limit, and a perch beyond the second.
        for (rate, slope_limit) in [(60, 60.0), (128, 20.0), (240, 46.0)] {
            let turn = Rotation::about(Vec3::Z, tilt);
            let step = Solid::new(Shape::cuboid([2.0; 3]).unwrap()).at(centre + turn * Vec3::new(-1.0, -1.0, 0.0));
            let mut rig =
                Rig::new([step.turned(turn)]).tuned(rate, |s| (s.run_speed, s.slope_limit) = (0.015, slope_limit));
            rig.state = Character::at(centre + turn * Vec3::X * 0.18).with_up(turn * Vec3::Y);
            let (ticks, case) = (rate as usize, format!("{centre}, {tilt}°, {rate} Hz"));
            let path = &rig.run(3 * ticks, go(0.0, NONE))[ticks..];
            let moves: Vec<Vec3> = path.windows(2).map(|pair| pair[1].position - pair[0].position).collect();
            let moves: Vec<Vec3> = moves.into_iter().filter(|step| *step != Vec3::ZERO).collect();
            let whole = turn.inverse() * moves.iter().sum::<Vec3>();
            assert!(stays_grounded(path) && (whole.x - 0.03).abs() < 0.002 && whole.y < -0.015, "{case}: {whole}");
            assert!(moves.windows(2).all(|pair| pair[0].dot(pair[1]) >= 0.0), "{case} turns back");
            let rounding = 2.0 * f32::EPSILON * centre.x;
            assert!(moves.iter().all(|step| step.length() < 0.03 / rate as f32 + rounding), "{case} drops in jerks");
        }
    }
}

#[test]
fn rest_is_no_motion_at_all() {
    let corner = [-12.0, 12.0]
        .map(|degrees| block([-9.0, 9.0], [0.0, 3.0], [-0.1, 0.1]).at([5.0, 1.5, 0.0]).turned(Rotation::yaw(degrees)));
    let wedge = profile(&[[0.5, 2.5], [9.0, 0.0]]);
    let mut pushing = [Rig::new(corner.into_iter().chain([floor()])), Rig::new([floor(), wedge])];
    for rig in &mut pushing {
        assert!(rests(&rig.run(200, go(0.0, NONE))[100..]));
    }
    let ledge = Rig::new([block([-5.0, -0.28], [-1.0, 0.0], [-5.0, 5.0])]);
    let slope = Rig::new([profile(&[[-5.0, -5.0], [5.0, 5.0]])]);
    let trough = Rig::new([profile(&[[-2.0, 3.0], [0.1, -2.0], [2.0, 3.0]])]);
    for rig in [ledge, slope, trough] {
        let path = rig.from([0.0, 0.3, 0.0], [0.0; 3]).run(200, hold(NONE));
        assert!(rests(&path[100..]) && stays_grounded(&path[100..]));
    }
}

#[test]
fn seams_are_not_felt_five_kilometres_out() {
    let (far, turn) = (Vec3::new(5000.0, 30.0, -5000.0), Rotation::yaw(20.0));
    let tile = |size: [f32; 3], at: Vec3| Solid::new(Shape::cuboid(size).unwrap()).at(far + turn * at).turned(turn);
    let floors = (0..60).map(|n| tile([0.5, 1.0, 4.0], Vec3::new(n as f32 / 2.0, -0.5, 0.0)));
    let walls = (0..60).map(|n| tile([0.5, 3.0, 1.0], Vec3::new(n as f32 / 2.0, 1.0, 1.0)));
    let mut rig = Rig::new(floors.chain(walls)).from(far.into(), [0.0; 3]);
    rig.run(60, go(-10.0, NONE));
    let (speed, path) = (flat_speed(&rig.state), rig.run(120, go(-10.0, NONE)));
    // Rounding turns each half-metre tile by up to 0.06°, which a runner along the wall rightly feels.
    assert!(
        speed > 6.5 && stays_grounded(&path) && path.iter().all(|state| (flat_speed(state) / speed - 1.0).abs() < 0.01)
    );
}
