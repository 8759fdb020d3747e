use std::path::Path;
use std::time::Duration;

use bevy::asset::RenderAssetUsages;
use bevy::gltf::GltfPlugin;
use bevy::mesh::{Indices, MeshPlugin, PrimitiveTopology};
use bevy::prelude::*;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::collide::Body;
use bevy_surefoot::surefoot::level::Level;
use serde_json::json;

use crate::harness::*;

fn app_in(folder: &Path) -> App {
    let assets = AssetPlugin { file_path: folder.to_str().unwrap().into(), ..default() };
    app_with(|app| _ = app.add_plugins((assets, WorldSerializationPlugin, MeshPlugin, GltfPlugin::default())))
}

fn mesh_app() -> App {
    app_in(Path::new(env!("CARGO_MANIFEST_DIR")))
}

fn add(app: &mut App, mesh: impl Into<Mesh>) -> Mesh3d {
    Mesh3d(app.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
}

fn wait_for_colliders(app: &mut App) {
    let is_ready = |_| {
        std::thread::sleep(Duration::from_millis(2));
        app.frames(1).world().resource::<CollisionWorld>().is_ready()
    };
    assert!((0..5000).any(is_ready));
}

/// A cube, in many nodes that have the marks of a level.
fn write_level(folder: &Path) {
    let corners: Vec<_> = Collider::cuboid(2.0, 2.0, 2.0).solid().triangles().flatten().collect();
    let bytes: Vec<u8> = corners.iter().flat_map(|corner| corner.to_array()).flat_map(f32::to_le_bytes).collect();
    let document = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "cube.bin", "byteLength": bytes.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": corners.len(), "type": "VEC3", "min": [-1, -1, -1], "max": [1, 1, 1]
        }],
        "materials": [{ "name": "Slush@Mud.001" }],
        "meshes": [
            { "primitives": [{ "attributes": { "POSITION": 0 } }] },
            { "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }
        ],
        "nodes": [
            { "name": "Floor", "mesh": 0, "translation": [0, -1, 0], "scale": [20, 1, 20] },
            { "name": "Rink@ice", "translation": [5, 0, 0], "rotation": [0, 0.6, 0, 0.8], "scale": [1, 2, 1.5], "children": [2, 3] },
            { "name": "Slab", "mesh": 0, "rotation": [0.28, 0, 0, 0.96] },
            { "name": "Puddle", "mesh": 1, "translation": [0, 0, 4] },
            { "name": "Trigger_pool@water", "mesh": 0, "translation": [-8, 0, 0], "scale": [3, 3, 3], "children": [6] },
            { "name": "Spawn", "mesh": 0, "translation": [0, 0, -8] },
            { "name": "Diving board", "mesh": 0, "translation": [0, 0, 3], "scale": [0.5, 0.5, 0.5] }
        ],
        "scenes": [{ "nodes": [0, 1, 4, 5] }]
    });
    std::fs::write(folder.join("cube.bin"), bytes).unwrap();
    std::fs::write(folder.join("level.gltf"), document.to_string()).unwrap();
}

fn spawn_scene(app: &mut App, file: &'static str, collider: Collider) -> Entity {
    let scene = app.world().resource::<AssetServer>().load(GltfAssetLabel::Scene(0).from_asset(file));
    app.spawn((WorldAssetRoot(scene), collider))
}

#[test]
fn a_gltf_scene_collides_as_the_librarys_level_does_and_nobody_falls_while_it_loads() {
    let folder = tempfile::tempdir().unwrap();
    write_level(folder.path());
    let mut app = app_in(folder.path());
    spawn_scene(&mut app, "level.gltf", Collider::from_meshes());
    let player = app.spawn((FirstPersonController::default(), Transform::from_xyz(0.0, 0.05, 0.0)));
    assert!(!app.frames(1).world().resource::<CollisionWorld>().is_ready());
    wait_for_colliders(&mut app);
    assert_near(app.frames(30).place(player), Vec3::ZERO, 0.02);

    let level = Level::load(folder.path().join("level.gltf"), &default()).unwrap();
    let (solids, speck) = (app.world().resource::<CollisionWorld>().now(), Body::sphere(0.1).unwrap());
    let mut tags = std::collections::BTreeSet::new();
    for point in (0..3600).map(|cell| vec3((cell % 60) as f32 * 0.41 - 12.0, 1.0, (cell / 60) as f32 * 0.41 - 12.0)) {
        let (from, down) = (point + Vec3::Y * 9.0, Vec3::NEG_Y * 20.0);
        let [found, expected] =
            [solids.ray(from, down, Layers::ALL), level.world().ray(from, down, Layers::ALL)].map(Option::unwrap);
        assert_near(found.point, expected.point, 1e-3);
        assert_eq!(found.surface, expected.surface, "{point}");
        let [found, expected] =
            [solids.triggers(&speck, point, Layers::ALL), level.world().triggers(&speck, point, Layers::ALL)]
                .map(|triggers| triggers.into_iter().map(|(_, tag)| tag).collect::<Vec<_>>());
        assert_eq!(found, expected, "{point}");
        tags.extend(found.into_iter().chain(solids.ray(from, down, Layers::ALL).map(|hit| hit.surface)));
    }
    assert_eq!(tags, ["", "ice", "mud", "water"].map(Tag::new).into());
    assert_eq!(app.errors(), [""; 0]);
}

#[test]
fn a_scene_that_cannot_load_is_reported_and_holds_nobody() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("broken.gltf"), "{").unwrap();
    for file in ["missing.gltf", "broken.gltf"] {
        let mut app = app_in(folder.path());
        spawn_scene(&mut app, file, Collider::from_meshes());
        wait_for_colliders(&mut app);
        assert!(matches!(&app.errors()[..], [error] if error.contains(file)));
    }
}

#[test]
fn a_streamed_scene_holds_nobody_and_becomes_solid() {
    let folder = tempfile::tempdir().unwrap();
    write_level(folder.path());
    let mut app = app_in(folder.path());
    spawn_scene(&mut app, "level.gltf", Collider::from_meshes().streamed());
    let is_solid = |_| {
        std::thread::sleep(Duration::from_millis(2));
        assert!(app.frames(1).world().resource::<CollisionWorld>().is_ready());
        below(&app, 0.0, 0.0).is_some()
    };
    assert!((0..5000).any(is_solid));
}

#[test]
fn every_form_of_triangles_is_read() {
    let square = vec![[-1.0, 2.0, -1.0], [1.0, 2.0, -1.0], [-1.0, 2.0, 1.0], [1.0, 2.0, 1.0f32]];
    let mesh = |topology| {
        Mesh::new(topology, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, square.clone())
    };
    let list = mesh(PrimitiveTopology::TriangleList).with_inserted_indices(Indices::U16(vec![0, 1, 2, 1, 2, 3]));
    let restarted =
        mesh(PrimitiveTopology::TriangleStrip).with_inserted_indices(Indices::U16(vec![0, 1, 2, u16::MAX, 1, 2, 3]));
    let solid = [list.clone().with_duplicated_vertices(), list, mesh(PrimitiveTopology::TriangleStrip), restarted];
    for (mesh, is_solid) in
        solid.into_iter().map(|mesh| (mesh, true)).chain([(mesh(PrimitiveTopology::LineStrip), false)])
    {
        let mut app = mesh_app();
        let mesh = add(&mut app, mesh);
        let entity = app.spawn((mesh, Collider::from_meshes()));
        assert_eq!([-0.9, 0.9].map(|at| below(app.frames(1), at, at)), [is_solid.then_some((entity, 2.0)); 2]);
        assert_eq!(app.errors(), [""; 0]);
    }
}

#[test]
fn a_solid_follows_its_mesh_and_leaves_a_child_with_a_collider_alone() {
    let mut app = mesh_app();
    let mesh = add(&mut app, Cuboid::new(2.0, 2.0, 2.0));
    let root = app.spawn(Collider::from_meshes());
    let plain = app.spawn((mesh.clone(), ChildOf(root)));
    let own =
        app.spawn((mesh.clone(), Collider::cuboid(2.0, 1.0, 2.0), Transform::from_xyz(9.0, 0.0, 0.0), ChildOf(root)));
    assert_eq!((below(app.frames(1), 0.0, 0.0), below(&app, 9.0, 0.0)), (Some((plain, 1.0)), Some((own, 0.5))));

    let solid = app.world().resource::<CollisionWorld>().solid(plain);
    assert_eq!(app.frames(3).world().resource::<CollisionWorld>().solid(plain), solid);
    *app.world_mut().resource_mut::<Assets<Mesh>>().get_mut(&mesh.0).unwrap() = Cuboid::new(2.0, 8.0, 2.0).into();
    assert_eq!(below(app.frames(2), 0.0, 0.0), Some((plain, 4.0)));
    app.world_mut().entity_mut(plain).remove::<Mesh3d>();
    assert_eq!(below(app.frames(1), 0.0, 0.0), None);
}

#[test]
fn a_convex_collider_fills_a_hole() {
    for (collider, is_filled) in [(Collider::from_meshes(), false), (Collider::from_convex_meshes(), true)] {
        let mut app = mesh_app();
        let ring = add(&mut app, Torus::new(1.0, 2.0));
        app.spawn((ring, collider));
        assert_eq!(below(app.frames(1), 0.0, 0.0).is_some(), is_filled);
        assert_eq!(app.errors(), [""; 0]);
    }
}

#[test]
fn a_colliders_own_mesh_has_its_size() {
    use bevy::camera::primitives::MeshAabb;
    let size = |mesh: Mesh| Vec3::from(mesh.compute_aabb().unwrap().half_extents * 2.0);
    assert_near(size(Collider::cuboid(1.0, 2.0, 3.0).mesh()), vec3(1.0, 2.0, 3.0), 1e-5);
    assert_near(size(Collider::capsule(0.5, 3.0).mesh()), vec3(1.0, 3.0, 1.0), 0.01);
    assert_near(size(Collider::sphere(0.5).mesh()), Vec3::ONE, 0.02);
    assert_near(size(Collider2d::capsule(5.0, 30.0).mesh()), vec3(10.0, 30.0, 0.0), 0.1);
    assert_near(size(Collider2d::tiles([8.0; 2], [[0, 0], [2, 1]]).mesh()), vec3(24.0, 16.0, 0.0), 1e-5);
    assert_near(size(Collider2d::polyline([[0.0, 0.0], [9.0, 0.0]]).mesh()), vec3(10.0, 1.0, 0.0), 0.1);
}
