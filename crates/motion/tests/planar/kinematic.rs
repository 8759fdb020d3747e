use glam::Vec2;
use surefoot_collide::{Layers, Shape2d, Solid2d, SolidId, Tag};
use surefoot_motion::*;

use crate::rig::*;

#[test]
fn it_keeps_its_velocity_adds_no_gravity_and_moves_by_a_distance_once() {
    let mut rig = kinematic([block([50.0, 80.0], [-500.0, 500.0])], |_| {}).at([0.0, 0.0]);
    rig.me.move_by([4.0, 0.0]);
    rig.me.move_by([0.0, f32::NAN]);
    rig.me.move_by([1.0, -2.0]);
    assert_near(rig.go(30, [30.0, 0.0]).me.position, [20.0, -2.0]);
    assert_near(rig.go(60, [120.0, 60.0]).me.position, [43.9, 58.0]);
    assert_eq!((rig.me.velocity, rig.me.wall_normal()), (Vec2::new(120.0, 60.0), Some(Vec2::NEG_X)));
    assert!(!rig.go(1, [0.0, 60.0]).me.is_on_wall());
}

#[test]
fn hits_are_sorted_by_up_and_say_where_and_how_far() {
    let room = || {
        [
            ground().with_surface(Tag::new("moss")),
            block([30.0, 50.0], [-99.0, 0.0]),
            block([-99.0, 99.0], [-120.0, -99.0]),
        ]
    };
    let mut rig = kinematic(room(), |_| {}).at([0.0, -22.1]);
    rig.go(1, [3000.0, 3000.0]);
    let [floor, wall] = *rig.events().impacts() else { panic!("{:?}", rig.events()) };
    assert_eq!(
        (floor.solid, floor.surface, floor.kind, floor.normal),
        (SolidId::new(0), Tag::new("moss"), ImpactKind::Ground, Vec2::NEG_Y)
    );
    assert_eq!((wall.solid, wall.kind, wall.normal), (SolidId::new(1), ImpactKind::Wall, Vec2::NEG_X));
    assert_near(floor.point, [10.0, 0.0]);
    assert_near(wall.point, [30.0, STANDING]);
    assert_near(Vec2::new(floor.distance, wall.distance), [14.142, 28.042]);
    assert_eq!(rig.me.ground().map(|ground| (ground.solid(), ground.normal())), Some((SolidId::new(0), Vec2::NEG_Y)));

    for (up, flags) in
        [([0.0, -1.0], [false, false, true]), ([0.0, 3.0], [true, false, false]), ([1.0, 0.0], [false, true, false])]
    {
        let mut by_setting = kinematic(room(), |settings| settings.up = up).at([0.0, -50.0]);
        let mut by_state = kinematic(room(), |_| {}).at([0.0, -50.0]);
        by_state.me.set_up(Some(up.into()));
        for me in [by_setting.go(30, [0.0, -200.0]).me, by_state.go(30, [0.0, -200.0]).me] {
            assert_eq!([me.is_grounded(), me.is_on_wall(), me.is_on_ceiling()], flags);
        }
    }
}

#[test]
fn in_the_free_mode_all_is_wall_and_it_slides_down_any_slope_and_rests_in_any_corner() {
    let free = |settings: &mut Kinematic2dSettings| settings.motion_mode = MotionMode::Free;
    let mut rig = kinematic(
        [polygon([[-200.0, 40.0], [200.0, -40.0], [200.0, 40.0]]), block([-300.0, -100.0], [-99.0, 99.0])],
        free,
    );
    rig.go(900, [0.0, 100.0]);
    assert!(rig.count(|me, _| me.is_grounded() || me.is_on_ceiling()) == 0 && rig.me.is_on_wall());
    assert!(
        (rig.me.position.x + 93.9).abs() < 0.03
            && rig.events().impacts().iter().all(|hit| hit.kind == ImpactKind::Wall)
    );
    assert!(rig.log[800..].iter().all(|(me, _)| me.position == rig.me.position));
}

#[test]
fn it_snaps_down_a_step_within_the_distance_unless_it_moves_up() {
    for (drop, rise, stays) in [(0.9, 0.0, true), (3.9, 0.0, false), (0.9, 1.0, false)] {
        let stairs = [block([-99.0, 20.0], [0.0, 32.0]), block([20.0, 200.0], [drop, 32.0])];
        let mut rig = kinematic(stairs, |_| {});
        rig.go(1, [0.0, 0.0]).go(60, [60.0, -rise]);
        assert_eq!(rig.was_always_grounded(), stays, "{drop} {rise}");
    }
    let mut rig = kinematic([block([-99.0, 20.0], [0.0, 32.0]), block([20.0, 200.0], [3.9, 32.0])], |settings| {
        settings.ground_snap_distance = 4.0
    });
    assert!(rig.go(60, [60.0, 0.0]).was_always_grounded());
}

#[test]
fn seams_of_tiles_are_not_felt_by_any_shape_even_far_out() {
    for (shape, far) in SHAPES.into_iter().flat_map(|shape| [(shape, 0), (shape, 5000)]) {
        let x = far as f32 * 16.0;
        let tiles = loose_tiles(far - 40..far + 40, 0..2).into_iter().chain(loose_tiles(far + 30..far + 31, -40..0));
        let mut rig = kinematic(tiles, |settings| settings.shape = shape).at([x, STANDING]);
        rig.go(200, [137.0, 20.0]);
        assert!(
            rig.count(|me, _| me.is_on_wall() || (me.position.y - STANDING).abs() > 0.02) == 0
                && rig.was_always_grounded()
        );
        rig.go(30, [137.0, 0.0]).log.clear();
        rig.go(120, [137.0, -211.0]).go(110, [137.0, 211.0]);
        assert_eq!(rig.count(|me, _| me.is_grounded() || me.is_on_ceiling() || !me.is_on_wall()), 0, "{shape:?}");
        assert!((rig.me.position.y - STANDING + 211.0 / 6.0).abs() < 0.05);
    }
}

#[test]
fn it_slides_through_a_tiled_shaft_that_is_exactly_as_wide_as_itself() {
    let walls = loose_tiles(-1..0, -20..0).into_iter().chain(loose_tiles(1..2, -20..0)).chain([ground()]);
    let mut rig =
        kinematic(walls, |settings| settings.shape = BodyShape2d::Box { size: [16.0, 24.0] }).at([8.0, -300.0]);
    assert_near(rig.go(200, [20.0, 100.0]).me.position, [8.0, STANDING]);
}

#[test]
fn no_speed_passes_through_a_segment_and_no_number_breaks_it() {
    for shape in SHAPES {
        let wire = Solid2d::new(Shape2d::segment([100.0, -50.0], [100.0, 50.0]).unwrap());
        let mut rig = kinematic([wire], |settings| settings.shape = shape).at([0.0, 0.0]);
        for speed in [1e6, f32::MAX, f32::INFINITY, f32::NAN] {
            assert!((87.0..94.0).contains(&rig.go(2, [speed, 0.0]).me.position.x), "{speed}");
        }
        rig.me.teleport([f32::NAN, 0.0]);
        assert!(!rig.go(2, [1.0, 1.0]).me.is_grounded());
    }
}

#[test]
fn it_is_pushed_out_when_it_appears_or_recovers_by_the_shortest_way_and_never_into_a_seam() {
    for shape in SHAPES {
        for depth in [3.0, 20.0, 60.0] {
            let mut rig =
                kinematic(loose_tiles(-20..20, 0..12), |settings| settings.shape = shape).at([5.0, STANDING + depth]);
            assert_near(rig.go(1, [0.0, 0.0]).me.position, [5.0, STANDING]);
            assert!(rig.me.is_grounded() && rig.me.drawn_at(0.0).distance(rig.me.position) < 0.02);
        }
    }
    let mut rig = kinematic([ground(), block([20.0, 400.0], [-400.0, 0.0])], |_| {}).at([16.0, -9.0]);
    assert_near(rig.go(1, [0.0, 0.0]).me.position, [13.9, STANDING]);
}

#[test]
fn without_recover_an_overlap_stays_and_only_going_deeper_is_blocked() {
    let mut rig = kinematic([ground()], |_| {});
    rig.go(1, [0.0, 0.0]).me.position.y = -6.0;
    assert_near(rig.go(10, [60.0, 60.0]).me.position, [10.0, -6.0]);
    assert_near(rig.go(2, [0.0, -60.0]).me.position, [10.0, -8.0]);
    rig.me.recover();
    assert_near(rig.go(1, [0.0, 0.0]).me.position, [10.0, STANDING]);

    let mut stuck = kinematic([ground()], |settings| settings.max_recoveries = 0).at([0.0, -6.0]);
    assert_near(stuck.go(1, [0.0, 0.0]).me.position, [0.0, -6.0]);
}

#[test]
fn a_dynamic_body_stops_it_but_never_pushes_it_and_layers_choose_what_does() {
    let crate_at = |x: f32| block([x, x + 16.0], [-16.0, 0.0]).dynamic();
    assert_near(kinematic([crate_at(20.0)], |_| {}).go(30, [100.0, 0.0]).me.position, [13.9, STANDING]);
    assert_near(kinematic([crate_at(2.0)], |_| {}).go(5, [0.0, 0.0]).me.position, [0.0, STANDING]);
    assert_near(kinematic([crate_at(2.0)], |_| {}).go(6, [-100.0, 0.0]).me.position, [-10.0, STANDING]);
    let ghostly = [crate_at(20.0).on_layers(Layers::from_bits(2))];
    assert_near(
        kinematic(ghostly, |settings| settings.layers = Layers::DEFAULT).go(30, [100.0, 0.0]).me.position,
        [50.0, STANDING],
    );
}

#[test]
fn the_count_of_slides_and_the_skin_are_kept() {
    let moved = |slides| {
        kinematic([ground()], |settings| settings.max_slides = slides)
            .at([0.0, -13.1])
            .go(1, [600.0, 600.0])
            .me
            .position
    };
    assert_near(moved(1), [1.0, STANDING]);
    assert_near(moved(2), [10.0, STANDING]);
    assert_near(
        kinematic([ground()], |settings| settings.skin_width = 2.0).go(9, [0.0, 60.0]).me.position,
        [0.0, -14.0],
    );
}

#[test]
fn a_disabled_character_is_left_alone_and_the_picture_lies_between_ticks() {
    let mut rig = kinematic([ground()], |_| {});
    assert_near(rig.go(2, [60.0, 0.0]).me.drawn_at(0.25), [1.25, STANDING]);
    rig.me.disabled = true;
    rig.me.move_by([50.0, 0.0]);
    assert_near(rig.go(5, [60.0, 0.0]).me.drawn_at(0.25), [2.0, STANDING]);
    rig.me.disabled = false;
    rig.me.teleport([500.0, STANDING]);
    assert_near(rig.go(1, [60.0, 0.0]).me.drawn_at(0.0), [500.0, STANDING]);
}

#[test]
fn settings_that_cannot_work_are_refused_by_name() {
    let refusal = |json: &str| {
        Layered::<Kinematic2dSettings>::new().json("file", json).and_then(Layered::finish).unwrap_err().to_string()
    };
    for (json, words) in [
        (r#"{"up": [0, 0]}"#, "up is 0; it must be a direction"),
        (r#"{"max_slides": 0}"#, "max_slides is 0; it must be from 1 to 32"),
        (r#"{"shape": {"capsule": {"radius": 6, "height": 8}}}"#, "at least as high as it is wide"),
        (r#"{"shape": {"segment": {}}}"#, "expected one of `box`, `circle`, `capsule`"),
        (r#"{"skin_widht": 1}"#, "did you mean `skin_width`?"),
    ] {
        assert!(refusal(json).contains(words), "{}", refusal(json));
    }
    assert!(Kinematic2d::new(Kinematic2dSettings::default(), 0).is_err());
}
