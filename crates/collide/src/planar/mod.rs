//! Collision in a plane. Units are the game's own, and angles are degrees from +X towards +Y.
//!
//! Every shape is a set of convex parts, each with a radius. A part that is near a body is grown by the body's shape, after
//! which every query is one of a point against a convex outline.

mod body;
mod bounds;
mod crowd;
mod geometry;
mod nearby;
mod obstacle;
mod outline;
mod path;
mod pose;
mod queries;
mod scene;
mod shape;
mod solid;
mod tiles;
mod world;

pub use self::body::Body2d;
pub use self::bounds::Bounds2d;
pub use self::crowd::Crowd2d;
pub use self::geometry::{Gather2d, Geometry2d};
pub use self::nearby::Nearby2d;
pub use self::obstacle::{Contact2d, Obstacle2d};
pub use self::path::Path2d;
pub use self::pose::Pose2d;
pub use self::queries::{Hit2d, Queries2d};
pub use self::scene::{Scene2d, SceneAt2d};
pub use self::shape::Shape2d;
pub use self::solid::Solid2d;
pub use self::world::World2d;
use crate::{MAX_COORDINATE, ShapeError};

fn refusal(reason: impl Into<String>) -> ShapeError {
    ShapeError::Outline { reason: reason.into() }
}

/// Unlike the 3D check, it names no unit.
fn check_length(field: &str, value: f32) -> Result<(), ShapeError> {
    let is_sound = value > 0.0 && value <= MAX_COORDINATE;
    is_sound
        .then_some(())
        .ok_or_else(|| refusal(format!("{field} is {value}; it must be above 0 and at most {MAX_COORDINATE}")))
}
