use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::motion::Look;

use crate::harness::*;

#[test]
fn the_eyes_follow_the_look_within_the_frame_and_glide_up_a_step() {
    let mut app = app();
    app.spawn(floor());
    app.spawn((Collider::cuboid(4.0, 0.6, 20.0), Transform::from_xyz(0.0, 0.0, -13.0)));
    let player = app.spawn((FirstPersonController::default(), CharacterCommand(forward())));
    let camera = app.spawn((FirstPersonCamera::new(player), Projection::default()));
    let eyes = app.frames(5).place(camera).y;
    assert!((1.5..1.8).contains(&eyes));
    let Projection::Perspective(lens) = app.the::<Projection>(camera) else { unreachable!() };
    assert!((lens.fov.to_degrees() - 73.7).abs() < 1.0);

    let heights: Vec<_> = (0..90).map(|_| app.frames(1).place(camera).y).collect();
    assert!(
        heights.array_windows().all(|[a, b]| b - a < 0.1) && (heights[89] - eyes - 0.3).abs() < 0.02,
        "{heights:?}"
    );

    app.world_mut().entity_mut(player).insert(PlayerInput::default());
    app.frames(1).frame_time(default());
    app.edit(player, |input: &mut PlayerInput| input.look = Look::new(90.0, 0.0));
    assert_near(*app.frames(1).the::<GlobalTransform>(camera).forward(), Vec3::NEG_X, 1e-4);
}

#[test]
fn an_orbit_stays_out_of_walls_and_limits_the_look() {
    let mut app = app();
    app.spawn(floor());
    let player = app.spawn((ThirdPersonController::default(), PlayerInput::default()));
    let camera = app.spawn(OrbitCamera::new(player));
    let free = app.frames(60).place(camera);
    assert!(free.z > 2.5 && free.x > 0.1, "{free}");
    app.edit(camera, OrbitCamera::swap_shoulder);
    app.spawn((Collider::cuboid(9.0, 9.0, 1.0), Transform::from_xyz(0.0, 0.0, 2.0)));
    assert!(app.frames(60).place(camera).z < 1.5 && app.place(camera).x < -0.1);

    app.edit(player, |input: &mut PlayerInput| input.look = Look::new(0.0, 89.0));
    assert_eq!(
        app.frames(1).the::<PlayerInput>(player).look.pitch(),
        app.the::<OrbitCamera>(camera).settings.max_pitch
    );
    app.edit(camera, |camera: &mut OrbitCamera| camera.settings.arm_length = -1.0);
    assert!(matches!(&app.frames(3).errors()[..], [error] if error.contains("arm_length")));
}

#[test]
fn a_2d_camera_has_slack_keeps_to_its_bounds_and_jumps_with_a_teleport() {
    let mut app = app();
    let target = app.spawn(Transform::from_xyz(300.0, 200.0, 0.0));
    let lens =
        OrthographicProjection { area: Rect::new(-100.0, -50.0, 100.0, 50.0), ..OrthographicProjection::default_2d() };
    let rig = FollowCamera2d::new(target).within(Rect::new(0.0, 0.0, 1000.0, 400.0));
    let camera = app.spawn((rig, Projection::Orthographic(lens), Transform::from_xyz(0.0, 0.0, 9.0)));
    assert_eq!(app.frames(1).place(camera), vec3(300.0, 200.0, 9.0));
    app.edit(target, |transform: &mut Transform| transform.translation += vec3(96.0, 20.0, 0.0));
    assert!(app.frames(1).place(camera).x < 330.0);
    assert_near(app.frames(120).place(camera), vec3(380.0, 200.0, 9.0), 0.01);
    app.edit(target, |transform: &mut Transform| transform.translation = vec3(5000.0, -70.0, 0.0));

    assert_eq!(app.frames(1).place(camera), vec3(900.0, 50.0, 9.0));
}

#[test]
fn an_arena_camera_zooms_out_as_its_player_grows() {
    let mut app = app();
    let player = app.spawn((ArenaController::<16>(ArenaSettings::blob()), Transform::from_xyz(40.0, 30.0, 0.0)));
    let camera = app.spawn((ArenaCamera::new(player), Projection::Orthographic(OrthographicProjection::default_2d())));
    let width = |app: &mut App| match app.frames(120).the::<Projection>(camera) {
        Projection::Orthographic(OrthographicProjection {
            scaling_mode: bevy::camera::ScalingMode::AutoMax { max_width, .. },
            ..
        }) => max_width,
        _ => f32::NAN,
    };
    let small = width(&mut app);
    assert_near(app.place(camera), vec3(40.0, 30.0, 0.0), 0.01);
    app.edit(player, |state: &mut ArenaState<16>| state.pieces[0].as_mut().unwrap().mass = 2000.0);
    assert!(width(&mut app) > 1.3 * small);
}

#[test]
fn an_orbit_jumps_with_a_teleport() {
    let mut app = app();
    app.spawn(floor());
    let player = app.spawn(ThirdPersonController::default());
    let camera = app.spawn(OrbitCamera::new(player));
    let offset = app.frames(60).place(camera) - app.place(player);
    app.edit(player, |transform: &mut Transform| transform.translation.x = 60.0);
    assert_near(app.frames(2).place(camera) - app.place(player), offset, 0.1);
}

#[test]
fn a_2d_camera_follows_a_child() {
    let mut app = app();
    let parent = app.spawn(Transform::from_xyz(500.0, 0.0, 0.0));
    let child = app.spawn((Transform::default(), ChildOf(parent)));
    let camera = app.spawn(FollowCamera2d::new(child));
    assert_near(app.frames(120).place(camera), Vec3::X * 500.0, 20.0);
}
