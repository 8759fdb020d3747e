use surefoot_collide::{Solid2d, math};
use surefoot_motion::PlatformerSettings;

use crate::rig::*;

/// From x = 40 up to 100 high, and level from there.
fn ramp(degrees: f32) -> Solid2d {
    let (sin, cos) = math::sin_cos(degrees);
    let top = 40.0 + 100.0 * cos / sin;
    polygon([[40.0, 0.0], [top, -100.0], [2000.0, -100.0], [2000.0, 0.0]])
}

#[test]
fn slopes_up_to_the_limit_are_run_up_and_down_at_full_speed_with_the_ground_kept() {
    for (shape, degrees) in SHAPES.into_iter().flat_map(|shape| [20.0, 45.0].map(|degrees| (shape, degrees))) {
        let mut rig = platformer([ground(), ramp(degrees)], |settings| settings.shape = shape);
        assert!((rig.run(200, 1.0).me.position.x - 500.0).abs() < 0.5 && (rig.highest() - 100.0).abs() < 0.05);
        assert!(rig.run(200, -1.0).me.position.x.abs() < 1.0 && rig.was_always_grounded(), "{shape:?} {degrees}");
        assert_eq!(rig.count(|me, _| me.is_on_wall()), 0);
    }
}

#[test]
fn it_rests_on_a_slope_without_creeping_whichever_controller() {
    for shape in SHAPES {
        let mut rig = kinematic([ramp(40.0)], |settings| settings.shape = shape).at([100.0, -99.0]);
        let rest = rig.go(30, [0.0, 200.0]).me.position;
        assert!(rest.x == 100.0 && rig.go(300, [0.0, 200.0]).me.position == rest && rig.me.is_grounded());
    }
}

#[test]
fn neither_running_nor_steps_nor_jumps_climb_a_steep_slope_even_one_of_tiles() {
    // Triangles on squares, whose buried tops are level.
    let tiled = (0..8).flat_map(|step| {
        let (x, y) = (40.0 + 16.0 * step as f32, -24.0 * step as f32);
        [polygon([[x, y], [x + 16.0, y - 24.0], [x + 16.0, y]]), block([x + 16.0, 400.0], [y - 24.0, y])]
    });
    for (shape, slope) in
        SHAPES.into_iter().flat_map(|shape| [(shape, vec![ramp(47.0)]), (shape, tiled.clone().collect())])
    {
        let mut rig = platformer(slope.into_iter().chain([ground()]), |settings| {
            (settings.shape, settings.step_height) = (shape, 8.0)
        });
        assert!(rig.run(120, 1.0).highest() < 0.05 && rig.was_always_grounded() && rig.me.is_on_wall(), "{shape:?}");
        (0..20).for_each(|_| _ = rig.jump(20, 1.0).run(1, 1.0));
        assert!(
            rig.highest() < 64.5 && rig.count(|me, _| me.is_grounded() && me.position.y < STANDING - 0.1) == 0,
            "{shape:?}"
        );
    }
}

#[test]
fn a_step_is_climbed_up_to_its_height_and_no_higher_at_any_speed_by_any_shape() {
    for (shape, stick) in SHAPES.into_iter().flat_map(|shape| [0.04, 1.0].map(|stick| (shape, stick))) {
        for (height, climbs) in [(2.0, true), (8.0, true), (8.3, false), (15.0, false)] {
            let solids = [ground(), block([14.0, 2000.0], [-height, 0.0])];
            let mut rig = platformer(solids, |settings| (settings.shape, settings.step_height) = (shape, 8.0));
            let expected = if climbs { height } else { 0.0 };
            assert!(
                (rig.run(400, stick).highest() - expected).abs() < 0.05,
                "{shape:?} {stick} {height}: {}",
                rig.highest()
            );
            assert!(rig.was_always_grounded() && rig.me.is_on_wall() != climbs);
        }
    }
    let mut rig = platformer([ground(), block([14.0, 99.0], [-2.0, 0.0])], |_| {});
    assert!(rig.run(30, 1.0).me.is_on_wall() && rig.highest() < 0.01);
}

#[test]
fn a_step_says_how_far_it_rose_and_is_not_taken_under_a_low_ceiling() {
    let step = || [ground(), block([14.0, 200.0], [-6.0, 0.0])];
    let mut rig = platformer(step(), |settings| settings.step_height = 8.0);
    assert!((rig.run(30, 1.0).log.iter().map(|(_, events)| events.stepped).sum::<f32>() - 6.0).abs() < 0.05);
    let mut rig = platformer(step().into_iter().chain([block([-99.0, 200.0], [-40.0, -28.0])]), |settings| {
        settings.step_height = 8.0
    });
    assert_near(rig.run(30, 1.0).me.position, [7.9, STANDING]);
}

#[test]
fn steep_faces_that_stop_a_fall_are_ground_to_rest_on_and_jump_from() {
    for shape in SHAPES {
        let gorge = [
            polygon([[0.0, 60.0], [-60.0, -60.0], [-60.0, 60.0]]),
            polygon([[0.0, 60.0], [40.0, -60.0], [40.0, 60.0]]),
        ];
        let mut rig = platformer(gorge, |settings| settings.shape = shape).at([3.0, -60.0]);
        let rest = rig.run(90, 0.0).me.position;
        assert!(rig.me.is_grounded() && rig.run(60, 0.0).me.position == rest && rig.me.velocity.y == 0.0, "{shape:?}");
        assert!(rig.jump(10, 0.0).me.position.y < rest.y - 30.0);
    }
}

#[test]
fn a_step_is_taken_from_rest_however_gently_it_sets_off() {
    for (shape, acceleration) in
        SHAPES.into_iter().flat_map(|shape| [20.0, 80.0].map(|acceleration| (shape, acceleration)))
    {
        let adjust = |settings: &mut PlatformerSettings| {
            (settings.shape, settings.step_height, settings.acceleration) = (shape, 4.0, acceleration)
        };
        let mut rig = platformer([ground(), block([6.1, 999.0], [-4.0, 0.0])], adjust);
        assert!(rig.run(180, 1.0).me.position.x > 30.0, "{shape:?} {acceleration}");
    }
}

#[test]
fn stairs_with_narrow_treads_are_climbed_to_the_top() {
    for (shape, tread) in SHAPES.into_iter().flat_map(|shape| [4.0, 5.0, 8.0].map(|tread| (shape, tread))) {
        for stick in [0.3, 0.7, 1.0] {
            let stairs = (1..=20).map(|step| block([20.0 + tread * step as f32, 2000.0], [-4.0 * step as f32, 0.0]));
            let mut rig =
                platformer(stairs.chain([ground()]), |settings| (settings.shape, settings.step_height) = (shape, 4.0));
            assert!(
                (rig.run(500, stick).me.position.y - STANDING + 80.0).abs() < 0.05,
                "{shape:?} {tread} {stick}: {}",
                rig.me.position
            );
        }
    }
}

#[test]
fn a_slide_down_a_steep_face_only_gathers_speed_though_it_pushes_into_it() {
    let mut rig = platformer([ramp(60.0)], |_| {}).at([80.0, -100.0]);
    let heights: Vec<f32> =
        rig.run(22, 1.0).log.iter().filter(|(me, _)| me.is_on_wall()).map(|(me, _)| me.position.y).collect();
    assert!(
        heights.len() > 12 && heights[1..].windows(3).all(|three| three[2] - three[1] > three[1] - three[0]),
        "{heights:?}"
    );
}

#[test]
fn a_high_slope_limit_does_not_throw_a_circle_off_a_corner() {
    let adjust = |settings: &mut PlatformerSettings| (settings.shape, settings.max_slope_angle) = (SHAPES[1], 85.0);
    let mut rig = platformer([ground(), block([30.0, 999.0], [-9.0, 0.0])], adjust);
    assert!((rig.run(60, 1.0).highest() - 9.0).abs() < 0.05 && rig.was_always_grounded());
}

#[test]
fn a_box_stands_level_to_the_very_end_of_a_ledge() {
    let mut rig = platformer([block([-99.0, 0.0], [0.0, 9.0])], |settings| *settings = PlatformerSettings::agile())
        .at([5.0, STANDING]);
    rig.run(30, 0.03);
    assert!(
        !rig.me.is_grounded() && rig.count(|me, _| me.ground().is_some_and(|ground| ground.normal().x != 0.0)) == 0
    );
}
