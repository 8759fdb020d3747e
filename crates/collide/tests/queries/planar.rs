//! 2D shapes and worlds. The controllers' tests hold the queries against brute force.

use glam::{DVec2, Vec2};
use surefoot_collide::*;

fn world_of(shape: Shape2d) -> World2d {
    World2d::new([Solid2d::new(shape)]).unwrap()
}

#[test]
fn tiles_are_merged_and_cover_exactly_their_cells() {
    let is_filled = |[x, y]: [i32; 2]| y >= 10 || x.abs() > 17 || (x * 7 + y * 3) % 11 == 0;
    let cells = || (-20..20).flat_map(|x| (-5..15).map(move |y| [x, y]));
    let world =
        world_of(Shape2d::tiles([16.0, 8.0], cells().filter(|&cell| is_filled(cell)).chain([[0, 12]])).unwrap());
    let dot = Body2d::circle(1.0).unwrap();
    assert!(
        cells().all(|[x, y]| world.overlaps(&dot, [x as f32 * 16.0 + 8.0, y as f32 * 8.0 + 4.0], Layers::ALL)
            == is_filled([x, y]))
    );
    assert!(world.solids()[0].parts().count() < 70);
    assert_eq!(world.bounds(), Some(Bounds2d { min: Vec2::new(-320.0, -40.0), max: Vec2::new(320.0, 120.0) }));
}

#[test]
fn a_ray_finds_faces_lines_circles_and_seams_and_obeys_one_way_sides() {
    let ray = |world: &World2d, from: [f32; 2], by: [f32; 2]| {
        world.ray(from, by, Layers::ALL).map(|hit| (hit.point, hit.normal))
    };
    let pair = Shape2d::union([-8.0, 8.0].map(|x| Shape2d::rectangle([16.0; 2]).unwrap().moved([x, 8.0]).unwrap()));
    assert_eq!(ray(&world_of(pair.unwrap()), [0.0, -9.0], [0.0, 99.0]), Some((Vec2::ZERO, Vec2::NEG_Y)));
    assert_eq!(ray(&world_of(Shape2d::circle(5.0).unwrap()), [9.0, 0.0], [-8.0, 0.0]), Some((Vec2::X * 5.0, Vec2::X)));

    let line = Solid2d::new(Shape2d::segment([-9.0, 0.0], [9.0, 0.0]).unwrap());
    let [both, one] = [line.clone(), line.one_way([0.0, -2.0])].map(|solid| World2d::new([solid]).unwrap());
    assert_eq!(ray(&both, [1.0, 4.0], [0.0, -8.0]), Some((Vec2::X, Vec2::Y)));
    assert_eq!(
        (ray(&one, [1.0, 4.0], [0.0, -8.0]), ray(&one, [1.0, -4.0], [0.0, 8.0])),
        (None, Some((Vec2::X, Vec2::NEG_Y)))
    );
    assert_eq!((ray(&both, [1.0, 4.0], [0.0, -3.0]), ray(&both, [f32::NAN, 4.0], [0.0, -8.0])), (None, None));
}

#[test]
fn a_polygon_may_wind_either_way_and_repeat_or_line_up_points() {
    let tidy = [[0.0, 0.0], [8.0, 0.0], [8.0, 8.0]];
    let sloppy = [[8.0, 8.0], [8.0, 4.0], [8.0, 0.0], [8.0, 0.0], [0.0, 0.0], [8.0, 8.0]];
    let hits = [&tidy[..], &sloppy].map(|points| {
        world_of(Shape2d::polygon(points.iter().copied()).unwrap())
            .ray([0.0, 8.0], [8.0, -8.0], Layers::ALL)
            .map(|hit| hit.fraction)
    });
    assert_eq!(hits, [Some(0.5); 2]);
}

#[test]
fn what_cannot_be_a_shape_or_a_solid_is_refused_with_its_cause() {
    let square = || Solid2d::new(Shape2d::rectangle([1.0; 2]).unwrap());
    let star = (0..5).map(|point| Vec2::from(<[f32; 2]>::from(math::sin_cos(144.0 * point as f32))));
    let errors = [
        (Shape2d::polygon([[0.0, 0.0], [9.0, 0.0], [2.0, 2.0], [0.0, 9.0]]).err(), "not convex at [2, 2]"),
        (Shape2d::polygon(star).err(), "not convex"),
        (Shape2d::polygon([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]).err(), "three points"),
        (Shape2d::polygon([[0.0, 0.0], [1.0, f32::NAN], [2.0, 0.0]]).err(), "must be finite"),
        (Shape2d::segment([1.0; 2], [1.0; 2]).err(), "two different points"),
        (Shape2d::rectangle([1.0, 0.0]).err(), "size.y is 0"),
        (Shape2d::tiles([16.0; 2], [[i32::MAX, i32::MIN]]).err(), "within ±100000"),
        (World2d::new([square().one_way([0.0; 2])]).err(), "solid 0 has the one-way normal"),
        (World2d::new([square(), square().at([1e6, 0.0])]).err(), "solid 1 reaches"),
        (World2d::new([square().turned(f32::NAN)]).err(), "is turned by NaN"),
        (World2d::new([square().on_path(Path2d::default().wait(0.0))]).err(), "the path of solid 0"),
    ];
    for (error, words) in errors {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(words)), "{error:?} should say {words}");
    }
}

#[test]
fn the_fingerprint_tells_every_difference_that_matters() {
    let square = || Solid2d::new(Shape2d::rectangle([1.0; 2]).unwrap());
    let solids = [
        square(),
        square().at([1.0, 0.0]),
        square().turned(9.0),
        square().one_way([0.0, 1.0]),
        square().dynamic(),
        square().on_layers(Layers::CHARACTERS),
        square().with_surface(Tag::new("ice")),
        square().on_path(Path2d::steady([1.0, 0.0], 0.0)),
        Solid2d::new(Shape2d::circle(1.0).unwrap()),
        square(),
    ];
    let prints: std::collections::BTreeSet<u64> =
        solids.map(|solid| World2d::new([solid]).unwrap().fingerprint()).into();
    assert_eq!(prints.len(), 9);
}

#[test]
fn another_engine_can_answer_for_the_world() {
    /// A floor with no end.
    struct Endless;
    impl Geometry2d for Endless {
        fn gather(&self, gather: &mut Gather2d) {
            let Bounds2d { min, max } = gather.bounds().grown(1.0);
            gather.add(SolidId::new(7), &Solid2d::new(Shape2d::segment([min.x, 0.0], [max.x, 0.0]).unwrap()));
        }
    }
    let hit = Endless.sweep(&Body2d::circle(2.0).unwrap(), [9000.0, -10.0], [0.0, 16.0], Layers::ALL).unwrap();
    assert_eq!((hit.solid, hit.fraction), (SolidId::new(7), 0.5));
}

#[test]
fn a_ray_meets_the_near_side_of_a_slanted_segment_and_never_slips_through() {
    let line = Solid2d::new(Shape2d::segment([200.0, 0.0], [0.0, 100.0]).unwrap());
    let [both, one] = [line.clone(), line.one_way([0.0, -1.0])].map(|solid| World2d::new([solid]).unwrap());
    for (x, down) in (1..600).flat_map(|third| [1.0, -1.0].map(|down| (third as f32 / 3.0, down))) {
        let ray = |world: &World2d| world.ray([x, 100.0 - x / 2.0 - 5.0 * down], [0.0, 8.0 * down], Layers::ALL);
        let hit = ray(&both).unwrap();
        assert!((hit.fraction - 0.625).abs() < 1e-5, "{x}");
        assert!(hit.normal.abs_diff_eq(Vec2::new(1.0, 2.0).normalize() * -down, 1e-5), "{x}");
        assert_eq!(ray(&one).is_some(), down > 0.0, "{x}");
    }
}

#[test]
fn another_engines_moving_body_carries_what_is_on_it() {
    struct Wheel;
    impl Geometry2d for Wheel {
        fn gather(&self, gather: &mut Gather2d) {
            let (before, now) = (Pose2d::at([0.0, 0.0]), Pose2d::at([3.0, 0.0]).turned(90.0));
            gather.add_moving(SolidId::new(7), &Solid2d::new(Shape2d::circle(10.0).unwrap()), before, now);
        }
    }
    let (mut nearby, top) =
        (__private::Nearby2d::new(&Wheel, Layers::ALL, Body2d::circle(2.0).unwrap()), DVec2::NEG_Y * 10.0);
    nearby.cover(top, top, 1.0);
    let wheel = nearby.obstacles().next().unwrap();
    assert!(wheel.is_mover() && wheel.carry(top).abs_diff_eq(DVec2::new(13.0, 10.0), 1e-4));
}
