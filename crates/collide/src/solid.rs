use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::in_range;
use crate::piece::Piece;
use crate::shape::Form;
use crate::{Layers, Path, Pose, Rotation, Shape, ShapeError, SolidId, Tag};

/// A [`Shape`] placed in the world, with its layers and its surface.
// Recordings hold its serde form, so a new field needs a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Solid {
    pub(crate) shape: Shape,
    pose: Pose,
    pub(crate) path: Option<Path>,
    layers: Layers,
    surface: Tag,
    is_trigger: bool,
}

impl Solid {
    /// A solid at the origin, on the default layer, with no surface tag.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            pose: Pose::default(),
            path: None,
            layers: Layers::DEFAULT,
            surface: Tag::NONE,
            is_trigger: false,
        }
    }

    /// Puts the shape's origin here.
    #[must_use]
    pub fn at(self, position: impl Into<Vec3>) -> Self {
        Self { pose: Pose { position: position.into(), ..self.pose }, ..self }
    }

    /// Turns the shape about its origin.
    #[must_use]
    pub fn turned(self, rotation: Rotation) -> Self {
        Self { pose: self.pose.turned(rotation), ..self }
    }

    /// Makes the solid follow a path from where it is put. It does so in a [`Scene`](crate::Scene); a
    /// [`World`](crate::World) alone has no time, and holds it at the start.
    #[must_use]
    pub fn on_path(self, path: Path) -> Self {
        Self { path: Some(path), ..self }
    }

    /// Makes it a volume that blocks nothing, and is reported with this tag to the characters that enter it. A mesh has
    /// no inside, so only its faces count.
    #[must_use]
    pub fn as_trigger(self, tag: Tag) -> Self {
        Self { is_trigger: true, surface: tag, ..self }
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

    /// Gives it another shape, and keeps all else.
    #[must_use]
    pub fn with_shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Its shape, about its own origin.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The path that it was given.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_ref()
    }

    /// Where it was put.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Whether it was given a path.
    pub fn has_path(&self) -> bool {
        self.path.is_some()
    }

    /// Whether it is a trigger volume.
    pub fn is_trigger(&self) -> bool {
        self.is_trigger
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
        self.pose.rotation * point + self.pose.position
    }

    /// Refuses a point that is not finite or is too far out, and a path that cannot be followed.
    pub(crate) fn check(&self, solid: SolidId) -> Result<(), ShapeError> {
        if !self.path.as_ref().is_none_or(Path::is_sound) {
            return Err(ShapeError::Path { solid });
        }
        let corners = match &self.shape.0 {
            Form::Mesh(mesh) | Form::Convex(mesh) => &mesh.vertices[..],
            Form::Round { half_length, .. } => &[Vec3::NEG_Y * *half_length, Vec3::Y * *half_length],
        };
        let astray = corners.iter().map(|corner| self.place(*corner)).find(|point| !in_range(*point));
        astray.map_or(Ok(()), |point| Err(ShapeError::Placement { solid, point }))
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
        let point = self.pose.to_own(point);
        mesh.corners().all(|[a, b, c]| (b - a).cross(c - a).dot(point - a) <= 0.0)
    }
}
