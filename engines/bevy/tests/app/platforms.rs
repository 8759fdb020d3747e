use std::time::Duration;

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::collide::Path;

use crate::harness::*;

#[derive(Component)]
struct Sailing(Vec3);

fn sail(mut platforms: Query<(&mut Transform, &Sailing)>, time: Res<Time>) {
    platforms.iter_mut().for_each(|(mut transform, sailing)| transform.translation += sailing.0 * time.delta_secs());
}

fn deck() -> impl Bundle {
    (Collider::cuboid(6.0, 1.0, 6.0), Transform::from_xyz(0.0, -0.5, 0.0))
}

/// A rider is carried, and the two are drawn together and evenly.
#[track_caller]
fn assert_rides(app: &mut App, platform: Entity, rider: Entity, velocity: Vec3) {
    app.frames(30).frame_time(Duration::from_millis(7));
    let (seat, tolerance) = (app.frames(3).place(rider) - app.place(platform), velocity.length() * 1e-3);
    for _ in 0..100 {
        let before = app.place(platform);
        assert_near(app.frames(1).place(platform) - before, velocity * 0.007, tolerance);
        assert_near(app.place(rider) - app.place(platform), seat, tolerance);
    }
    assert_eq!(app.errors(), [""; 0]);
}

#[test]
fn a_platform_that_the_game_moves_carries_its_rider() {
    let (mut app, velocity) = (app(), vec3(3.0, 1.0, 0.0));
    app.add_systems(FixedUpdate, sail.before(SurefootSystems::Step));
    let ship =
        app.spawn((MovingPlatform, Sailing(velocity), Transform::from_scale(Vec3::splat(2.0)), children![deck()]));
    let rider = app.spawn(FirstPersonController::default());
    assert_rides(&mut app, ship, rider, velocity);
    assert_eq!(app.the::<Transform>(ship).scale, Vec3::splat(2.0));
    assert_near(app.the::<GlobalTransform>(ship).scale(), Vec3::splat(2.0), 1e-4);
}

#[test]
fn a_2d_platform_carries_its_rider_and_keeps_its_depth() {
    let (mut app, velocity) = (app(), vec3(60.0, 20.0, 0.0));
    app.add_systems(FixedUpdate, sail.before(SurefootSystems::Step));
    let ferry = app.spawn((
        MovingPlatform,
        Sailing(velocity),
        Collider2d::rectangle(90.0, 8.0),
        Transform::from_xyz(0.0, -17.0, 4.0),
    ));
    let rider = app.spawn(PlatformerController::default());
    assert_rides(&mut app, ferry, rider, velocity);
    assert_eq!(app.place(ferry).z, 4.0);
}

#[test]
fn a_solid_on_a_path_is_drawn_along_it_and_its_transform_stays() {
    let (mut app, velocity) = (app(), vec3(0.0, 1.0, 2.0));
    let start = Transform::from_xyz(0.0, -0.5, 0.0);
    let lift = app.spawn((Collider::cuboid(6.0, 1.0, 6.0).on_path(Path::steady(velocity, [0.0; 3])), start));
    let (rider, lamp) = (app.spawn(FirstPersonController::default()), app.spawn((Transform::default(), ChildOf(lift))));
    assert_rides(&mut app, lift, rider, velocity);
    assert_eq!((app.the::<Transform>(lift), app.place(lamp)), (start, app.place(lift)));
}

#[test]
fn a_turning_platform_keeps_its_solid_and_turns_its_rider() {
    let mut app = app();
    let parent = app.spawn(Transform::from_scale(Vec3::splat(1.3)));
    let table = app.spawn((MovingPlatform, deck(), ChildOf(parent)));
    let rider =
        app.spawn((FirstPersonController::default(), PlayerInput::default(), Transform::from_xyz(2.0, 0.0, 0.0)));
    let solid = app.frames(10).world().resource::<CollisionWorld>().solid(table);
    for _ in 0..90 {
        app.frames(1).edit(table, |transform: &mut Transform| transform.rotate_y(1f32.to_radians()));
    }
    assert_near(app.frames(2).place(rider), vec3(0.0, 0.0, -2.0), 0.02);
    assert!((app.the::<PlayerInput>(rider).look.yaw() - 90.0).abs() < 0.1);
    assert_eq!(app.world().resource::<CollisionWorld>().solid(table), solid);
}

#[test]
fn a_jump_leaves_the_rider_behind() {
    for (is_platform, is_teleported, is_carried) in [(true, false, true), (true, true, false), (false, false, false)] {
        let mut app = app();
        let (entity, rider) = (app.spawn(deck()), app.spawn(FirstPersonController::default()));
        if is_platform {
            app.world_mut().entity_mut(entity).insert(MovingPlatform);
        }
        app.frames(10).edit(entity, |transform: &mut Transform| transform.translation.x = 0.3);
        if is_teleported {
            app.world_mut().trigger(Teleported::new(entity));
        }
        assert_near(app.frames(3).place(rider), Vec3::X * if is_carried { 0.3 } else { 0.0 }, 0.02);
    }
}

#[test]
fn a_press_crushes() {
    let mut app = app();
    app.listen::<Crushed>().add_systems(FixedUpdate, sail.before(SurefootSystems::Step)).spawn(floor());
    let press = app.spawn((
        MovingPlatform,
        Sailing(Vec3::NEG_Y),
        Collider::cuboid(6.0, 1.0, 6.0),
        Transform::from_xyz(0.0, 3.0, 0.0),
    ));
    let player = app.spawn(FirstPersonController::default());
    assert!(app.frames(30).heard::<Crushed>().is_empty());
    assert_eq!(
        app.frames(60).heard::<Crushed>().first().map(|crush| (crush.entity, crush.by)),
        Some((player, Some(press)))
    );
}

fn animate(mut platform: Single<&mut Transform, With<MovingPlatform>>, time: Res<Time>) {
    platform.translation.x = time.elapsed_secs();
}

fn animated(is_early: bool) -> f32 {
    let mut app = App::new();
    let add = |app: &mut App| {
        app.add_systems(PostUpdate, animate.in_set(bevy::app::AnimationSystems).before(TransformSystems::Propagate));
    };
    app.add_plugins((MinimalPlugins, TransformPlugin));
    if is_early {
        add(&mut app);
    }
    app.add_plugins(SurefootPlugins).frame_time(TICK);
    if !is_early {
        add(&mut app);
    }
    let platform = app.spawn((MovingPlatform, Collider::cuboid(1.0, 1.0, 1.0)));
    app.frames(121).the::<Transform>(platform).translation.x.round()
}

#[test]
fn an_animation_moves_a_platform() {
    assert_eq!([true, false].map(animated), [2.0; 2]);
}

#[test]
fn a_flat_2d_platform_is_drawn() {
    let mut app = app();
    let transform = Transform::from_xyz(5.0, 0.0, 0.0).with_scale(vec3(2.0, 2.0, 0.0));
    let platform = app.spawn((MovingPlatform, Collider2d::rectangle(10.0, 10.0), transform));
    let drawn = app.frames(5).the::<GlobalTransform>(platform).affine();
    assert!(drawn.is_finite(), "{drawn} {:?}", app.errors());
}
