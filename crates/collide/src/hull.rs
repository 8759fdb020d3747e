//! The convex hull of some points.

use std::collections::BTreeMap;

use glam::Vec3;
use num_bigint::BigInt;

use crate::shape::Mesh;
use crate::{Bounds, ShapeError};

pub(crate) const MAX_POINTS: usize = 4096;

/// Points are snapped to a grid of this many cells across, so that the hull is found in exact integers: no rounding
/// can fold it, or make it differ between machines. Its vertices are still the points as given.
const GRID: f64 = (1 << 20) as f64;

/// In cells.
const NARROW: f64 = 8.0;

pub(crate) fn wrap(points: &[Vec3]) -> Result<Mesh, ShapeError> {
    if points.len() > MAX_POINTS {
        return Err(ShapeError::TooMany { what: "points in a hull", limit: MAX_POINTS });
    }
    let bounds = Bounds::of_points(points.iter().copied());
    let scale = GRID / (bounds.max - bounds.min).as_dvec3();
    let cell = |point: &Vec3| {
        ((point.as_dvec3() - bounds.min.as_dvec3()) * scale).round().to_array().map(|x| BigInt::from(x as i32)).to_vec()
    };
    let by_cell: BTreeMap<Vec<BigInt>, Vec3> = points.iter().map(|point| (cell(point), *point)).collect();
    let cells: Vec<Vec<BigInt>> = by_cell.keys().cloned().collect();
    let hull = chull::ConvexHull::try_new(&cells, 0, None).map_err(|_| ShapeError::FlatHull)?;
    let (corners, indices) = hull.vertices_indices();

    let vertices: Vec<Vec3> = corners.iter().map(|corner| by_cell[corner]).collect();
    // A triangle only a few cells wide owes its facing to the snapping, and may face inwards.
    let is_wide = |triangle: &&[usize; 3]| {
        let [a, b, c] = triangle.map(|index| vertices[index].as_dvec3() * scale);
        (b - a).cross(c - a).length() > NARROW * (a.distance(b) + b.distance(c) + c.distance(a))
    };
    let triangles = indices.as_chunks::<3>().0.iter().filter(is_wide).map(|t| t.map(|index| index as u32)).collect();
    Ok(Mesh { vertices, triangles })
}
