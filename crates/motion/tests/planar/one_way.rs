use surefoot_collide::{Path2d, Shape2d, Solid2d};
use surefoot_motion::*;

use crate::rig::*;

fn shelf(top: f32) -> Solid2d {
    block([-50.0, 50.0], [top, top + 8.0]).one_way(UP)
}

#[test]
fn it_passes_from_below_and_the_sides_lands_from_above_and_falls_back_unless_it_is_all_out() {
    for shape in SHAPES {
        for (top, rest) in [(-50.0, 50.0), (-70.0, 0.0)] {
            let mut rig = platformer([ground(), shelf(top)], |settings| settings.shape = shape);
            assert_near(rig.run(1, 0.0).jump(90, 0.0).me.position, [0.0, STANDING - rest]);
            assert_eq!(rig.count(|me, _| me.is_on_ceiling()), 0);
        }
        let mut rig = platformer([ground(), shelf(-15.0)], |settings| settings.shape = shape).at([-100.0, STANDING]);
        assert_near(rig.run(80, 1.0).me.position, [100.0, STANDING]);
    }
}

#[test]
fn a_line_that_slopes_is_walked_on_and_jumped_through() {
    let line = Solid2d::new(Shape2d::polyline([[-99.0, -30.0], [30.0, -30.0], [90.0, -60.0], [400.0, -60.0]]).unwrap())
        .one_way(UP);
    for shape in SHAPES {
        let mut rig = platformer([ground(), line.clone()], |settings| settings.shape = shape);
        rig.run(1, 0.0).jump(60, 0.0).log.clear();
        assert!(
            (rig.run(80, 1.0).me.position.y - STANDING + 60.0).abs() < 0.03 && rig.was_always_grounded(),
            "{shape:?}"
        );
    }
}

#[test]
fn it_drops_through_one_shelf_of_any_number_of_tiles_and_lands_on_the_next() {
    let tiles = loose_tiles(-3..3, -4..-3).into_iter().map(|tile| tile.one_way(UP));
    for shape in SHAPES {
        let solids = tiles.clone().chain([shelf(-54.0), ground()]);
        let mut rig = platformer(solids, |settings| settings.shape = shape).at([0.0, STANDING - 64.0]);
        assert!(rig.run(5, 0.0).me.ground().unwrap().is_one_way());
        assert_near(rig.press(40, [0.0, 1.0], Buttons::JUMP).me.position, [0.0, STANDING - 54.0]);
        assert_near(rig.press(40, [0.0, 0.0], Buttons::CROUCH).me.position, [0.0, STANDING]);
        assert!(!rig.me.drop_through() && rig.count(|_, events| events.jumped) == 0);
        assert!(
            rig.press(5, [0.0, 1.0], Buttons::JUMP).me.position.y < STANDING - 20.0,
            "on solid ground it is a jump"
        );
    }
}

#[test]
fn the_normal_turns_with_its_platform() {
    let gate = block([-50.0, 50.0], [-4.0, 4.0]).one_way(UP).turned(90.0);
    assert_near(gate.one_way_normal().unwrap(), [1.0, 0.0]);
    let mut rig = kinematic([gate], |settings| settings.motion_mode = MotionMode::Free).at([-40.0, 0.0]);
    assert_near(rig.go(60, [80.0, 0.0]).me.position, [40.0, 0.0]);
    assert_near(rig.go(60, [-80.0, 0.0]).me.position, [10.1, 0.0]);
}

#[test]
fn a_rising_shelf_picks_it_up_and_a_sinking_one_passes_through_it_at_any_speed() {
    for speed in [60.0, 3000.0] {
        let mut rig = kinematic([shelf(20.0).on_path(Path2d::steady([0.0, -speed], 0.0))], |_| {});
        assert_near(rig.go(60, [0.0, 0.0]).me.position, [0.0, STANDING + 20.0 - speed]);
        let mut rig = kinematic([shelf(-110.0).on_path(Path2d::steady([0.0, speed], 0.0))], |settings| {
            settings.motion_mode = MotionMode::Free
        });
        assert_near(rig.go(180, [0.0, 0.0]).me.position, [0.0, STANDING]);
    }
    // Both rise, and it is the slower.
    let mut rig = kinematic([shelf(20.0).on_path(Path2d::steady([0.0, -120.0], 0.0))], |_| {});
    assert!(rig.go(60, [0.0, -30.0]).me.position.y <= STANDING - 100.0);
}

#[test]
fn a_drop_gets_through_a_lift_a_slope_a_bridge_and_any_seam() {
    let line = |points: &[[f32; 2]]| Solid2d::new(Shape2d::polyline(points.iter().copied()).unwrap()).one_way(UP);
    let lift =
        |speed: f32| vec![block([-999.0, 999.0], [0.0, 8.0]).one_way(UP).on_path(Path2d::steady([0.0, speed], 0.0))];
    let tiles = loose_tiles(-20..20, 0..1).into_iter().map(|tile| tile.one_way(UP)).collect();
    let slope = vec![line(&[[-200.0, -100.0], [600.0, 300.0]])];
    let bridge = vec![line(&[[-400.0, -60.0], [-30.0, -3.0], [8.0, 0.0], [40.0, -3.0], [400.0, -60.0]])];
    for (number, solids) in [lift(10.0), lift(300.0), lift(-60.0), tiles, slope, bridge].into_iter().enumerate() {
        for (shape, place) in SHAPES.into_iter().flat_map(|shape| (0..16).map(move |place| (shape, place))) {
            let mut rig = platformer(solids.clone(), |settings| settings.shape = shape).at([place as f32, -20.0]);
            while !rig.run(1, 0.0).me.is_grounded() {}
            let stick = (place % 2) as f32;
            rig.run(2, stick).press(1, [stick, 1.0], Buttons::JUMP).log.clear();
            assert_eq!(rig.run(50, stick).count(|me, _| me.is_grounded()), 0, "{number} {shape:?} {place}");
            assert!(rig.me.velocity.y > 900.0 && rig.me.position.y > 300.0, "{number} {shape:?} {place}");
        }
    }
}

#[test]
fn a_jump_that_falls_short_catches_no_seam_and_a_spawn_a_little_low_is_lifted() {
    for (shape, x) in SHAPES.into_iter().flat_map(|shape| (0..16).map(move |x| (shape, x as f32))) {
        let tiles = loose_tiles(-3..3, 0..1)
            .into_iter()
            .map(|tile| tile.clone().at(tile.pose().position - glam::Vec2::Y * 65.0).one_way(UP));
        let mut rig = platformer(tiles.chain([ground()]), |settings| settings.shape = shape).at([x, STANDING]);
        assert_near(rig.run(1, 0.0).jump(60, 0.0).me.position, [x, STANDING]);
    }
    assert_near(platformer([shelf(0.0)], |_| {}).at([0.0, -9.0]).run(9, 0.0).me.position, [0.0, STANDING]);
    assert!(platformer([shelf(0.0)], |_| {}).at([0.0, 9.0]).run(30, 0.0).me.position.y > 99.0);
}
