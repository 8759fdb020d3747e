use glam::Vec3;
use surefoot_collide::{Body, Layers, Queries, Rotation, Shape, ShapeError, Solid, World};

fn refusal<T>(result: Result<T, ShapeError>) -> String {
    result.err().expect("it should be refused").to_string()
}

#[test]
fn a_bad_shape_is_refused_with_its_cause() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Z];
    for (message, cause) in [
        (refusal(Shape::cuboid([1.0, 0.0, 1.0])), "size.y is 0"),
        (refusal(Shape::sphere(f32::NAN)), "radius is NaN"),
        (refusal(Shape::capsule(1.0, 1.5)), "at least as high as it is wide"),
        (refusal(Body::capsule(-1.0, 1.5)), "radius is -1"),
        (refusal(Shape::mesh([Vec3::ZERO, Vec3::INFINITY], [])), "vertex 1 is [inf"),
        (refusal(Shape::mesh(corners, [[0, 1, 2], [0, 1, 3]])), "triangle 1 uses vertex 3"),
        (refusal(Shape::hull([Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z])), "one plane"),
        (refusal(Shape::hull([Vec3::ONE; 9])), "one plane"),
        (refusal(Shape::hull([Vec3::ONE; 0])), "one plane"),
        (refusal(Shape::hull([Vec3::ONE; 4097])), "more than 4096 points"),
    ] {
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_solid_out_of_range_is_refused_by_its_id() {
    for shape in [Shape::cuboid(Vec3::ONE).unwrap(), Shape::sphere(1.0).unwrap()] {
        let good = Solid::new(shape);
        let unturnable = Rotation::from_quaternion([0.0; 4]);
        for bad in [
            good.clone().at([2e5, 0.0, 0.0]),
            good.clone().at([3e38; 3]),
            good.clone().at(Vec3::NAN),
            good.clone().turned(unturnable),
        ] {
            assert!(refusal(World::new([good.clone(), bad])).starts_with("solid 1 reaches"));
        }
    }
}

#[test]
fn senseless_queries_and_empty_worlds_find_nothing() {
    let body = Body::sphere(0.5).unwrap();
    let world = World::new([Solid::new(Shape::cuboid(Vec3::ONE).unwrap())]).unwrap();
    for bad in [Vec3::NAN, Vec3::INFINITY] {
        assert_eq!(world.ray(bad, Vec3::X, Layers::ALL).or(world.ray(Vec3::X, bad, Layers::ALL)), None);
        assert_eq!(
            world.sweep(&body, bad, Vec3::X, Layers::ALL).or(world.sweep(&body, Vec3::X, bad, Layers::ALL)),
            None
        );
        assert!(!world.overlaps(&body, bad, Layers::ALL));
    }
    assert_eq!(world.ray(Vec3::X * 3.0, Vec3::ZERO, Layers::ALL), None);
    let empty = World::new([]).unwrap();
    assert_eq!((empty.bounds(), empty.sweep(&body, Vec3::ZERO, Vec3::X, Layers::ALL)), (None, None));
}
