//! Turns lists, strips and fans into triangles.

use std::rc::Rc;

use glam::Vec3;
use gltf::json::mesh::{LINE_STRIP, POINTS, TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES};

use super::accessors::Accessors;
use super::document::Primitive;
use crate::LoadErrorKind::Malformed;
use crate::error::Fault;

#[derive(Default)]
pub(super) struct Mesh {
    pub(super) vertices: Rc<[Vec3]>,
    pub(super) triangles: Vec<[u32; 3]>,
}

/// How many triangles a primitive declares. Points and lines have none.
pub(super) fn triangle_count(primitive: &Primitive, accessors: &Accessors) -> Result<u64, Fault> {
    let Some(positions) = primitive.attributes.position else { return Ok(0) };
    let corners = accessors.count(primitive.indices.unwrap_or(positions))?;
    match primitive.mode.unwrap_or(TRIANGLES) {
        POINTS..=LINE_STRIP => Ok(0),
        TRIANGLES if corners.is_multiple_of(3) => Ok(corners / 3),
        TRIANGLES => Err(Malformed.because(format_args!("{corners} corners do not make whole triangles"))),
        TRIANGLE_STRIP | TRIANGLE_FAN => Ok(corners.saturating_sub(2)),
        mode => Err(Malformed.because(format_args!("primitive mode {mode} is unknown"))),
    }
}

pub(super) fn read(primitive: &Primitive, accessors: &mut Accessors) -> Result<Mesh, Fault> {
    let count = triangle_count(primitive, accessors)? as usize;
    let Some(positions) = primitive.attributes.position.filter(|_| count > 0) else { return Ok(Mesh::default()) };
    let mut vertices = accessors.positions(positions)?;
    let in_order = |count: usize| (0..count as u32).collect::<Vec<_>>();
    let mut corners = match primitive.indices {
        Some(indices) => checked(accessors.indices(indices)?, vertices.len())
            .map_err(|fault| fault.at(format_args!("accessor {indices}")))?,
        None => in_order(vertices.len()),
    };
    // A small piece of a shared list takes only its own vertices, so that their number follows the triangles'.
    if vertices.len() > corners.len() {
        vertices = corners.iter().map(|&corner| vertices[corner as usize]).collect();
        corners = in_order(corners.len());
    }
    let triangle = |i: usize| match primitive.mode {
        Some(TRIANGLE_STRIP) => [i, i + 1 + i % 2, i + 2 - i % 2],
        Some(TRIANGLE_FAN) => [0, i + 1, i + 2],
        _ => [3 * i, 3 * i + 1, 3 * i + 2],
    };
    Ok(Mesh { vertices, triangles: (0..count).map(|i| triangle(i).map(|corner| corners[corner])).collect() })
}

fn checked(corners: Vec<u32>, vertices: usize) -> Result<Vec<u32>, Fault> {
    match corners.iter().find(|&&corner| corner as usize >= vertices) {
        Some(corner) => Err(Malformed.because(format_args!("vertex {corner} does not exist: the mesh has {vertices}"))),
        None => Ok(corners),
    }
}
