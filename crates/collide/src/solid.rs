use glam::Vec3;

use crate::error::in_range;
use crate::piece::Piece;
use crate::shape::Form;
use crate::{Layers, Rotation, Shape, Tag};

/// A [`Shape`] placed in the world, with its layers and its surface.
#[derive(Clone, Debug)]
pub struct Solid {
    pub(crate) shape: Shape,
    position: Vec3,
    rotation: Rotation,
    layers: Layers,
    surface: Tag,
}

impl Solid {
    /// A solid at the origin, on the default layer, with no surface tag.
    pub fn new(shape: Shape) -> Self {
        Self { shape, position: Vec3::ZERO, rotation: Rotation::IDENTITY, layers: Layers::DEFAULT, surface: Tag::NONE }
    }

    /// Puts the shape's origin here.
    #[must_use]
    pub fn at(self, position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Turns the shape about its origin.
    #[must_use]
    pub fn turned(self, rotation: Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// Puts the solid on these layers.
    #[must_use]
    pub fn on_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Says what the solid is made of.
    #[must_use]
    pub fn with_surface(self, surface: Tag) -> Self {
        Self { surface, ..self }
    }

    /// The layers that it is on.
    pub fn layers(&self) -> Layers {
        self.layers
    }

    /// What it is made of.
    pub fn surface(&self) -> Tag {
        self.surface
    }

    /// The corners of each triangle, in the world. Spheres and capsules have none.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.shape.triangles().map(|corners| corners.map(|corner| self.place(corner)))
    }

    fn place(&self, point: Vec3) -> Vec3 {
        self.rotation * point + self.position
    }

    /// A point of it that is not finite or is too far out.
    pub(crate) fn point_out_of_range(&self) -> Option<Vec3> {
        let corners = match &self.shape.0 {
            Form::Mesh(mesh) | Form::Convex(mesh) => &mesh.vertices[..],
            Form::Round { half_length, .. } => &[Vec3::NEG_Y * *half_length, Vec3::Y * *half_length],
        };
        corners.iter().map(|corner| self.place(*corner)).find(|point| !in_range(*point))
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = Piece> + '_ {
        let round = match self.shape.0 {
            Form::Round { radius, half_length } => {
                Some(Piece::capsule(self.place(Vec3::NEG_Y * half_length), self.place(Vec3::Y * half_length), radius))
            }
            Form::Mesh(_) | Form::Convex(_) => None,
        };
        self.triangles().filter_map(Piece::triangle).chain(round)
    }

    /// Only a convex solid needs asking: a mesh has no inside, and a round solid pushes out from any depth.
    pub(crate) fn encloses(&self, point: Vec3) -> bool {
        let Form::Convex(mesh) = &self.shape.0 else { return false };
        let point = self.rotation.inverse() * (point - self.position);
        mesh.corners().all(|[a, b, c]| (b - a).cross(c - a).dot(point - a) <= 0.0)
    }
}
