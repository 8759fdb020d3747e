//! Click to look around. WASD moves, Space jumps, C crouches, and Escape frees the mouse.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, SurefootPlugins))
        .insert_resource(PointerCapture::OnClick)
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let player = commands.spawn((FirstPersonController::default(), PlayerInput::default())).id();
    commands.spawn((Camera3d::default(), FirstPersonCamera::new(player)));
    commands.spawn((DirectionalLight::default(), Transform::default().looking_to(vec3(-1.0, -3.0, -2.0), Vec3::Y)));

    let mut block = |size: Vec3, centre: Vec3, hue: f32| {
        let mesh = Mesh3d(meshes.add(Cuboid::from_size(size)));
        let material = MeshMaterial3d(materials.add(Color::hsl(hue, 0.4, 0.4)));
        commands.spawn((mesh, material, Transform::from_translation(centre), Collider::from_meshes()));
    };
    block(vec3(40.0, 1.0, 40.0), vec3(0.0, -0.5, 0.0), 120.0);
    for step in (1..=8).map(|step| step as f32) {
        block(vec3(3.0, step / 4.0, 0.6), vec3(0.0, step / 8.0, -5.0 - 0.6 * step), 20.0 + 4.0 * step);
    }
}
