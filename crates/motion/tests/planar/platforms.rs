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

#[test]
fn a_crusher_passes_through_it_and_never_presses_it_through_a_floor_even_one_that_moves() {
    for (shape, floor) in
        SHAPES.into_iter().flat_map(|shape| [ground(), deck([0.0; 2]), deck([0.0, -20.0])].map(|floor| (shape, floor)))
    {
        let press = block([-40.0, 40.0], [-70.0, -40.0]).on_path(Path2d::steady([0.0, 60.0], 0.0));
        let mut rig = platformer([floor, press], |settings| settings.shape = shape);
        rig.run(150, 0.0);
        assert!(rig.log.windows(2).all(|pair| pair[0].0.position.distance(pair[1].0.position) < 1.0), "{shape:?}");
        assert!(rig.me.is_grounded() && rig.me.position.y < STANDING + 0.05 && rig.events().crushed_by.is_none());
        assert!(rig.count(|_, events| events.crushed_by == Some(SolidId::new(1))) > 30);
        assert_eq!(rig.count(|_, events| events.crushed_by == Some(SolidId::new(0))), 0);
    }
}

#[test]
fn a_pusher_shoves_it_over_a_step() {
    let pusher = block([-30.0, -20.0], [-40.0, -5.0]).on_path(Path2d::steady([60.0, 0.0], 0.0));
    let mut rig =
        platformer([ground(), pusher, block([30.0, 999.0], [-2.0, 0.0])], |settings| settings.step_height = 4.0);
    assert_near(rig.run(120, 0.0).me.position, [106.1, STANDING - 2.0]);
}

#[test]
fn a_short_hop_is_as_high_on_a_rising_lift_and_a_lift_that_overtakes_it_is_ground() {
    let airtime = |speed: f32| {
        let mut rig = platformer([deck([0.0, speed])], |settings| *settings = PlatformerSettings::agile());
        rig.run(9, 0.0).log.clear();
        rig.jump(1, 0.0).run(40, 0.0).count(|me, _| !me.is_grounded())
    };
    assert!(airtime(-300.0).abs_diff(airtime(0.0)) <= 1);
    assert!(
        kinematic([deck([0.0, -120.0])], |_| {}).at([0.0, -30.0]).go(60, [0.0, -30.0]).count(|me, _| me.is_grounded())
            > 20
    );
}

#[test]
fn a_teleport_leaves_the_platforms_velocity_behind() {
    let mut rig = platformer([deck([120.0, 0.0])], |_| {});
    rig.run(9, 0.0).jump(5, 0.0).me.teleport([-500.0, -500.0]);
    rig.me.velocity = [0.0; 2].into();
    assert_eq!(rig.run(9, 0.0).me.position.x, -500.0);
}
