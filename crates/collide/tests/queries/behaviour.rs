use glam::Vec3;
use surefoot_collide::__private::{Contacts, Nearby};
use surefoot_collide::{Body, FlatWorld, Geometry, Layers, Queries, Rotation, Shape, Solid, SolidId, Tag, World};

fn player() -> Body {
    Body::capsule(0.35, 1.8).unwrap()
}

fn block(centre: [f32; 3], size: [f32; 3]) -> Solid {
    Solid::new(Shape::cuboid(size).unwrap()).at(centre)
}

fn tiled_floor(turn: Rotation) -> World {
    let tile =
        |n: i32| block([0.0; 3], [1.0, 3.0, 1.0]).at(turn * Vec3::new((n % 9 - 4) as f32, -1.5, (n / 9 - 4) as f32));
    World::new((0..81).map(|n| tile(n).turned(turn))).unwrap()
}

fn contacts(world: &World, feet: Vec3) -> Contacts {
    let mut contacts = Contacts::default();
    nearby(world, feet).contacts(&player(), Vec3::ZERO, 0.05, &mut contacts);
    contacts
}

fn nearby<'a>(geometry: &'a dyn Geometry, origin: Vec3) -> Nearby<'a> {
    let mut nearby = Nearby::new(geometry, Layers::ALL, &player(), origin);
    nearby.gather(&player(), Vec3::ZERO, 0.0, [0.0; 2]);
    nearby
}

#[test]
fn seams_and_buried_faces_give_no_contact_and_no_hit() {
    let world = tiled_floor(Rotation::yaw(31.0));
    for step in 0..2000 {
        let feet = Vec3::new(step as f32 * 0.001, 0.005, step as f32 * 0.0003);
        let contacts = contacts(&world, feet);
        assert_eq!(
            contacts.iter().map(|contact| (contact.normal, contact.on_edge)).collect::<Vec<_>>(),
            [(Vec3::Y, false)]
        );
        assert_eq!(world.sweep(&player(), feet, [-3.0, 0.0, 1.0], Layers::ALL), None);
        assert_eq!(world.sweep(&player(), feet, [0.3, -0.2, 0.1], Layers::ALL).unwrap().normal, Vec3::Y);
    }
}

#[test]
fn a_corner_gives_one_contact_for_each_face() {
    let world = World::new([
        block([0.0, -0.5, 0.0], [9.0, 1.0, 9.0]),
        block([0.86, 1.0, 0.0], [1.0, 4.0, 9.0]),
        block([0.0, 1.0, 0.87], [9.0, 4.0, 1.0]),
    ])
    .unwrap();
    let contacts = contacts(&world, Vec3::ZERO);
    let found: Vec<_> = contacts.iter().map(|contact| (contact.solid.number(), contact.normal)).collect();
    assert_eq!(found, [(0, Vec3::Y), (1, Vec3::NEG_X), (2, Vec3::NEG_Z)]);
}

#[test]
fn an_overlap_blocks_going_deeper_but_not_leaving_or_sliding() {
    let world = World::new([block([0.0, -0.5, 0.0], [9.0, 1.0, 9.0])]).unwrap();
    let sweep = |motion: Vec3| world.sweep(&player(), [1.0, -0.1, -3.0], motion, Layers::ALL).map(|hit| hit.fraction);
    assert_eq!([Vec3::NEG_Y, Vec3::Y, Vec3::X].map(sweep), [Some(0.0), None, None]);
}

#[test]
fn a_body_buried_in_a_floor_of_boxes_comes_out_on_top() {
    let clear = tiled_floor(Rotation::IDENTITY).depenetrate(&player(), [0.4, -2.0, 0.3], 0.01, Layers::ALL);
    assert!(clear.with_y(0.0).abs_diff_eq(Vec3::new(0.4, 0.0, 0.3), 1e-5) && (clear.y - 0.01).abs() < 1e-5, "{clear}");
}

#[test]
fn a_body_in_too_narrow_a_passage_is_centred_and_stays() {
    let world = World::new([-0.8, 0.8].map(|x| block([x, 1.0, 0.0], [1.0, 9.0, 9.0]))).unwrap();
    let centred = world.depenetrate(&player(), [0.03, 0.0, 0.0], 0.01, Layers::ALL);
    assert!(centred.length() < 1e-3, "{centred}");
    assert_eq!(world.depenetrate(&player(), centred, 0.01, Layers::ALL), centred);
}

#[test]
fn queries_see_only_their_layers_and_name_the_solid_and_its_surface() {
    let glass = Layers::from_bits(0b10);
    let world = World::new([
        block([2.0, 0.0, 0.0], [1.0, 9.0, 9.0]).on_layers(glass),
        block([5.0, 0.0, 0.0], [1.0, 9.0, 9.0]).with_surface(Tag::new("ice")),
    ])
    .unwrap();
    for (layers, expected) in
        [(Layers::ALL, Some((0, Tag::NONE))), (Layers::DEFAULT, Some((1, Tag::new("ice")))), (Layers::NONE, None)]
    {
        let expected = expected.map(|(number, tag)| (SolidId::new(number), tag));
        assert_eq!(world.ray(Vec3::ZERO, Vec3::X * 9.0, layers).map(|hit| (hit.solid, hit.surface)), expected);
        assert_eq!(
            world.sweep(&player(), Vec3::ZERO, Vec3::X * 9.0, layers).map(|hit| (hit.solid, hit.surface)),
            expected
        );
        assert_eq!(world.overlaps(&player(), [2.0, 0.0, 0.0], layers), layers.intersects(glass));
    }
}

#[test]
fn no_ray_slips_through_a_seam() {
    let world = tiled_floor(Rotation::IDENTITY);
    for n in 0..1000 {
        let target = Vec3::new((n % 7 - 3) as f32 + 0.5, 0.0, n as f32 * 0.003);
        let origin = target + Vec3::new((n % 3) as f32, 5.0, (n % 5) as f32);
        let hit = world.ray(origin, (target - origin) * 2.0, Layers::ALL).unwrap();
        assert!((hit.fraction - 0.5).abs() < 1e-5);
    }
}

#[test]
fn the_flat_world_is_a_floor_everywhere() {
    let floor = FlatWorld::at(2.0).with_surface(Tag::new("ice"));
    let hit = nearby(&floor, Vec3::new(5000.0, 3.0, -70.0))
        .sweep(&player(), Vec3::ZERO, Vec3::new(9.0, -2.0, 9.0), 0.0)
        .unwrap();
    assert_eq!((hit.normal, hit.surface), (Vec3::Y, Tag::new("ice")));
    assert!((hit.fraction - 0.5).abs() <= f32::EPSILON);
    let risen = nearby(&floor, Vec3::ZERO).depenetrate(&player(), Vec3::ZERO, 0.01, &mut Contacts::default());
    assert!((risen.y - 2.01).abs() < 1e-5);
}

#[test]
fn a_hull_wraps_its_points_even_when_many_share_a_face_or_an_edge() {
    let turn = Rotation::about([1.0, 2.0, 3.0], 40.0);
    for turn in [Rotation::IDENTITY, turn] {
        let grid = (0..125).map(|n| turn * (Vec3::new((n % 5) as f32, (n / 5 % 5) as f32, (n / 25) as f32) - 2.0));
        let shape = Shape::hull(grid).unwrap();
        let volume: f32 = shape.triangles().map(|[a, b, c]| a.cross(b).dot(c) / 6.0).sum();
        assert!((volume - 64.0).abs() < 0.01, "{volume}");
        let world = World::new([Solid::new(shape)]).unwrap();
        for n in 0..27 {
            let inside = turn * (Vec3::new((n % 3) as f32, (n / 3 % 3) as f32, (n / 9) as f32) - 1.0) * 1.5;
            assert!(world.overlaps(&Body::sphere(0.1).unwrap(), inside, Layers::ALL));
        }
    }
}

#[test]
fn the_fingerprint_changes_with_anything_that_a_query_can_see() {
    let base = block([0.0; 3], [1.0; 3]);
    let print = |solid: Solid| World::new([solid]).unwrap().fingerprint();
    assert_eq!(print(base.clone()), print(base.clone()));
    for changed in [
        base.clone().at([0.0, 1e-6, 0.0]),
        base.clone().turned(Rotation::yaw(0.01)),
        base.clone().on_layers(Layers::ALL),
        base.clone().with_surface(Tag::new("mud")),
    ] {
        assert_ne!(print(changed), print(base.clone()));
    }
}

#[test]
fn lopsided_and_piled_up_worlds_stay_within_the_tree_depth() {
    let speck = |x: f32| Solid::new(Shape::sphere(x / 100.0).unwrap()).at([x, 0.0, 0.0]);
    let halving = std::iter::successors(Some(90_000.0), |x| Some(x * 0.9)).take(800).map(speck);
    let world = World::new(halving.chain((0..5000).map(|_| block([0.0, -3.0, 0.0], [1.0; 3])))).unwrap();
    assert!(world.overlaps(&player(), [0.0, -0.5, 0.0], Layers::ALL));
    assert_eq!(world.ray([0.0, -9.0, 0.0], Vec3::Y * 9.0, Layers::ALL).unwrap().solid, SolidId::new(800));
}
