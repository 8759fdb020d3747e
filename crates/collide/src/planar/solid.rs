use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::pose::Placement;
use super::{Bounds2d, Path2d, Pose2d, Shape2d, refusal};
use crate::{Layers, MAX_COORDINATE, ShapeError, SolidId, Tag};

/// A [`Shape2d`] placed in the world.
// Recordings hold its serde form, so a new field needs a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Solid2d {
    pub(super) shape: Shape2d,
    pose: Pose2d,
    pub(super) path: Option<Path2d>,
    layers: Layers,
    surface: Tag,
    /// In its own frame, and of any length.
    pub(super) one_way: Option<Vec2>,
    is_dynamic: bool,
}

impl Solid2d {
    /// A solid at the origin, on the default layer, that blocks from all sides.
    pub fn new(shape: Shape2d) -> Self {
        let (pose, layers, surface) = (Pose2d::default(), Layers::DEFAULT, Tag::NONE);
        Self { shape, pose, path: None, layers, surface, one_way: None, is_dynamic: false }
    }

    /// Puts the shape's origin here.
    #[must_use]
    pub fn at(self, position: impl Into<Vec2>) -> Self {
        Self { pose: Pose2d { position: position.into(), ..self.pose }, ..self }
    }

    /// Turns the shape about its origin, by degrees from +X towards +Y.
    #[must_use]
    pub fn turned(self, angle: f32) -> Self {
        Self { pose: self.pose.turned(angle), ..self }
    }

    /// Makes the solid follow a path from where it is put, in a [`Scene2d`](crate::Scene2d).
    #[must_use]
    pub fn on_path(self, path: Path2d) -> Self {
        Self { path: Some(path), ..self }
    }

    /// Makes it block only on the side that faces along `normal`, which turns with it. `[0.0, -1.0]` gives a shelf to
    /// jump up through. A character that has entered a part of it passes until it is out of that part.
    #[must_use]
    pub fn one_way(self, normal: impl Into<Vec2>) -> Self {
        Self { one_way: Some(normal.into()), ..self }
    }

    /// Marks it as a body that a physics engine moves. It stops characters, but never pushes them, even out of itself.
    #[must_use]
    pub fn dynamic(self) -> Self {
        Self { is_dynamic: true, ..self }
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
    pub fn with_shape(self, shape: Shape2d) -> Self {
        Self { shape, ..self }
    }

    /// Its shape, about its own origin.
    pub fn shape(&self) -> &Shape2d {
        &self.shape
    }

    /// The path that it was given.
    pub fn path(&self) -> Option<&Path2d> {
        self.path.as_ref()
    }

    /// Where it was put.
    pub fn pose(&self) -> Pose2d {
        self.pose
    }

    /// Whether it was given a path.
    pub fn has_path(&self) -> bool {
        self.path.is_some()
    }

    /// The unit normal of the side that blocks, in the world, if only one does.
    pub fn one_way_normal(&self) -> Option<Vec2> {
        self.one_way.map(|normal| self.placement().turn(normal.as_dvec2().normalize_or_zero()).as_vec2())
    }

    /// Whether it was marked as [`dynamic`](Self::dynamic).
    pub fn is_dynamic(&self) -> bool {
        self.is_dynamic
    }

    /// The layers that it is on.
    pub fn layers(&self) -> Layers {
        self.layers
    }

    /// What it is made of.
    pub fn surface(&self) -> Tag {
        self.surface
    }

    /// Each convex part in the world, for drawing: its points, which may be only one or two, and the radius around them.
    pub fn parts(&self) -> impl Iterator<Item = (Vec<Vec2>, f32)> {
        let placement = self.placement();
        let place = move |point: Vec2| placement.to_world(point.as_dvec2()).as_vec2();
        self.shape.0.iter().map(move |part| (part.points().map(place).collect(), part.radius))
    }

    /// The rectangle around it where it was put, or `None` if it has no parts.
    pub fn bounds(&self) -> Option<Bounds2d> {
        let placement = self.placement();
        self.shape.0.iter().map(|part| part.bounds(|point| placement.to_world(point))).reduce(Bounds2d::union)
    }

    pub(super) fn placement(&self) -> Placement {
        Placement::of(self.pose.in_space())
    }

    pub(super) fn check(&self, solid: SolidId) -> Result<(), ShapeError> {
        if !self.path.as_ref().is_none_or(|path| path.0.is_sound()) {
            return Err(ShapeError::Path { solid });
        }
        let refuse = |problem: String| Err(refusal(format!("solid {} {problem}", solid.number())));
        if let Some(normal) = self.one_way.filter(|normal| normal.try_normalize().is_none()) {
            return refuse(format!("has the one-way normal {normal}; it must be a direction, and not zero"));
        }
        if !self.pose.angle.is_finite() {
            return refuse(format!("is turned by {} degrees", self.pose.angle));
        }
        let mut extremes =
            [self.pose.position].into_iter().chain(self.bounds().into_iter().flat_map(|all| [all.min, all.max]));
        match extremes.find(|point| !point.abs().cmple(Vec2::splat(MAX_COORDINATE)).all()) {
            Some(point) => refuse(format!("reaches {point}; coordinates must be finite and within ±{MAX_COORDINATE}")),
            None => Ok(()),
        }
    }
}
