//! A and D run, Space jumps and kicks off walls, and S with Space drops through a shelf. G shows the colliders.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_surefoot::SurefootGizmos;
use bevy_surefoot::prelude::*;

const TILE: f32 = 16.0;
const MAP: [&str; 12] = [
    "#                                              #",
    "#                                              #",
    "#                                        #     #",
    "#                                        #     #",
    "#                                        #     #",
    "#                                        #     #",
    "#                                        #     #",
    "#               ####                           #",
    "#               ####                           #",
    "#               ####              ##           #",
    "####################          ##################",
    "################################################",
];

#[derive(Component)]
struct Ferry;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, SurefootPlugins, DebugGizmosPlugin))
        .add_systems(Startup, (spawn_level, spawn_player, toggle_gizmos))
        .add_systems(FixedUpdate, sail.before(SurefootSystems::Step))
        .add_systems(Update, toggle_gizmos.run_if(input_just_pressed(KeyCode::KeyG)))
        .run();
}

fn spawn_level(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<ColorMaterial>>) {
    let mut solid = |collider: Collider2d, hue: f32, tile: Vec2| {
        let material = MeshMaterial2d(materials.add(Color::hsl(hue, 0.4, 0.45)));
        (
            Mesh2d(meshes.add(collider.mesh())),
            material,
            collider,
            Transform::from_translation((tile * TILE).extend(0.0)),
        )
    };
    let cells =
        MAP.iter().rev().zip(0..).flat_map(|(line, row)| line.match_indices('#').map(move |(at, _)| [at as i32, row]));
    let slope = [Vec2::ZERO, vec2(5.0, 0.0) * TILE, vec2(5.0, 3.0) * TILE];
    commands.spawn(solid(Collider2d::tiles([TILE; 2], cells), 140.0, Vec2::ZERO));
    commands.spawn(solid(Collider2d::polygon(slope), 100.0, vec2(11.0, 2.0)));
    commands.spawn(solid(Collider2d::rectangle(4.0 * TILE, 4.0).one_way(), 35.0, vec2(7.0, 5.0)));
    commands.spawn((solid(Collider2d::rectangle(3.0 * TILE, 8.0), 270.0, vec2(25.0, 4.5)), MovingPlatform, Ferry));
}

fn spawn_player(mut commands: Commands) {
    let sprite = Sprite::from_color(Color::hsl(45.0, 0.9, 0.6), vec2(12.0, 24.0));
    let start = Transform::from_xyz(4.0 * TILE, 4.0 * TILE, 1.0);
    let player =
        commands.spawn((PlatformerController(PlatformerSettings::agile()), PlayerInput::default(), sprite, start)).id();

    let lens =
        Projection::Orthographic(OrthographicProjection { scale: 1.0 / 3.0, ..OrthographicProjection::default_2d() });
    commands.spawn((Camera2d, lens, FollowCamera2d::new(player).within(Rect::new(0.0, 0.0, 48.0 * TILE, 15.0 * TILE))));
}

fn sail(mut ferry: Single<&mut Transform, With<Ferry>>, time: Res<Time>) {
    ferry.translation.x = (25.0 + 3.0 * time.elapsed_secs().sin()) * TILE;
}

fn toggle_gizmos(mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<SurefootGizmos>().0.enabled ^= true;
}
