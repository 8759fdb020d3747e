use surefoot_collide::{Moment, Path2d, Pose2d, Solid2d, SolidId};
use surefoot_motion::*;

use crate::rig::*;

fn deck(velocity: [f32; 2]) -> Solid2d {
    block([-60.0, 60.0], [0.0, 8.0]).on_path(Path2d::steady(velocity, 0.0))
}

#[test]
fn a_platform_carries_its_rider_in_any_direction_without_slipping() {
    for (shape, velocity) in
        SHAPES.into_iter().flat_map(|shape| [[80.0, -40.0], [-300.0, 0.0], [0.0, 50.0]].map(|way| (shape, way)))
    {
        let mut rig = platformer([deck(velocity)], |settings| settings.shape = shape);
        let start = rig.run(10, 0.0).me.position;
        rig.log.clear();
        assert_near(rig.run(120, 0.0).me.position - start, velocity.map(|speed| 2.0 * speed));
        assert_near(rig.events().carried * 60.0, velocity);
        assert!(rig.was_always_grounded());
    }
}

#[test]
fn a_lift_that_starts_down_faster_than_a_fall_keeps_its_rider() {
    let lift = block([-60.0, 60.0], [0.0, 8.0]).on_path(Path2d::default().wait(0.5).to(0.5, [0.0, 900.0], 0.0));
    let mut rig = platformer([lift], |_| {});
    assert_near(rig.run(70, 0.0).me.position, [0.0, STANDING + 900.0]);
    assert!(rig.was_always_grounded());
}

#[test]
fn a_seesaw_carries_its_rider_round() {
    let plank = block([-100.0, 100.0], [-4.0, 4.0]).on_path(Path2d::default().to(1.0, [0.0, 0.0], -20.0));
    let mut rig = platformer([plank], |settings| settings.shape = SHAPES[1]).at([80.0, STANDING - 4.0]);
    // The point under it, (80, -4), turned by 20° to (73.8, -31.1), and 12.1 out along the normal.
    assert!(
        rig.run(90, 0.0).me.position.distance([69.7, -42.5].into()) < 4.5 && rig.was_always_grounded(),
        "{}",
        rig.me.position
    );
    assert_near(rig.me.ground().unwrap().normal(), [-0.342, -0.940]);
}

#[test]
fn a_jump_from_a_moving_platform_comes_down_on_the_same_spot_by_a_setting() {
    for (keeps, slip) in [(true, 0.0..2.0), (false, 45.0..55.0)] {
        let mut rig = platformer([deck([80.0, 0.0])], |settings| settings.keep_platform_velocity = keeps);
        let aboard = |rig: &Rig<Platformer>| rig.tick as f32 * 80.0 / 60.0 - rig.me.position.x;
        let before = aboard(rig.run(10, 0.0));
        assert!(slip.contains(&(aboard(rig.jump(60, 0.0)) - before).abs()) && rig.me.is_grounded());
    }
}

#[test]
fn a_rider_is_not_carried_through_a_wall() {
    let mut rig = platformer([deck([60.0, 0.0]), block([30.0, 31.0], [-99.0, -1.0])], |_| {});
    assert_near(rig.run(60, 0.0).me.position, [23.9, STANDING]);
}

#[test]
fn a_thin_fast_pusher_shoves_it_and_at_a_wall_crushes_it_but_not_into_the_wall() {
    for speed in [60.0, 2400.0] {
        let pusher = block([-21.0, -20.0], [-40.0, -1.0]).on_path(Path2d::steady([speed, 0.0], 0.0));
        let mut rig = platformer([ground(), pusher, block([100.0, 101.0], [-99.0, 0.0])], |_| {});
        assert_near(rig.run((4800.0 / speed) as u32, 0.0).me.position, [66.1, STANDING]);
        assert_eq!(rig.count(|_, events| events.crushed_by.is_some()), 0);
        rig.run(90, 0.0);
        assert!(rig.count(|_, events| events.crushed_by == Some(SolidId::new(1))) > 0, "{speed}");
        assert_eq!(rig.count(|me, _| me.position.x > 94.0 || (me.position.y - STANDING).abs() > 0.1), 0, "{speed}");
    }
}

#[test]
fn solids_come_move_and_go_at_their_moments() {
    let mut rig = platformer([ground()], |_| {});
    let lift = rig.scene.add(block([-20.0, 20.0], [-3.0, 0.0]), Moment(10)).unwrap();
    rig.scene.move_to(lift, Moment(20), Pose2d::at([7.0, -11.5])).unwrap();
    rig.scene.remove(lift, Moment(30)).unwrap();
    assert_near(rig.run(9, 0.0).me.position, [0.0, STANDING]);
    assert_near(rig.run(10, 0.0).me.position, [0.0, STANDING - 3.0]);
    assert_near(rig.run(10, 0.0).me.position, [7.0, STANDING - 13.0]);
    assert_near(rig.run(30, 0.0).me.position, [7.0, STANDING]);
    assert_eq!(rig.scene.at(Moment(25)).pose(lift), Some(Pose2d::at([7.0, -11.5])));
}
