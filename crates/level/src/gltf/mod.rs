//! glTF 2.0, as JSON or GLB.

mod accessors;
mod buffers;
mod document;
mod numbers;
mod primitive;
mod scene;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use surefoot_collide::Tag;

use self::accessors::Accessors;
use self::buffers::Buffers;
use self::document::{Document, Material, entry};
use self::scene::Placement;
use crate::draft::Draft;
use crate::error::Fault;
use crate::{limits, memory};

/// `folder` is where external buffers are, if the level came from disk.
pub(crate) fn read(bytes: &[u8], folder: Option<&Path>, draft: &mut Draft) -> Result<(), Fault> {
    let (mut document, blob) = document::parse(bytes)?;
    let mut accessors = Accessors::new(&mut document, Buffers::new(blob, folder));
    let placements = scene::placements(&document, &mut accessors)?;
    let needed = check_size(&document, &placements, &accessors)?;
    memory::ensure(needed)?;
    accessors.leave_room_for(needed);

    let material_surfaces: Vec<_> = document.materials.iter().map(Material::surface).collect();
    for placement in &placements {
        let added = if placement.is_spawn {
            add_spawns(placement, draft)
        } else {
            add_meshes(&document, placement, &material_surfaces, &mut accessors, draft)
        };
        added.map_err(|fault| fault.at(document.place_of_node(placement.node)))?;
    }
    Ok(())
}

fn add_meshes(
    document: &Document,
    placement: &Placement,
    material_surfaces: &[Option<Tag>],
    accessors: &mut Accessors,
    draft: &mut Draft,
) -> Result<(), Fault> {
    let name = Arc::<str>::from(document.nodes[placement.node].name.as_str());
    for primitive in primitives(document, placement)? {
        let surface = primitive.material.and_then(|index| *material_surfaces.get(index)?).or(placement.surface);
        let mesh = primitive::read(primitive, accessors)?;
        for transform in &placement.transforms {
            let vertices = mesh.vertices.iter().map(|vertex| transform.transform_point3(vertex.as_dvec3()));
            let mirrored = transform.matrix3.determinant() < 0.0;
            let triangles = mesh.triangles.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
            draft.add_mesh(name.clone(), surface, vertices, triangles)?;
        }
    }
    Ok(())
}

fn primitives<'d>(document: &'d Document, placement: &Placement) -> Result<&'d [document::Primitive], Fault> {
    match placement.mesh {
        Some(mesh) => Ok(&entry(&document.meshes, mesh, "mesh")?.primitives),
        None => Ok(&[]),
    }
}

/// Adds up what the file declares before any of it is built, since a few nodes can repeat a mesh without end.
/// Returns the memory that building it may take.
fn check_size(document: &Document, placements: &[Placement], accessors: &Accessors) -> Result<u64, Fault> {
    let (mut solids, mut triangles) = (limits::OBJECTS.budget(), limits::TRIANGLES.budget());
    let (mut lists, mut bytes, mut largest) = (BTreeSet::new(), 0, 0);
    let mut add = |placement: &Placement| {
        let copies = placement.transforms.len() as u64;
        for primitive in primitives(document, placement)? {
            solids.spend(copies)?;
            let count = primitive::triangle_count(primitive, accessors)?;
            triangles.spend(copies.saturating_mul(count))?;
            bytes += memory::for_meshes(copies, copies * count);
            largest = largest.max(count);
            if let Some(list) = primitive.attributes.position.filter(|&list| count > 0 && lists.insert(list)) {
                // It is kept, and copied twice on the way.
                bytes += 36 * accessors.count(list)?.min(limits::VERTICES.most);
            }
        }
        bytes += document.nodes[placement.node].name.len() as u64;
        Ok(())
    };
    placements.iter().try_for_each(|placement| {
        add(placement).map_err(|fault: Fault| fault.at(document.place_of_node(placement.node)))
    })?;
    Ok(bytes + 2 * memory::for_meshes(0, largest))
}

fn add_spawns(placement: &Placement, draft: &mut Draft) -> Result<(), Fault> {
    placement.transforms.iter().try_for_each(|transform| draft.add_spawn(transform.translation, yaw(transform)))
}

/// The heading of a node's -Z axis, in degrees to the left.
fn yaw(transform: &DAffine3) -> f32 {
    let back = transform.transform_vector3(DVec3::Z) + DVec3::ZERO;
    libm::atan2(back.x, back.z).to_degrees() as f32
}
