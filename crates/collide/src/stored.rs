//! Shapes and rotations through serde: bit for bit, and checked on the way in. A world or a scene checks the rest of a
//! solid, as it does for any other.

use std::borrow::Cow;

use glam::{Mat3, Vec3};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::check_size;
use crate::hull::MAX_POINTS;
use crate::shape::Form;
use crate::{Rotation, Shape, ShapeError};

/// How far a rotation may be from keeping lengths and angles. Long chains of products drift.
const DRIFT: f32 = 0.01;

#[derive(Serialize, Deserialize)]
enum StoredShape<'a> {
    Mesh(Cow<'a, [Vec3]>, Cow<'a, [[u32; 3]]>),
    /// With its faces, since wrapping the vertices again could list them in another order, and so break ties otherwise.
    Convex(Cow<'a, [Vec3]>, Cow<'a, [[u32; 3]]>),
    Round {
        radius: f32,
        half_length: f32,
    },
}

impl StoredShape<'_> {
    fn build(self) -> Result<Shape, ShapeError> {
        match self {
            Self::Mesh(vertices, triangles) => Shape::mesh(vertices.into_owned(), triangles.into_owned()),
            Self::Convex(vertices, _) if vertices.len() > MAX_POINTS => {
                Err(ShapeError::TooMany { what: "points in a hull", limit: MAX_POINTS })
            }
            Self::Convex(vertices, triangles) => match Self::Mesh(vertices, triangles).build()?.0 {
                Form::Mesh(mesh) if mesh.vertices.len() >= 4 && !mesh.triangles.is_empty() => {
                    Ok(Shape(Form::Convex(mesh)))
                }
                _ => Err(ShapeError::FlatHull),
            },
            Self::Round { radius, half_length } => {
                check_size("radius", radius)?;
                if half_length != 0.0 {
                    check_size("half_length", half_length)?;
                }
                Ok(Shape(Form::Round { radius, half_length }))
            }
        }
    }
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = match &self.0 {
            Form::Mesh(mesh) => StoredShape::Mesh(Cow::from(&mesh.vertices), Cow::from(&mesh.triangles)),
            Form::Convex(mesh) => StoredShape::Convex(Cow::from(&mesh.vertices), Cow::from(&mesh.triangles)),
            &Form::Round { radius, half_length } => StoredShape::Round { radius, half_length },
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredShape::deserialize(deserializer)?.build().map_err(D::Error::custom)
    }
}

impl Serialize for Rotation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Most solids are not turned. By bits, so that a zero keeps its sign.
        let bits = |matrix: Mat3| matrix.to_cols_array().map(f32::to_bits);
        (bits(self.0) != bits(Mat3::IDENTITY)).then_some(self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rotation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let matrix = Option::deserialize(deserializer)?.unwrap_or(Mat3::IDENTITY);
        let is_rigid = (matrix * matrix.transpose()).abs_diff_eq(Mat3::IDENTITY, DRIFT) && matrix.determinant() > 0.0;
        is_rigid.then_some(Self(matrix)).ok_or_else(|| D::Error::custom("the matrix is not a rotation"))
    }
}
