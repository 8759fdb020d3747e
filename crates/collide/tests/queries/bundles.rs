//! Many segments at once.

use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use surefoot_collide::*;

#[test]
fn a_bundle_is_clear_exactly_if_one_of_its_rays_is() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    let mut point = |size: f32| Vec3::from_array([(); 3].map(|()| random.random_range(-size..size)));
    let shapes = [Shape::cuboid([4.0; 3]).unwrap(), Shape::sphere(2.0).unwrap()];
    let world = World::new((0..200).map(|n| Solid::new(shapes[n % 2].clone()).at(point(15.0)))).unwrap();
    let (exists, mut clear) = (|solid: SolidId| !solid.number().is_multiple_of(3), 0);
    for _ in 0..500 {
        let (from, to) = (point(15.0), point(15.0));
        let pairs = [(); 40].map(|()| (from + point(1.5), to + point(1.5)));
        let expected = pairs.iter().any(|&(from, to)| world.ray_among(from, to - from, Layers::ALL, &exists).is_none());
        assert_eq!(world.is_any_clear(pairs, Layers::ALL, exists), expected);
        assert!(world.is_any_clear(pairs, Layers::NONE, exists));
        clear += u32::from(expected);
    }
    assert!((100..400).contains(&clear), "{clear}");
}
