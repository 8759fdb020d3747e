//! Between Bevy's meshes and solids.

use bevy::asset::{LoadState, RenderAssetUsages, UntypedAssetId};
use bevy::mesh::PrimitiveTopology;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::world_serialization::{WorldAssetRoot, WorldInstance, WorldInstanceSpawner};
use surefoot::collide::{Shape, ShapeError, Solid, Solid2d};
use surefoot::level::Marks;

use super::collider::{Recipe, Source};
use super::survey::{Site, families};
use super::watch::{self, BearsSolid};
use super::{CollisionWorld, flip_y, turn_of};
use crate::schedule::{InTurn, Phase};

/// The sides of a circle that is drawn.
const SIDES: u32 = 32;

pub(super) fn watch(app: &mut App) {
    let note_meshes = note_meshes.run_if(resource_exists::<Assets<Mesh>>);
    app.add_observer(watch::note_removal::<CollisionWorld, Mesh3d>).in_turn(FixedUpdate, Phase::Solids, note_meshes);
}

fn note_meshes(
    mut solids: ResMut<CollisionWorld>,
    mut events: MessageReader<AssetEvent<Mesh>>,
    changed: Query<Entity, Changed<Mesh3d>>,
    bearers: Query<(Entity, &Mesh3d), With<BearsSolid>>,
) {
    let ledger = &mut solids.0;
    ledger.stale.reshaped.extend(&changed);
    // A mesh can be read before the event that says so.
    let news = events.read().filter_map(|event| match *event {
        AssetEvent::Added { id } => Some((id, false)),
        AssetEvent::Modified { id } => Some((id, true)),
        _ => None,
    });
    let news: HashSet<_> = news.collect();
    if !news.is_empty() {
        let is_stale = |(entity, mesh): &(Entity, &Mesh3d)| {
            news.contains(&(mesh.id(), true))
                || (news.contains(&(mesh.id(), false)) && !ledger.entries.contains_key(entity))
        };
        let stale: Vec<_> = bearers.iter().filter(is_stale).map(|(entity, _)| entity).collect();
        ledger.stale.reshaped.extend(stale);
    }
}

pub(super) fn is_loading(world: &World, collider: Entity) -> bool {
    let state = |id: UntypedAssetId| world.get_resource::<AssetServer>().and_then(|server| server.get_load_state(id));
    let is_spawned = |entity: Entity| {
        let spawner = world.get_resource::<WorldInstanceSpawner>();
        spawner
            .is_none_or(|spawner| world.get::<WorldInstance>(entity).is_some_and(|id| spawner.instance_is_ready(**id)))
    };
    families(world, [collider]).into_iter().any(|entity| {
        let (mesh, scene) = (world.get::<Mesh3d>(entity), world.get::<WorldAssetRoot>(entity));
        let can_come = |scene: &WorldAssetRoot| match state(scene.id().untyped()) {
            Some(state) => !state.is_failed(),
            None => world.get_resource::<Assets<WorldAsset>>().is_some_and(|scenes| scenes.contains(scene.id())),
        };
        mesh.is_some_and(|mesh| matches!(state(mesh.id().untyped()), Some(LoadState::Loading)))
            || scene.is_some_and(|scene| !is_spawned(entity) && can_come(scene))
    })
}

/// Why a collider that has done loading is not all there, if it is not.
pub(super) fn lack(world: &World, collider: Entity) -> Option<String> {
    let family = families(world, [collider]);
    let failure = family.iter().find_map(|&entity| {
        let mesh = world.get::<Mesh3d>(entity).map(|mesh| mesh.id().untyped());
        let asset = mesh.or(world.get::<WorldAssetRoot>(entity).map(|scene| scene.id().untyped()))?;
        let LoadState::Failed(error) = world.get_resource::<AssetServer>()?.get_load_state(asset)? else { return None };
        error.to_string().lines().next().map(|cause| format!("its collider's meshes did not load: {cause}"))
    });
    let is_empty = !family.into_iter().any(|entity| mesh_on(world, entity).is_some());
    failure.or(is_empty.then(|| "its collider is made from meshes, but none has loaded on it or below it".into()))
}

fn mesh_on(world: &World, entity: Entity) -> Option<&Mesh> {
    world.get_resource::<Assets<Mesh>>()?.get(world.get::<Mesh3d>(entity)?)
}

pub(super) fn solid_at(world: &World, site: &Site, recipe: &Recipe<Solid>) -> Result<Option<Solid>, String> {
    let marks =
        site.lineage.iter().map(|&entity| world.get::<Name>(entity).map_or_else(default, |name| Marks::of(name)));
    let marks: Vec<_> = marks.collect();
    let Some(mesh) = mesh_on(world, site.lineage[0]).filter(|_| !marks.iter().any(|marks| marks.is_spawn)) else {
        return Ok(None);
    };
    let Some((vertices, triangles)) = triangles_of(mesh)? else { return Ok(None) };
    let shape = Shape::mesh(vertices.iter().map(|&vertex| site.inner.apply(vertex.into())), triangles);
    let shape = shape.map_err(|error| error.to_string())?;

    // Bevy puts a glTF node's mesh on a child, and names that after its material.
    let is_marked = marks.iter().take(2).any(|marks| marks.is_trigger);
    let surface = marks.iter().find_map(|marks| marks.surface);
    let mut solid = recipe.solid.clone();
    if is_marked && !solid.is_trigger() {
        solid = solid.as_trigger(surface.unwrap_or_default());
    } else if let Some(surface) = surface.filter(|_| !solid.is_trigger()) {
        solid = solid.with_surface(surface);
    }
    let is_filled = recipe.source == Source::Hulls || solid.is_trigger();
    Ok(Some(solid.with_shape(if is_filled { filled(shape).map_err(|error| error.to_string())? } else { shape })))
}

/// A flat mesh has no hull, and serves as it is.
fn filled(mesh: Shape) -> Result<Shape, ShapeError> {
    let mut corners: Vec<_> = mesh.triangles().flatten().map(|corner| corner.to_array().map(f32::to_bits)).collect();
    corners.sort_unstable();
    corners.dedup();
    match Shape::hull(corners.into_iter().map(|bits| bits.map(f32::from_bits))) {
        Err(ShapeError::FlatHull) => Ok(mesh),
        hull => hull,
    }
}

type Triangles<'a> = (&'a [[f32; 3]], Vec<[u32; 3]>);

/// Lines and points have none.
fn triangles_of(mesh: &Mesh) -> Result<Option<Triangles<'_>>, String> {
    let unreadable = |error| format!("its mesh cannot be read: {error}");
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?;
    let vertices = positions.as_float3().ok_or("the positions of its mesh are not three floats each")?;
    let indices: Vec<u32> = match mesh.try_indices_option().map_err(unreadable)? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..vertices.len() as u32).collect(),
    };
    Ok(match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => Some((vertices, indices.as_chunks().0.to_vec())),
        PrimitiveTopology::TriangleStrip => {
            let is_restart =
                |index: &u32| *index as usize >= vertices.len() && [u16::MAX.into(), u32::MAX].contains(index);
            Some((vertices, indices.split(is_restart).flat_map(<[u32]>::array_windows).copied().collect()))
        }
        _ => None,
    })
}

pub(super) fn mesh_of(solid: &Solid) -> Mesh {
    let Some((radius, height)) = solid.shape().as_capsule() else {
        return triangle_list(solid.triangles().flatten().collect()).with_computed_flat_normals();
    };
    let pose = solid.pose();
    let round = if height > 2.0 * radius {
        Capsule3d::new(radius, height - 2.0 * radius).into()
    } else {
        Mesh::from(Sphere::new(radius))
    };
    round.rotated_by(turn_of(pose.rotation)).translated_by(pose.position)
}

pub(super) fn mesh_of_2d(solid: &Solid2d) -> Mesh {
    let mut corners = Vec::new();
    for (points, radius) in solid.parts() {
        let radius = if points.len() < 3 { radius.max(0.5) } else { radius };
        let mut outline: Vec<_> = points.into_iter().map(flip_y).collect();
        if radius > 0.0 {
            let directions =
                (0..SIDES).map(|side| Vec2::from_angle((side as f32 + 0.5) * std::f32::consts::TAU / SIDES as f32));
            let furthest = |way: Vec2| {
                outline.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).map(|point| *point + way * radius)
            };
            outline = directions.filter_map(furthest).collect();
        }
        for &[b, c] in outline.array_windows().skip(1) {
            let a = outline[0];
            corners.extend(
                if (b - a).perp_dot(c - a) < 0.0 { [a, c, b] } else { [a, b, c] }.map(|corner| corner.extend(0.0)),
            );
        }
    }
    triangle_list(corners)
}

fn triangle_list(corners: Vec<Vec3>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
}
