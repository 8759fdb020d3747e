use std::f32::consts::PI;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_surefoot::SurefootError;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::collide::{Body, Body2d, Path, Shape2d, Solid2d};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::harness::*;

fn vector(random: &mut Pcg32, range: std::ops::Range<f32>) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| random.random_range(range.clone())))
}

fn nest(app: &mut App, transforms: impl IntoIterator<Item = Transform>, collider: impl Bundle) -> Entity {
    let root = app.spawn(Transform::IDENTITY);
    let leaf = transforms.into_iter().fold(root, |parent, transform| app.spawn((transform, ChildOf(parent))));
    app.world_mut().entity_mut(leaf).insert(collider).id()
}

#[test]
fn a_solid_is_where_bevy_draws_its_entity_under_any_hierarchy() {
    let (mut app, mut random) = (app(), Pcg32::seed_from_u64(1));
    for _ in 0..60 {
        let transforms = [(); 3].map(|()| Transform {
            translation: vector(&mut random, -5.0..5.0),
            rotation: Quat::from_scaled_axis(vector(&mut random, -2.0..2.0)),
            scale: vector(&mut random, 0.7..1.5) * vector(&mut random, -1.0..4.0).signum(),
        });
        let entity = nest(&mut app, transforms, Collider::cuboid(2.0, 2.0, 2.0));
        let drawn = app.frames(1).the::<GlobalTransform>(entity);
        let (solids, speck) = (app.world().resource::<CollisionWorld>().now(), Body::sphere(0.011).unwrap());
        for own in [(); 20].map(|()| vector(&mut random, -1.0..1.0)).map(|point| point / point.abs().max_element()) {
            let is_solid = |share: f32| solids.overlaps(&speck, drawn.transform_point(own * share), Layers::ALL);
            assert!(is_solid(0.85) && !is_solid(1.15));
        }
        app.world_mut().despawn(entity);
    }
    assert_eq!(app.errors(), [""; 0]);
}

#[test]
fn a_2d_solid_is_where_bevy_draws_its_entity_however_it_is_turned_or_mirrored() {
    let (mut app, mut random) = (app(), Pcg32::seed_from_u64(2));
    let corners = [vec2(0.0, 0.0), vec2(40.0, 0.0), vec2(0.0, 20.0)];
    for case in 0..80 {
        let flip = *[Quat::IDENTITY, Quat::from_rotation_x(PI), Quat::from_rotation_y(PI)].choose(&mut random).unwrap();
        let [outer, inner] = [(); 2].map(|()| Transform {
            translation: vector(&mut random, -50.0..50.0),
            rotation: Quat::from_rotation_z(random.random_range(-3.0..3.0)),
            scale: random.random_range(0.7..1.5) * vector(&mut random, -1.0..3.0).signum(),
        });
        let inner = Transform { rotation: inner.rotation * flip, scale: inner.scale * vec3(1.0, 1.5, 1.0), ..inner };
        // The library's own types have +Y down.
        let of_library =
            Solid2d::new(Shape2d::polygon(corners.map(|corner| corner * vec2(1.0, -1.0) - 5.0)).unwrap()).at([5.0; 2]);
        let collider = if case % 2 == 0 { Collider2d::polygon(corners) } else { of_library.into() };
        let entity = nest(&mut app, [outer, inner], collider);
        let drawn = app.frames(1).the::<GlobalTransform>(entity);
        let (solids, speck) = (app.world().resource::<CollisionWorld2d>().now(), Body2d::circle(0.1).unwrap());
        let is_solid = |own: Vec2| {
            solids.overlaps(&speck, drawn.transform_point(own.extend(0.0)).xy() * vec2(1.0, -1.0), Layers::ALL)
        };
        assert!([vec2(34.0, 1.0), vec2(1.0, 18.0)].into_iter().all(is_solid), "{case}");
        assert!(![vec2(-2.0, 5.0), vec2(5.0, -2.0), vec2(22.0, 12.0)].into_iter().any(is_solid), "{case}");
        app.world_mut().despawn(entity);
    }
    assert_eq!(app.errors(), [""; 0]);
}

#[test]
fn tiles_count_their_rows_upwards() {
    let mut app = app();
    app.spawn(Collider2d::tiles([16.0; 2], [[0, 0], [0, 1]]));
    let player = app.spawn((PlatformerController::default(), Transform::from_xyz(8.0, 90.0, 0.0)));
    assert_near(app.frames(60).place(player), vec3(8.0, 44.1, 0.0), 0.05);
}

#[test]
fn ids_do_not_depend_on_the_order_of_spawning() {
    let ids = |seed| {
        let (mut app, mut places): (_, Vec<u8>) = (app(), (0..30).collect());
        places.shuffle(&mut Pcg32::seed_from_u64(seed));
        let spawn =
            |place: u8| (place, app.spawn((Collider::sphere(1.0), Transform::from_xyz(place.into(), 0.0, 0.0))));
        let mut entities: Vec<_> = places.into_iter().map(spawn).collect();
        entities.sort();
        let solids = app.frames(1).world().resource::<CollisionWorld>();
        entities.into_iter().map(|(_, entity)| solids.solid(entity).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(ids(1), ids(2));
}

#[test]
fn solids_follow_any_churn_while_triggers_and_paths_go_on_undisturbed() {
    let (mut app, mut random) = (app(), Pcg32::seed_from_u64(3));
    app.listen::<TriggerEntered>().listen::<TriggerExited>().spawn(floor());
    app.frames(7).spawn((Collider::cuboid(4.0, 4.0, 4.0).as_trigger("room"), Transform::from_xyz(-20.0, 0.0, 0.0)));
    app.spawn((FirstPersonController::default(), Transform::from_xyz(-20.0, 0.0, 0.0)));
    let rising = Collider::cuboid(2.0, 2.0, 2.0).on_path(Path::steady([0.0, 0.6, 0.0], [0.0; 3]));
    let lift = app.spawn((rising, Transform::from_xyz(-40.0, 0.0, 0.0)));

    let mut posts: Vec<Option<(Entity, f32)>> = vec![None; 900];
    let cell = |index: usize| ((index % 30) as f32 * 2.0, (index / 30) as f32 * 2.0);
    for tick in 0..80 {
        for _ in 0..*[0, 5, 200, 900].choose(&mut random).unwrap() {
            let (index, top) = (random.random_range(0..posts.len()), random.random_range(2.0..9.0));
            let ((x, z), post) = (cell(index), &mut posts[index]);
            match (*post, random.random_range(0..3)) {
                (None, _) => {
                    *post =
                        Some((app.spawn((Collider::cuboid(1.0, 2.0, 1.0), Transform::from_xyz(x, top - 1.0, z))), top))
                }
                (Some((entity, _)), 0) => _ = (app.world_mut().despawn(entity), post.take()),
                (Some((entity, _)), 1) => _ = (app.world_mut().entity_mut(entity).remove::<Collider>(), post.take()),
                (Some((entity, _)), _) => {
                    app.edit(entity, |transform: &mut Transform| transform.translation.y = top - 1.0);
                    *post = Some((entity, top));
                }
            }
        }
        app.frames(1);
        for (index, post) in posts.iter().enumerate().skip(tick % 7).step_by(7) {
            let (entity, height) = below(&app, cell(index).0, cell(index).1).unwrap();
            assert!(
                (height - post.map_or(0.0, |(_, top)| top)).abs() < 1e-3 && post.is_none_or(|(own, _)| own == entity)
            );
        }
        let (entity, height) = below(&app, -40.0, 0.0).unwrap();
        assert!(entity == lift && (height - 1.0 - 0.01 * tick as f32).abs() < 1e-3, "{tick}: {height}");
    }
    assert_eq!((app.heard::<TriggerEntered>().len(), app.heard::<TriggerExited>().len()), (1, 0));
    assert_eq!(app.errors(), [""; 0]);
}

#[test]
fn a_change_above_a_collider_reaches_it() {
    let mut app = app();
    let [first, second] = [10.0, 20.0].map(|x| app.spawn(Transform::from_xyz(x, 0.0, 0.0)));
    let block = app.spawn((Collider::cuboid(2.0, 2.0, 2.0), ChildOf(first)));
    assert_eq!(below(app.frames(1), 10.0, 0.0), Some((block, 1.0)));
    app.edit(first, |transform: &mut Transform| transform.scale.y = 3.0);
    assert_eq!(below(app.frames(1), 10.0, 0.0), Some((block, 3.0)));
    app.world_mut().entity_mut(block).insert(ChildOf(second));
    app.frames(1).edit(second, |transform: &mut Transform| transform.translation.y = 4.0);
    assert_eq!((below(app.frames(1), 10.0, 0.0), below(&app, 20.0, 0.0)), (None, Some((block, 5.0))));
    app.world_mut().entity_mut(block).remove::<ChildOf>();
    assert_eq!(below(app.frames(1), 0.0, 0.0), Some((block, 1.0)));
    app.world_mut().entity_mut(block).insert(ChildOf(first));
    app.frames(1).world_mut().despawn(first);
    assert_eq!(below(app.frames(1), 10.0, 0.0), None);
}

#[test]
fn a_bad_collider_is_named_and_costs_no_other() {
    let at = Transform::from_xyz;
    let cases = [
        (Collider::cuboid(-1.0, 1.0, 1.0), at(0.0, 5.0, 0.0), "-1"),
        (Collider::hull([Vec3::X, Vec3::Y]), at(0.0, 5.0, 0.0), "four points"),
        (Collider::sphere(1.0), at(0.0, 5.0, 0.0).with_scale(vec3(1.0, 2.0, 1.0)), "scale"),
        (Collider::sphere(1.0), at(f32::NAN, 5.0, 0.0), "NaN"),
        (Collider::sphere(1.0), at(1e30, 5.0, 0.0), "1000000000000"),
        (Collider::from_meshes(), at(0.0, 5.0, 0.0), "none has loaded"),
    ];
    for ((collider, transform, cause), is_late) in
        cases.iter().flat_map(|case| [(case.clone(), false), (case.clone(), true)])
    {
        let mut app = app();
        let floor = app.spawn(floor());
        let bad = app.frames(is_late.into()).spawn((collider, transform));
        assert_eq!(below(app.frames(3), 0.0, 0.0), Some((floor, 0.0)));
        let errors = app.heard::<SurefootError>();
        assert!(
            matches!(&errors[..], [error] if error.entity == Some(bad) && error.reason.contains(cause)),
            "{errors:?}"
        );
        app.world_mut().entity_mut(bad).insert((Collider::cuboid(2.0, 2.0, 2.0), at(0.0, 5.0, 0.0)));
        assert_eq!(below(app.frames(1), 0.0, 0.0), Some((bad, 6.0)));
    }
}

#[test]
fn a_collider_that_goes_out_of_range_and_comes_back_is_solid_again() {
    for is_platform in [false, true] {
        let mut app = app();
        let block = app.spawn(Collider::cuboid(2.0, 2.0, 2.0));
        if is_platform {
            app.world_mut().entity_mut(block).insert(MovingPlatform);
        }
        app.frames(1).edit(block, |transform: &mut Transform| transform.translation.y = f32::NAN);
        assert!(!app.frames(2).errors().is_empty());
        app.edit(block, |transform: &mut Transform| transform.translation.y = 2.0);
        assert_eq!(below(app.frames(2), 0.0, 0.0), Some((block, 3.0)));
    }
}

#[test]
fn a_character_is_not_stuck_in_a_collider_of_its_own() {
    let mut app = app();
    app.spawn(floor());
    let runner = (FirstPersonController::default(), CharacterCommand(forward()));
    let wearer = app.spawn((runner.clone(), Collider::capsule(0.4, 1.8)));
    let carrier = app.spawn((runner, Transform::from_xyz(5.0, 0.0, 0.0), children![Collider::sphere(0.5)]));
    assert_near(app.frames(60).place(carrier) - app.place(wearer), Vec3::X * 5.0, 1e-3);
    assert!(app.place(wearer).z < -5.0 && app.place(wearer).y < 0.02);
    let errors = app.errors();
    assert!(errors.len() == 2 && errors.iter().all(|error| error.contains("its own collider")), "{errors:?}");
}

#[test]
fn a_disabled_collider_is_not_solid() {
    let mut app = app();
    let ground = app.spawn(floor());
    app.frames(3).world_mut().entity_mut(ground).insert(Disabled);
    assert_eq!(below(app.frames(3), 0.0, 0.0), None);
}

#[test]
fn a_collider_that_is_enabled_later_is_solid() {
    let mut app = app();
    let ground = app.spawn((floor(), Disabled));
    app.frames(3).world_mut().entity_mut(ground).remove::<Disabled>();
    assert!(below(app.frames(3), 0.0, 0.0).is_some());
}
