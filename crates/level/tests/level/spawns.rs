//! The spawns that a level without any is given.

use glam::{Vec3, vec3};
use proptest::prelude::*;
use surefoot_collide::{Body, Layers, Queries, Rotation, Shape, Solid};
use surefoot_level::Level;

use crate::seeded;

/// A box as a mesh, which has no inside, as in a file.
fn block(min: [f32; 3], max: [f32; 3]) -> Solid {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    let cuboid = Solid::new(Shape::cuboid(max - min).unwrap()).at(min.midpoint(max));
    Solid::new(Shape::mesh(cuboid.triangles().flatten(), (0..12).map(|i| [3 * i, 3 * i + 1, 3 * i + 2])).unwrap())
}

fn ground(half: f32, thickness: f32) -> Solid {
    block([-half, -thickness, -half], [half, 0.0, half])
}

fn level(solids: impl IntoIterator<Item = Solid>) -> Level {
    Level::from_solids(solids.into_iter().map(|solid| ("", solid)), []).unwrap()
}

#[track_caller]
fn assert_all(level: &Level, holds: impl Fn(Vec3) -> bool) {
    assert_eq!(level.spawns().len(), 32);
    assert!(level.spawns().iter().all(|spawn| holds(spawn.position)), "{:?}", level.spawns());
}

#[test]
fn spawns_spread_over_open_ground_away_from_its_edge_and_face_inwards() {
    let level = level([ground(20.0, 1.0)]);
    assert_all(&level, |at| (0.0..0.05).contains(&at.y) && at.abs().max_element() < 18.0);
    for (index, spawn) in level.spawns().iter().enumerate() {
        assert!(level.spawns()[..index].iter().all(|other| other.position.distance(spawn.position) > 4.0));
        assert!((Rotation::yaw(spawn.yaw) * Vec3::NEG_Z).dot(spawn.position) < 0.0, "{spawn:?}");
    }
}

#[test]
fn a_room_is_preferred_to_its_wider_roof() {
    let roof = || block([-14.0, 4.0, -14.0], [14.0, 5.0, 14.0]);
    assert_all(&level([ground(10.0, 1.0), roof()]), |at| at.y < 1.0);
    assert_all(&level([roof()]), |at| at.y > 5.0);
}

#[test]
fn the_inside_of_a_solid_is_not_a_floor_however_large() {
    assert_all(&level([ground(20.0, 6.0)]), |at| at.y >= 0.0);
    let keep = block([-16.0, 0.0, -16.0], [16.0, 6.0, 16.0]);
    assert_all(&level([ground(20.0, 1.0), keep]), |at| at.y > 6.0 || at.abs().max_element() > 16.0);
}

#[test]
fn a_deck_gets_spawns_only_if_stairs_join_it_to_the_ground() {
    let base = || [ground(20.0, 1.0), block([4.0, 0.0, -8.0], [20.0, 2.0, 8.0])];
    let stairs = (1..8).map(|step| block([step as f32 * 0.5, 0.0, -2.0], [4.0, step as f32 * 0.25, 2.0]));
    assert_all(&level(base()), |at| at.y < 1.0);
    assert!(level(base().into_iter().chain(stairs)).spawns().iter().any(|spawn| spawn.position.y > 2.0));
}

#[test]
fn a_floor_wound_upside_down_still_gets_spawns() {
    let corners = [[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [9.0, 0.0, 9.0], [-9.0, 0.0, 9.0]];
    assert_all(&level([Solid::new(Shape::mesh(corners, [[0, 1, 2], [0, 2, 3]]).unwrap())]), |at| at.y > 0.0);
}

#[test]
fn a_slope_gets_spawns_only_if_it_can_be_stood_on() {
    let slope = |rise: f32| {
        let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 40.0], [40.0, 40.0 * rise, 0.0]];
        level([Solid::new(Shape::mesh(corners, [[0, 1, 2]]).unwrap())]).spawns().len()
    };
    assert_eq!([slope(0.8), slope(1.2)], [32, 0]);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn among_any_clutter_every_spawn_is_on_the_ground_with_room_to_stand(
        clutter in prop::collection::vec(([-12.0..12.0_f32, -1.0..3.0, -12.0..12.0], [0.2..5.0_f32, 0.2..3.0, 0.2..5.0], 0.0..90.0_f32), 1..20),
        offset in prop::sample::select(vec![Vec3::ZERO, vec3(5000.0, 100.0, -5000.0)]),
    ) {
        let crates = clutter.iter().map(|&(at, size, yaw)| {
            Solid::new(Shape::cuboid(size).unwrap()).at(offset + Vec3::from(at)).turned(Rotation::yaw(yaw))
        });
        let solids: Vec<_> = crates.chain([ground(14.0, 1.0).at(offset)]).collect();
        let (level, again) = (level(solids.clone()), level(solids));
        let player = Body::capsule(0.35, 1.8).unwrap();
        prop_assert_eq!(level.spawns().len(), 32);
        prop_assert_eq!(level.spawns(), again.spawns());
        for spawn in level.spawns() {
            prop_assert!(!level.world().overlaps(&player, spawn.position, Layers::ALL));
            prop_assert!(level.world().overlaps(&player, spawn.position - Vec3::Y * 0.1, Layers::ALL));
        }
    }
}
