use surefoot_collide::{Shape2d, Solid2d, math};
use surefoot_motion::*;

use crate::rig::*;

fn agile(solids: impl IntoIterator<Item = Solid2d>) -> Rig<Platformer> {
    platformer(solids, |settings| *settings = PlatformerSettings::agile())
}

#[test]
fn a_jump_is_as_high_at_any_tick_rate_and_the_landing_says_how_hard() {
    for rate in [30, 60, 240] {
        let mut rig = Rig::new(Platformer::new(PlatformerSettings::default(), rate).unwrap(), [ground()]);
        assert!((rig.run(1, 0.0).jump(rate, 0.0).highest() - 64.0).abs() < 0.2, "{rate}");
        let landings: Vec<f32> = rig.log.iter().filter_map(|(_, events)| events.landed).collect();
        assert!(matches!(landings[..], [speed] if (speed - 392.0).abs() < 25.0), "{landings:?}");
        assert_eq!(rig.count(|_, events| events.jumped), 1, "a held button jumps once");
    }
}

#[test]
fn letting_go_cuts_a_jump_short_only_by_a_setting() {
    let height = |rig: &mut Rig<Platformer>, held| rig.run(1, 0.0).jump(held, 0.0).run(60, 0.0).highest();
    let [tap, half, full] = [1, 8, 30].map(|held| height(&mut agile([ground()]), held));
    assert!(
        (17.0..19.0).contains(&tap) && (45.0..48.0).contains(&half) && (full - 64.0).abs() < 0.2,
        "{tap} {half} {full}"
    );
    assert!(height(&mut platformer([ground()], |_| {}), 1) > 63.8);
}

#[test]
fn coyote_time_and_the_buffer_last_as_long_as_they_are_set_to() {
    for (late, jumps) in [(0, 1), (5, 1), (6, 0)] {
        let mut rig = platformer([block([-99.0, 0.0], [0.0, 9.0])], |_| {});
        while rig.run(1, 1.0).me.is_grounded() {}
        assert_eq!(
            rig.run(late, 1.0).jump(2, 1.0).run(1, 1.0).jump(2, 1.0).count(|_, events| events.jumped),
            jumps,
            "{late}"
        );
    }
    let falling = || platformer([ground()], |_| {}).at([0.0, -100.0]);
    let landing = falling().run(60, 0.0).count(|me, _| !me.is_grounded()) as u32 + 1;
    for (early, jumps) in [(1, 1), (6, 1), (7, 0)] {
        assert_eq!(
            falling().run(landing - early, 0.0).jump(30, 0.0).count(|_, events| events.jumped),
            jumps,
            "{early}"
        );
    }
}

#[test]
fn speed_comes_at_once_or_by_acceleration_braking_and_air_control() {
    assert_eq!(platformer([ground()], |_| {}).run(1, -1.0).me.velocity.x, -150.0);
    let mut rig = agile([ground()]);
    assert_near(rig.run(1, 0.0).run(4, 1.0).me.velocity, [100.0, 0.0]);
    assert_near(rig.run(9, 1.0).run(3, 0.0).me.velocity, [40.0, 0.0]);
    assert!(!rig.run(9, 0.0).me.faces_left && rig.me.velocity.x == 0.0);
    assert!((rig.jump(1, 0.0).jump(4, -1.0).me.velocity.x + 70.0).abs() < 0.01 && rig.me.faces_left);
}

#[test]
fn a_ceiling_ends_a_jump_and_a_fall_has_a_top_speed() {
    let mut rig = platformer([ground(), block([-99.0, 99.0], [-60.0, -40.0])], |_| {});
    assert!(rig.run(1, 0.0).jump(16, 0.0).me.is_grounded() && rig.count(|me, _| me.is_on_ceiling()) == 1);
    assert_eq!(platformer([], |settings| settings.max_fall_speed = 300.0).run(99, 0.0).me.velocity.y, 300.0);
}

#[test]
fn pushing_against_a_wall_slows_a_fall_by_a_setting() {
    let wall = || loose_tiles(1..2, -10..99);
    let mut rig = agile(wall());
    assert!(rig.run(60, 1.0).me.velocity.y == 70.0 && rig.events().wall_slid);
    assert!(rig.run(20, 0.0).me.velocity.y > 400.0 && !rig.events().wall_slid);
    assert!(platformer(wall(), |_| {}).run(30, 1.0).me.velocity.y > 590.0);
}

#[test]
fn wall_jumps_climb_a_shaft_by_a_setting() {
    let shaft = || [ground(), block([-60.0, -30.0], [-999.0, 0.0]), block([30.0, 60.0], [-999.0, 0.0])];
    let climb = |mut rig: Rig<Platformer>| {
        rig.run(10, 1.0);
        (0..12).for_each(|kick| _ = rig.jump(21, if kick % 2 == 0 { 1.0 } else { -1.0 }).run(1, 0.0));
        (rig.highest(), rig.count(|_, events| events.wall_jumped))
    };
    let (height, kicks) = climb(agile(shaft()));
    assert!(height > 600.0 && kicks == 11, "{height} {kicks}");
    assert!(matches!(climb(platformer(shaft(), |_| {})), (..64.5, 0)));
}

#[test]
fn with_y_up_it_falls_to_lower_y_and_right_is_still_right() {
    let mut rig =
        platformer([block([-999.0, 999.0], [-40.0, -30.0])], |settings| settings.up = [0.0, 1.0]).at([0.0, 0.0]);
    assert_near(rig.run(60, 1.0).me.position, [150.0, -17.9]);
    assert!((rig.jump(20, 0.0).me.position.y - 46.1).abs() < 0.2);
}

#[test]
fn a_frozen_character_falls_but_does_not_obey_and_any_command_is_tame() {
    let mut rig = platformer([ground()], |_| {}).at([0.0, -50.0]);
    rig.me.frozen = true;
    assert_near(rig.jump(60, 1.0).me.position, [0.0, STANDING]);

    use surefoot_wire::Wire;
    assert_eq!(Command2d::load(&[0x80, 0x7f, 0]).intent(Buttons::NONE).movement, [-1.0, 1.0].into());
    assert_eq!(
        Command2d::new([f32::NAN, -9.0], Buttons::JUMP),
        Command::new([0.0, 1.0], 5.0, 5.0, Buttons::JUMP).into()
    );
}

#[test]
fn it_can_jump_at_full_run_whatever_its_up_even_one_that_turns() {
    for degrees in (0..360).step_by(7) {
        let floor = Solid2d::new(Shape2d::segment([-999.0, 12.1], [999.0, 12.1]).unwrap()).turned(degrees as f32);
        let mut rig = platformer([floor], |settings| settings.shape = SHAPES[1]).at([0.0, 0.0]);
        let (sin, cos) = math::sin_cos(degrees as f32);
        rig.me.set_up(Some([sin, -cos].into()));
        assert!(rig.run(20, 1.0).jump(1, 1.0).events().jumped, "{degrees}");
    }
    let planet = Solid2d::new(Shape2d::circle(100.0).unwrap());
    let mut rig = platformer([planet], |settings| settings.shape = SHAPES[1]).at([0.0, -112.1]);
    for _ in 0..300 {
        rig.me.set_up(Some(rig.me.position));
        rig.run(1, 1.0);
    }
    rig.me.set_up(Some(rig.me.position));
    assert!(
        rig.was_always_grounded() && rig.count(|me, _| me.position.y > 110.0) > 0 && rig.jump(1, 1.0).events().jumped
    );
}

#[test]
fn a_character_remembers_the_buttons_of_its_last_tick() {
    let mut rig = crate::rig::platformer([crate::rig::ground()], |_| {});
    assert_eq!([rig.jump(1, 0.0).me.held(), rig.run(1, 0.0).me.held()], [Buttons::JUMP, Buttons::NONE]);
}
