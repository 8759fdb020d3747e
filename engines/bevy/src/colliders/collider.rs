use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use surefoot::collide::{self, Layers, Path, Shape, ShapeError, Solid, Tag};

/// A solid that 3D characters collide with, in metres. Its entity's `Transform`, and those above it, place and scale it.
///
/// A shape that cannot be made is reported as a [`SurefootError`](crate::SurefootError) once it is spawned.
#[derive(Component, Clone, Debug, Reflect, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Serialize, Deserialize)]
#[require(Transform)]
pub struct Collider(pub(super) Recipe<Solid>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe<S> {
    pub(super) solid: S,
    pub(super) source: Source,
    /// Its place in a world of the library's, which decides its id.
    pub(super) rank: u32,
    pub(super) is_streamed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Source {
    Solid,
    Meshes,
    Hulls,
    Refused(String),
}

impl<S> Recipe<S> {
    pub(super) fn new(solid: S, source: Source) -> Self {
        Self { solid, source, rank: u32::MAX, is_streamed: false }
    }

    pub(super) fn with(self, change: impl FnOnce(S) -> S) -> Self {
        Self { solid: change(self.solid), ..self }
    }

    pub(super) fn reads_meshes(&self) -> bool {
        matches!(self.source, Source::Meshes | Source::Hulls)
    }
}

impl Collider {
    /// A box of this full size, around the entity's origin.
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self::of(Shape::cuboid([x, y, z]))
    }

    /// A sphere around the entity's origin.
    pub fn sphere(radius: f32) -> Self {
        Self::of(Shape::sphere(radius))
    }

    /// An upright capsule around the entity's origin. The height includes both round ends.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::of(Shape::capsule(radius, height))
    }

    /// The convex hull of these points.
    pub fn hull(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        Self::of(Shape::hull(points))
    }

    /// The triangles of each `Mesh3d` on the entity and below it, such as those of a glTF scene. A descendant with a
    /// collider of its own is left to that. Names mark surfaces, triggers and spawn points, as in a level file.
    #[cfg(feature = "mesh")]
    pub fn from_meshes() -> Self {
        Self(Recipe::new(nothing(), Source::Meshes))
    }

    /// Like [`from_meshes`](Self::from_meshes), with the convex hull of each mesh. Unlike a mesh, that has an inside.
    #[cfg(feature = "mesh")]
    pub fn from_convex_meshes() -> Self {
        Self(Recipe::new(nothing(), Source::Hulls))
    }

    /// A collider for each solid of a world, such as a level's. Spawned together and left in place, they keep their ids,
    /// and so give the same bits as that world does outside Bevy.
    pub fn from_world(world: &collide::World) -> impl Iterator<Item = Self> {
        world.solids().iter().zip(0..).map(|(solid, rank)| Self(Recipe { rank, ..Self::from(solid.clone()).0 }))
    }

    /// Says what it is made of, such as `"ice"`. [`MovementRules`](crate::MovementRules) say what that does.
    #[must_use]
    pub fn with_surface(self, name: &str) -> Self {
        Self(self.0.with(|solid| solid.with_surface(Tag::new(name))))
    }

    /// Makes it a volume that blocks nothing, and has this tag.
    #[must_use]
    pub fn as_trigger(self, tag: &str) -> Self {
        Self(self.0.with(|solid| solid.as_trigger(Tag::new(tag))))
    }

    /// Puts it on these layers.
    #[must_use]
    pub fn on_layers(self, layers: Layers) -> Self {
        Self(self.0.with(|solid| solid.on_layers(layers)))
    }

    /// Makes it follow a path from where it is put. Clients predict that exactly, and it costs no bandwidth. The entity
    /// is drawn along the path, while its `Transform` stays at the start.
    #[must_use]
    pub fn on_path(self, path: Path) -> Self {
        Self(self.0.with(|solid| solid.on_path(path)))
    }

    /// Lets characters go on moving while its meshes load. Otherwise they wait, so that nobody falls through the floor.
    #[cfg(feature = "mesh")]
    #[must_use]
    pub fn streamed(self) -> Self {
        Self(Recipe { is_streamed: true, ..self.0 })
    }

    /// Its solid relative to the entity. That of a collider from meshes has no shape.
    pub fn solid(&self) -> &Solid {
        &self.0.solid
    }

    /// A mesh that draws it, for a `Mesh3d` on the same entity.
    #[cfg(feature = "mesh")]
    pub fn mesh(&self) -> Mesh {
        super::meshes::mesh_of(self.solid())
    }

    fn of(shape: Result<Shape, ShapeError>) -> Self {
        shape.map_or_else(|error| Self(Recipe::new(nothing(), Source::Refused(error.to_string()))), Self::from)
    }
}

impl From<Solid> for Collider {
    fn from(solid: Solid) -> Self {
        Self(Recipe::new(solid, Source::Solid))
    }
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Solid::new(shape).into()
    }
}

pub(super) fn nothing() -> Solid {
    Solid::new(Shape::mesh([Vec3::ZERO], []).expect("a mesh may be empty"))
}
