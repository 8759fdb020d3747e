use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use surefoot::collide::{Layers, Path2d, Shape2d, ShapeError, Solid2d, Tag, World2d};

use super::collider::{Recipe, Source};
use super::flip_y;

/// A solid that 2D characters and arena players collide with. It is placed as a [`Collider`](crate::Collider) is.
///
/// Its constructors take the game's own units and Bevy's axes, in which +Y is up. The library's types, such as `Solid2d` and `Path2d`, have +Y
/// down, and are mirrored so that they look the same on the screen.
#[derive(Component, Clone, Debug, Reflect, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Serialize, Deserialize)]
#[require(Transform)]
pub struct Collider2d(pub(super) Recipe<Solid2d>);

impl Collider2d {
    /// A box around the entity's origin.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self::of(Shape2d::rectangle([width, height]))
    }

    /// A circle around the entity's origin.
    pub fn circle(radius: f32) -> Self {
        Self::of(Shape2d::circle(radius))
    }

    /// An upright capsule around the entity's origin. The height includes both round ends.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::of(Shape2d::capsule(radius, height))
    }

    /// A filled convex polygon.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::of(Shape2d::polygon(points.into_iter().map(|point| flip_y(point.into()))))
    }

    /// A chain of lines with no thickness.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::of(Shape2d::polyline(points.into_iter().map(|point| flip_y(point.into()))))
    }

    /// The filled cells of a tile map, as `[column, row]`. Cell `[0, 0]` is right of the origin and above it.
    pub fn tiles(cell_size: impl Into<Vec2>, cells: impl IntoIterator<Item = [i32; 2]>) -> Self {
        Self::of(Shape2d::tiles(cell_size, cells.into_iter().map(|[column, row]| [column, -1 - row])))
    }

    /// A collider for each solid of a world. See [`Collider::from_world`](crate::Collider::from_world).
    pub fn from_world(world: &World2d) -> impl Iterator<Item = Self> {
        world.solids().iter().zip(0..).map(|(solid, rank)| Self(Recipe { rank, ..Self::from(solid.clone()).0 }))
    }

    /// Makes it a shelf that blocks only from above.
    #[must_use]
    pub fn one_way(self) -> Self {
        self.one_way_facing(Vec2::Y)
    }

    /// Makes it block only on the side that faces this way. That side turns and mirrors with the entity.
    #[must_use]
    pub fn one_way_facing(self, normal: impl Into<Vec2>) -> Self {
        Self(self.0.with(|solid| solid.one_way(flip_y(normal.into()))))
    }

    /// Marks it as a body that a physics engine moves. With [`MovingPlatform`](crate::MovingPlatform) it stops and carries
    /// characters, but never pushes them.
    #[must_use]
    pub fn dynamic(self) -> Self {
        Self(self.0.with(Solid2d::dynamic))
    }

    /// Says what it is made of, such as `"ice"`.
    #[must_use]
    pub fn with_surface(self, name: &str) -> Self {
        Self(self.0.with(|solid| solid.with_surface(Tag::new(name))))
    }

    /// Puts it on these layers.
    #[must_use]
    pub fn on_layers(self, layers: Layers) -> Self {
        Self(self.0.with(|solid| solid.on_layers(layers)))
    }

    /// Makes it follow a path. See [`Collider::on_path`](crate::Collider::on_path).
    #[must_use]
    pub fn on_path(self, path: Path2d) -> Self {
        Self(self.0.with(|solid| solid.on_path(path)))
    }

    /// Its solid relative to the entity.
    pub fn solid(&self) -> &Solid2d {
        &self.0.solid
    }

    /// A mesh that draws it, for a `Mesh2d` on the same entity. A line is one unit wide.
    #[cfg(feature = "mesh")]
    pub fn mesh(&self) -> Mesh {
        super::meshes::mesh_of_2d(self.solid())
    }

    fn of(shape: Result<Shape2d, ShapeError>) -> Self {
        shape.map_or_else(|error| Self(Recipe::new(nothing(), Source::Refused(error.to_string()))), Self::from)
    }
}

impl From<Solid2d> for Collider2d {
    fn from(solid: Solid2d) -> Self {
        Self(Recipe::new(solid, Source::Solid))
    }
}

impl From<Shape2d> for Collider2d {
    fn from(shape: Shape2d) -> Self {
        Solid2d::new(shape).into()
    }
}

pub(super) fn nothing() -> Solid2d {
    Solid2d::new(Shape2d::union([]).expect("a union may be empty"))
}
