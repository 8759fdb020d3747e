//! Click to look around. WASD moves, Space jumps, Tab swaps the shoulder, and G shows what the simulation sees.
//!
//! Give it a `.glb` or `.gltf` file to walk through that in place of the yard.

use bevy::asset::UnapprovedPathMode;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::collide::Path;
use bevy_surefoot::surefoot::motion::Surface;
use bevy_surefoot::{MovementRules, SurefootGizmos};

const START: Transform = Transform::from_xyz(0.0, 2.0, 4.0);

#[derive(Component)]
struct Turntable;

fn main() {
    let assets = AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), SurefootPlugins, DebugGizmosPlugin))
        .insert_resource(PointerCapture::OnClick)
        .add_systems(Startup, (add_ice, spawn_level, spawn_player, toggle_gizmos))
        .add_systems(FixedUpdate, (turn_tables, catch_falls).before(SurefootSystems::Step))
        .add_systems(Update, toggle_gizmos.run_if(input_just_pressed(KeyCode::KeyG)))
        .add_systems(Update, swap_shoulder.run_if(input_just_pressed(KeyCode::Tab)))
        .run();
}

fn add_ice(mut rules: ResMut<MovementRules>) -> Result {
    rules.add_surface("ice", Surface::with(|ice| (ice.friction, ice.acceleration) = (0.05, 0.2)))?;
    Ok(())
}

fn spawn_level(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::default().looking_to(vec3(-1.0, -3.0, -2.0), Vec3::Y)));
    if let Some(file) = std::env::args_os().nth(1) {
        let scene = assets.load(GltfAssetLabel::Scene(0).from_asset(std::path::absolute(file)?));
        commands.spawn((WorldAssetRoot(scene), Collider::from_meshes()));
        return Ok(());
    }

    let mut solid = |collider: Collider, hue: f32, transform: Transform| {
        let material = MeshMaterial3d(materials.add(Color::hsl(hue, 0.4, 0.45)));
        (Mesh3d(meshes.add(collider.mesh())), material, collider, transform)
    };
    let (up, still) = ([0.0, 3.0, 0.0], [0.0; 3]);
    let lift = Path::default().to(2.0, up, still).wait(1.0).to(2.0, still, still).wait(1.0).eased().looped();
    let ramp = Transform::from_xyz(-3.0, 1.2, -5.0).with_rotation(Quat::from_rotation_x(0.4));
    commands.spawn(solid(Collider::cuboid(40.0, 1.0, 40.0), 120.0, Transform::from_xyz(0.0, -0.5, 0.0)));
    commands.spawn(solid(Collider::cuboid(3.0, 0.3, 8.0), 30.0, ramp));
    commands.spawn(solid(
        Collider::cuboid(5.0, 0.1, 8.0).with_surface("ice"),
        190.0,
        Transform::from_xyz(-8.0, 0.0, 0.0),
    ));
    commands.spawn(solid(Collider::cuboid(3.0, 0.3, 3.0).on_path(lift), 270.0, Transform::from_xyz(1.0, 0.0, -8.0)));
    let table = solid(Collider::cuboid(5.0, 0.3, 5.0), 0.0, Transform::from_xyz(6.0, 0.1, -3.0));
    commands.spawn((table, MovingPlatform, Turntable));
    Ok(())
}

fn spawn_player(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let settings = ThirdPersonSettings::with(|settings| settings.air_jumps = 1);
    let mut part = |mesh: Mesh, colour: Color, centre: Vec3| {
        (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(colour)), Transform::from_translation(centre))
    };
    // A character's origin is at its feet, and it faces along -Z.
    let capsule = Capsule3d::new(settings.radius, settings.height - 2.0 * settings.radius);
    let body = part(capsule.into(), Color::hsl(45.0, 0.8, 0.5), Vec3::Y * settings.height / 2.0);
    let visor = part(
        Cuboid::new(0.5, 0.15, 0.3).into(),
        Color::BLACK,
        vec3(0.0, settings.height - 0.4, -settings.radius + 0.1),
    );

    let player = (ThirdPersonController(settings), PlayerInput::default(), START, Visibility::default());
    let player = commands.spawn((player, children![body, visor])).observe(say_hard_landings).id();
    commands.spawn((Camera3d::default(), OrbitCamera::new(player)));
}

fn say_hard_landings(landing: On<Landed>) {
    if landing.speed > 10.0 {
        info!("landed at {:.1} m/s", landing.speed);
    }
}

fn turn_tables(mut tables: Query<&mut Transform, With<Turntable>>, time: Res<Time>) {
    tables.iter_mut().for_each(|mut table| table.rotate_y(0.8 * time.delta_secs()));
}

fn catch_falls(mut player: Single<&mut Transform, With<PlayerInput>>) {
    if player.translation.y < -50.0 {
        **player = START;
    }
}

fn swap_shoulder(mut camera: Single<&mut OrbitCamera>) {
    camera.swap_shoulder();
}

fn toggle_gizmos(mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<SurefootGizmos>().0.enabled ^= true;
}
