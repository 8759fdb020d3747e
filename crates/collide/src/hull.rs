//! The convex hull of some points.
//!
//! Triangles and their order decide fingerprints and break ties, so they must be the same in every process. A hull that
//! is grown by way of hash sets splits a flat face differently each time.

use std::collections::{BTreeMap, BTreeSet};

use glam::{I64Vec3, Vec3};

use crate::shape::Mesh;
use crate::{Bounds, ShapeError};

pub(crate) const MAX_POINTS: usize = 4096;

/// Points are snapped to a grid of this many cells across, so that the hull is found in exact integers: no rounding
/// can fold it, or make it differ between machines. A triple product of them fits an `i64`. The hull's vertices are still
/// the points as given.
const GRID: f64 = (1 << 20) as f64;

/// In cells.
const NARROW: f64 = 8.0;

pub(crate) fn wrap(points: &[Vec3]) -> Result<Mesh, ShapeError> {
    if points.len() > MAX_POINTS {
        return Err(ShapeError::TooMany { what: "points in a hull", limit: MAX_POINTS });
    }
    let bounds = Bounds::of_points(points.iter().copied());
    let scale = GRID / (bounds.max - bounds.min).as_dvec3();
    let cell = |point: &Vec3| ((point.as_dvec3() - bounds.min.as_dvec3()) * scale).round().as_i64vec3().to_array();
    let by_cell: BTreeMap<[i64; 3], Vec3> = points.iter().map(|point| (cell(point), *point)).collect();
    let (cells, points): (Vec<_>, Vec<_>) = by_cell.into_iter().map(|(cell, at)| (I64Vec3::from(cell), at)).unzip();
    let faces = grow(&cells).ok_or(ShapeError::FlatHull)?;

    let used: Vec<usize> = faces.iter().flat_map(|face| face.corners).collect::<BTreeSet<_>>().into_iter().collect();
    // A triangle only a few cells wide owes its facing to the snapping, and may face inwards.
    let is_wide = |triangle: &[usize; 3]| {
        let [a, b, c] = triangle.map(|index| points[index].as_dvec3() * scale);
        (b - a).cross(c - a).length() > NARROW * (a.distance(b) + b.distance(c) + c.distance(a))
    };
    let renumber = |triangle: [usize; 3]| triangle.map(|index| used.partition_point(|other| *other < index) as u32);
    let triangles = faces.iter().map(|face| face.corners).filter(is_wide).map(renumber).collect();
    Ok(Mesh { vertices: used.iter().map(|index| points[*index]).collect(), triangles })
}

struct Face {
    /// Anticlockwise from outside.
    corners: [usize; 3],
    origin: I64Vec3,
    outward: I64Vec3,
}

impl Face {
    fn new(cells: &[I64Vec3], corners: [usize; 3]) -> Self {
        let [a, b, c] = corners.map(|index| cells[index]);
        Self { corners, origin: a, outward: (b - a).cross(c - a) }
    }

    fn height_of(&self, cell: I64Vec3) -> i64 {
        self.outward.dot(cell - self.origin)
    }
}

/// The faces around sorted cells, or `None` if they lie in one plane.
fn grow(cells: &[I64Vec3]) -> Option<Vec<Face>> {
    // Of equals this takes the last, which among sorted cells is a true corner, and not a point along an edge.
    let furthest = |distance: &dyn Fn(I64Vec3) -> i64| {
        let (most, index) = cells.iter().map(|cell| distance(*cell)).zip(0..).max()?;
        (most > 0).then_some(index)
    };
    let (a, b) = (0, cells.len().checked_sub(1)?);
    let c = furthest(&|cell| (cells[b] - cells[a]).cross(cell - cells[a]).abs().element_sum())?;
    let (mut open, mut done) = (vec![Face::new(cells, [a, b, c]), Face::new(cells, [a, c, b])], Vec::new());
    while let Some(face) = open.last() {
        let Some(tip) = furthest(&|cell| face.height_of(cell)) else {
            done.extend(open.pop());
            continue;
        };
        let covered = open.extract_if(.., |face| face.height_of(cells[tip]) > 0);
        let edges: BTreeSet<_> = covered.flat_map(|Face { corners: [a, b, c], .. }| [(a, b), (b, c), (c, a)]).collect();
        let rim = edges.iter().filter(|(from, to)| !edges.contains(&(*to, *from)));
        open.extend(rim.map(|(from, to)| Face::new(cells, [*from, *to, tip])));
    }
    (done.len() > 2).then_some(done)
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn flat_faces_keep_only_their_corners_and_are_split_alike_whatever_the_order_of_the_points() {
        let mut lattice: Vec<Vec3> =
            (0..64).map(|n| Vec3::from([n % 4, n / 4 % 4, n / 16].map(|steps| steps as f32))).collect();
        let first = wrap(&lattice).unwrap();
        assert_eq!((first.vertices.len(), first.triangles.len()), (8, 12));
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for _ in 0..20 {
            lattice.shuffle(&mut random);
            assert!(wrap(&lattice).unwrap().corners().eq(first.corners()));
        }
    }

    #[test]
    fn a_hull_is_closed_and_has_every_point_behind_every_face() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(2);
        // Coarse grids put many points in one line or plane, and the finest has the largest products.
        for side in [1, 2, 5, GRID as i64].repeat(25) {
            let cells: BTreeSet<_> = (0..60).map(|_| [(); 3].map(|()| random.random_range(0..=side))).collect();
            let cells: Vec<I64Vec3> = cells.into_iter().map(Into::into).collect();
            let faces = grow(&cells).unwrap();
            let edges: BTreeSet<_> =
                faces.iter().flat_map(|&Face { corners: [a, b, c], .. }| [(a, b), (b, c), (c, a)]).collect();
            assert!(edges.len() == 3 * faces.len() && edges.iter().all(|(from, to)| edges.contains(&(*to, *from))));
            assert!(faces.iter().all(|face| cells.iter().all(|cell| face.height_of(*cell) <= 0)));
        }
    }
}
