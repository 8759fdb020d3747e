//! Queries for bodies that are boxes or hulls, a piece at a time.
//!
//! They work in double precision, where the search for the nearest points ends on the exact features: its normals are
//! as free of noise as the capsule kernel's.

mod nearest;
mod queries;

use glam::{DVec3, Vec3};

pub(crate) use self::queries::{find_contacts, first_hit};
use crate::shape::Mesh;
use crate::tolerance::PARALLEL;
use crate::{Bounds, Rotation, ShapeError};

const MAX_CORNERS: usize = 256;

/// A convex body in its own frame.
#[derive(Debug, PartialEq)]
pub(crate) struct Polytope {
    corners: Vec<DVec3>,
    pub(crate) triangles: Vec<[Vec3; 3]>,
    /// The directions of its faces and its edges, each once, either way round.
    normals: Vec<DVec3>,
    edges: Vec<DVec3>,
    pub(crate) centre: DVec3,
    pub(crate) inner_radius: f32,
}

impl Polytope {
    /// Also returns where its feet are in the mesh's frame, and the upper corner of its box.
    pub(crate) fn new(mesh: &Mesh, rotation: Rotation) -> Result<(Self, Vec3, Vec3), ShapeError> {
        if mesh.vertices.len() > MAX_CORNERS {
            return Err(ShapeError::TooMany { what: "corners in a character's hull", limit: MAX_CORNERS });
        }
        let bounds = Bounds::of_points(mesh.vertices.iter().map(|vertex| rotation * *vertex));
        let feet = bounds.centre().with_y(bounds.min.y);
        let place = |vertex: Vec3| rotation * vertex - feet;
        let corners: Vec<DVec3> = mesh.vertices.iter().map(|vertex| place(*vertex).as_dvec3()).collect();
        let triangles: Vec<[Vec3; 3]> = mesh.corners().map(|triangle| triangle.map(place)).collect();

        let centre = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let (mut normals, mut edges, mut inner_radius) = (Vec::new(), Vec::new(), f32::INFINITY);
        for [a, b, c] in triangles.iter().map(|triangle| triangle.map(Vec3::as_dvec3)) {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            inner_radius = crate::math::min(inner_radius, normal.dot(a - centre).abs() as f32);
            add_direction(&mut normals, normal);
            [b - a, c - b, a - c].into_iter().for_each(|edge| add_direction(&mut edges, edge.normalize_or_zero()));
        }
        if !(inner_radius > 0.0 && inner_radius.is_finite()) {
            return Err(ShapeError::FlatHull);
        }
        Ok((Self { corners, triangles, normals, edges, centre, inner_radius }, feet, bounds.max - feet))
    }

    pub(crate) fn encloses(&self, point: Vec3) -> bool {
        self.triangles.iter().map(|triangle| triangle.map(Vec3::as_dvec3)).all(|[a, b, c]| {
            let normal = (b - a).cross(c - a);
            normal.dot(point.as_dvec3() - a) * normal.dot(self.centre - a) >= 0.0
        })
    }

    #[inline]
    pub(crate) fn furthest(&self, direction: DVec3) -> DVec3 {
        furthest(&self.corners, direction)
    }
}

fn add_direction(directions: &mut Vec<DVec3>, new: DVec3) {
    if directions.iter().all(|known| known.cross(new).length_squared() > f64::from(PARALLEL)) {
        directions.push(new);
    }
}

/// The first of the points that lie furthest along a direction.
#[inline]
fn furthest(points: &[DVec3], direction: DVec3) -> DVec3 {
    let mut best = (f64::NEG_INFINITY, DVec3::ZERO);
    for point in points {
        let reach = point.dot(direction);
        if reach > best.0 {
            best = (reach, *point);
        }
    }
    best.1
}
