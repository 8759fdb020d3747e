//! The level's meshes, made from what the players collide with.

use std::collections::BTreeMap;

use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use surefoot::collide::{self, Solid, SolidId};

use super::finish::{Finish, Light};
use super::placed;
use super::surfaces::{SURFACES, surface_of};
use crate::identity::{rgb, to_bevy};
use crate::session::{Session, Shown};

/// More would hide the level.
const MOST_SIGNS: usize = 32;

#[derive(Component)]
pub(super) struct Mover(SolidId);

/// Words that float over a surface.
#[derive(Component)]
pub(super) struct Sign(pub(super) &'static str, pub(super) Vec3);

/// A position and its normal.
type Corner = (Vec3, Vec3);

pub(super) fn spawn(mut commands: Commands, session: Res<Session>, assets: Res<AssetServer>) {
    // All that looks alike and stands still is one mesh.
    let (mut batches, mut signs) = (BTreeMap::<_, Vec<Corner>>::new(), Vec::new());
    for ((name, solid), number) in session.games.shooter.level().solids().zip(0..) {
        let surface = surface_of(name, solid);
        let mover = solid.has_path().then_some(number);
        // A mover's mesh is around its own origin.
        let local = mover.map(|_| solid.clone().at(Vec3::ZERO).turned(default()));
        batches
            .entry((surface, solid.is_trigger(), mover))
            .or_default()
            .extend(corners(local.as_ref().unwrap_or(solid)));
        if let Some(words) = SURFACES[surface].sign.filter(|_| signs.len() < MOST_SIGNS) {
            signs.extend(bounds(solid).map(|(min, max)| Sign(words, min.midpoint(max).with_y(max.y + 0.8))));
        }
    }
    commands.spawn_batch(signs);
    for ((surface, is_trigger, mover), corners) in batches {
        let surface = &SURFACES[surface];
        let finish = Finish::new(
            to_bevy(rgb(surface.colour)).with_alpha(if is_trigger { 0.6 } else { 1.0 }),
            surface.pattern,
            Light::Sun,
        );
        let mut entity = commands.spawn((Mesh3d(assets.add(mesh(&corners))), MeshMaterial3d(assets.add(finish))));
        entity.insert_if(NotShadowCaster, || is_trigger);
        if let Some(number) = mover {
            entity.insert(Mover(SolidId::new(number)));
        }
    }
}

pub(super) fn move_solids(shown: Res<Shown>, mut movers: Query<(&Mover, &mut Transform)>) {
    let Some(picture) = shown.shooter() else { return };
    for (Mover(solid), mut transform) in &mut movers {
        if let Some((_, poses)) = picture.movers.iter().find(|(moved, _)| moved == solid) {
            let [from, to] = poses.map(|pose| placed(pose.position, pose.rotation));
            transform.translation = from.translation.lerp(to.translation, picture.tick_fraction);
            transform.rotation = from.rotation.slerp(to.rotation, picture.tick_fraction);
        }
    }
}

fn bounds(solid: &Solid) -> Option<(Vec3, Vec3)> {
    let extreme = |pick: fn(Vec3, Vec3) -> Vec3| solid.triangles().flatten().reduce(pick);
    let of_round = || collide::World::new([solid.clone()]).ok()?.bounds().map(|bounds| (bounds.min, bounds.max));
    extreme(Vec3::min).zip(extreme(Vec3::max)).or_else(of_round)
}

fn corners(solid: &Solid) -> Vec<Corner> {
    let flat = |[a, b, c]: [Vec3; 3]| [a, b, c].map(|corner| (corner, (b - a).cross(c - a).normalize_or(Vec3::Y)));
    let corners: Vec<_> = solid.triangles().flat_map(flat).collect();
    if corners.is_empty() { round_corners(solid).unwrap_or_default() } else { corners }
}

/// Only the course has spheres and capsules, and those stand upright.
fn round_corners(solid: &Solid) -> Option<Vec<Corner>> {
    let (min, max) = bounds(solid)?;
    let (centre, size) = (min.midpoint(max), max - min);
    let capsule = Capsule3d::new(size.x / 2.0, (size.y - size.x).max(0.0));
    let mesh = capsule.mesh().longitudes(48).latitudes(48).build().with_duplicated_vertices();
    let [points, normals] =
        [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL].map(|id| mesh.attribute(id)?.as_float3());
    Some(points?.iter().zip(normals?).map(|(&point, &normal)| (centre + Vec3::from(point), normal.into())).collect())
}

/// The pattern is projected along the axis that a face is most square to, so the grid measures the world.
fn mesh(corners: &[Corner]) -> Mesh {
    let mut uvs = Vec::new();
    for triangle in corners.chunks(3) {
        let normal = triangle.iter().map(|corner| corner.1).sum::<Vec3>().normalize_or(Vec3::Y);
        let project = [Vec3::zy, Vec3::xz, Vec3::xy][(normal.abs() * vec3(1.0, 1.1, 1.01)).max_position()];
        uvs.extend(triangle.iter().map(|corner| project(corner.0)));
    }
    let (positions, normals): (Vec<_>, Vec<_>) = corners.iter().copied().unzip();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
}
