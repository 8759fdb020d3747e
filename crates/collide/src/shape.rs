use std::sync::Arc;

use glam::Vec3;

use crate::error::{check_capsule, check_size, in_range};
use crate::tolerance::UNEVENNESS;
use crate::{ShapeError, hull};

/// The form of a [`Solid`](crate::Solid). Cheap to clone.
#[derive(Clone, Debug)]
pub struct Shape(pub(crate) Form);

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// A surface with no inside.
    Mesh(Arc<Mesh>),
    /// A closed convex surface whose triangles face out.
    Convex(Arc<Mesh>),
    /// All points within `radius` of a segment along Y.
    Round { radius: f32, half_length: f32 },
}

#[derive(Debug)]
pub(crate) struct Mesh {
    pub(crate) vertices: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// A triangle mesh. Triangles block from both sides, and those without area are ignored.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl Into<Vec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, ShapeError> {
        let vertices = checked_vertices(vertices)?;
        let triangles: Vec<[u32; 3]> = triangles.into_iter().collect();
        for (triangle, corners) in triangles.iter().enumerate() {
            if let Some(&index) = corners.iter().find(|&&index| index as usize >= vertices.len()) {
                return Err(ShapeError::Index { triangle, index, vertices: vertices.len() });
            }
        }
        Ok(Self(Form::Mesh(Arc::new(Mesh { vertices, triangles }))))
    }

    /// A box of this full size in metres, around its centre.
    pub fn cuboid(size: impl Into<Vec3>) -> Result<Self, ShapeError> {
        let size = size.into();
        check_size("size.x", size.x)?;
        check_size("size.y", size.y)?;
        check_size("size.z", size.z)?;
        // Bit n of a corner's number says on which side of axis n it lies.
        let side = |corner: u32, axis: u32| (corner >> axis & 1) as f32 - 0.5;
        let vertices =
            (0..8).map(|corner| size * Vec3::new(side(corner, 0), side(corner, 1), side(corner, 2))).collect();
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        Ok(Self(Form::Convex(Arc::new(Mesh { vertices, triangles }))))
    }

    /// A sphere around its centre.
    pub fn sphere(radius: f32) -> Result<Self, ShapeError> {
        check_size("radius", radius)?;
        Ok(Self(Form::Round { radius, half_length: 0.0 }))
    }

    /// An upright capsule around its centre. The height includes both round ends.
    pub fn capsule(radius: f32, height: f32) -> Result<Self, ShapeError> {
        check_capsule(radius, height)?;
        Ok(Self(Form::Round { radius, half_length: height / 2.0 - radius }))
    }

    /// The convex hull of up to 4,096 points.
    pub fn hull(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self, ShapeError> {
        Ok(Self(Form::Convex(Arc::new(hull::wrap(&checked_vertices(points)?)?))))
    }

    /// The shape with its X, Y and Z axes taken to these vectors, which scales, shears or mirrors it. A sphere or a
    /// capsule can only be scaled alike along all three.
    pub fn stretched(&self, axes: [Vec3; 3]) -> Result<Self, ShapeError> {
        let [x, y, z] = axes;
        let stretch = |mesh: &Mesh| {
            let vertices = checked_vertices(mesh.vertices.iter().map(|point| x * point.x + y * point.y + z * point.z))?;
            // Faces must go on facing out.
            let is_mirrored = x.cross(y).dot(z) < 0.0;
            let triangles = mesh.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
            Ok::<_, ShapeError>(Arc::new(Mesh { vertices, triangles: triangles.collect() }))
        };
        match &self.0 {
            Form::Mesh(mesh) => stretch(mesh).map(|mesh| Self(Form::Mesh(mesh))),
            Form::Convex(_) if x.cross(y).dot(z) == 0.0 => Err(ShapeError::FlatHull),
            Form::Convex(mesh) => stretch(mesh).map(|mesh| Self(Form::Convex(mesh))),
            Form::Round { radius, half_length } => {
                let scale = x.length();
                let is_along = |(axis, unit): (&Vec3, Vec3)| axis.abs().abs_diff_eq(unit * scale, scale * UNEVENNESS);
                if !axes.iter().zip(Vec3::AXES).all(is_along) {
                    return Err(ShapeError::UnevenScale);
                }
                Self::capsule(radius * scale, 2.0 * (radius * scale + half_length * scale))
            }
        }
    }

    /// The radius and the whole height of a capsule, or of a sphere.
    pub fn as_capsule(&self) -> Option<(f32, f32)> {
        let Form::Round { radius, half_length } = self.0 else { return None };
        Some((radius, 2.0 * (radius + half_length)))
    }

    /// The corners of each triangle. Spheres and capsules are exact, and have none.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        let mesh = match &self.0 {
            Form::Mesh(mesh) | Form::Convex(mesh) => Some(mesh),
            Form::Round { .. } => None,
        };
        mesh.into_iter().flat_map(|mesh| mesh.corners())
    }

    pub(crate) fn triangle_count(&self) -> usize {
        match &self.0 {
            Form::Mesh(mesh) | Form::Convex(mesh) => mesh.triangles.len(),
            Form::Round { .. } => 0,
        }
    }
}

impl Mesh {
    pub(crate) fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }
}

fn checked_vertices(vertices: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Vec<Vec3>, ShapeError> {
    let check = |(index, value)| if in_range(value) { Ok(value) } else { Err(ShapeError::Vertex { index, value }) };
    vertices.into_iter().map(Into::into).enumerate().map(check).collect()
}
