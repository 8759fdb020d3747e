//! Exact, deterministic collision queries for characters.
//!
//! Build a [`World`] from [`Solid`]s, then sweep a [`Body`] through it, cast rays, or test for overlaps. Every answer
//! has the same bits on every machine. Units are metres and degrees, and +Y is up.
//!
//! ```
//! use surefoot_collide::{Body, Layers, Queries, Shape, Solid, World};
//!
//! let floor = Solid::new(Shape::cuboid([20.0, 1.0, 20.0])?).at([0.0, -0.5, 0.0]);
//! let world = World::new([floor])?;
//!
//! let player = Body::capsule(0.35, 1.8)?;
//! let landing = world.sweep(&player, [0.0, 2.0, 0.0], [0.0, -4.0, 0.0], Layers::ALL).unwrap();
//! assert!((landing.fraction - 0.5).abs() < 1e-6);
//! # Ok::<(), surefoot_collide::ShapeError>(())
//! ```
//!
//! A [`Scene`] adds time to a world: solids that come, move and go. A [`Crowd`] adds other characters.
//!
//! Queries and controllers work on anything that implements [`Geometry`].
//!
//! The types whose names end in `2d`, such as [`World2d`], do the same in a plane.

mod body;
mod bounds;
mod bvh;
mod cache;
mod contact;
mod crowd;
mod error;
mod flat;
mod geometry;
mod hull;
mod ids;
mod kept;
mod kernel;
pub mod math;
mod nearby;
mod piece;
mod planar;
mod planes;
mod polytope;
mod pose;
mod queries;
mod ray;
mod region;
mod rotation;
mod scene;
mod shape;
mod solid;
mod stored;
mod tolerance;
mod world;

pub use body::Body;
pub use bounds::Bounds;
pub use cache::Cache;
pub use contact::{Contact, Hit};
pub use crowd::Crowd;
pub use error::ShapeError;
pub use flat::FlatWorld;
pub use geometry::{Gather, Geometry};
pub use ids::{Layers, SolidId, Tag};
pub use planar::{
    Body2d, Bounds2d, Crowd2d, Gather2d, Geometry2d, Hit2d, Path2d, Pose2d, Queries2d, Scene2d, SceneAt2d, Shape2d,
    Solid2d, World2d,
};
pub use pose::Pose;
pub use queries::Queries;
pub use rotation::Rotation;
pub use scene::{Moment, Path, Scene, SceneAt};
pub use shape::Shape;
pub use solid::Solid;
pub use world::World;

use self::__private::{Contacts, Course, Nearby, slide};

/// What the controllers of Surefoot's other crates are built on. It is no part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::contact::Contacts;
    pub use crate::nearby::{Nearby, Ride};
    pub use crate::planar::{Contact2d, Nearby2d, Obstacle2d};
    pub use crate::planes::slide;
    pub use crate::scene::Course;
}

/// How far from the origin geometry may lie, in metres along each axis.
///
/// Positions are `f32`, whose steps grow with distance: half a millimetre at 5 km, and 8 mm at this limit. A
/// character's skin should be several steps wide.
pub const MAX_COORDINATE: f32 = 100_000.0;
