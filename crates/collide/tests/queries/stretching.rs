use glam::{Vec2, Vec3};
use surefoot_collide::{Body, Layers, Queries, Shape, Shape2d, ShapeError, Solid, Solid2d, World};

fn scale(by: [f32; 3]) -> [Vec3; 3] {
    Vec3::AXES.map(|axis| axis * Vec3::from(by))
}

#[test]
fn a_mirrored_box_is_as_large_as_its_scale_says_and_keeps_its_inside() {
    for x in [4.0, -4.0] {
        let shape = Shape::cuboid([2.0; 3]).unwrap().stretched(scale([x, 2.0, 3.0])).unwrap();
        let world = World::new([Solid::new(shape)]).unwrap();
        assert_eq!(world.bounds().unwrap().max, Vec3::new(4.0, 2.0, 3.0));
        let pebble = Body::sphere(0.1).unwrap();
        assert!(world.overlaps(&pebble, [1.0, 0.0, 0.0], Layers::ALL));
        assert!(!world.overlaps(&pebble, [5.0, 0.0, 0.0], Layers::ALL));
    }
}

#[test]
fn round_shapes_take_only_an_even_scale() {
    let capsule = Shape::capsule(0.5, 2.0).unwrap();
    assert_eq!(capsule.stretched(scale([2.0, -2.0, 2.0])).unwrap().as_capsule(), Some((1.0, 4.0)));
    assert_eq!(capsule.stretched(scale([2.0, 1.0, 2.0])).unwrap_err(), ShapeError::UnevenScale);
    assert_eq!(Shape2d::circle(3.0).unwrap().scaled([1.0, 2.0]).unwrap_err(), ShapeError::UnevenScale);

    let reach = |shape| Solid2d::new(shape).bounds().unwrap().max;
    assert_eq!(reach(Shape2d::circle(3.0).unwrap().scaled([-2.0, 2.0]).unwrap()), Vec2::splat(6.0));
    assert_eq!(reach(Shape2d::rectangle([2.0, 2.0]).unwrap().scaled([-3.0, 5.0]).unwrap()), Vec2::new(3.0, 5.0));
}

#[test]
fn a_scale_that_is_zero_or_no_number_is_refused() {
    for shape in [Shape::cuboid([1.0; 3]).unwrap(), Shape::sphere(1.0).unwrap()] {
        for bad in [0.0, f32::NAN, f32::INFINITY] {
            assert!(shape.stretched(scale([bad; 3])).is_err(), "{bad}");
        }
    }
}
