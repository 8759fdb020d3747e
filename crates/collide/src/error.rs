use glam::Vec3;

use crate::{MAX_COORDINATE, SolidId};

/// Why a shape, a body, a world or a change to a scene was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A size is zero, negative, too large or not a number.
    #[error("{field} is {value}; it must be above 0 and at most {MAX_COORDINATE} m")]
    #[non_exhaustive]
    Size {
        /// The size's name.
        field: &'static str,
        /// What was given.
        value: f32,
    },
    /// A capsule's height includes both of its round ends.
    #[error("a capsule of radius {radius} is {height} high; it must be at least as high as it is wide")]
    #[non_exhaustive]
    ShortCapsule {
        /// The radius given.
        radius: f32,
        /// The height given.
        height: f32,
    },
    /// A vertex is not finite, or too far out.
    #[error("vertex {index} is {value}; coordinates must be finite and within ±{MAX_COORDINATE} m")]
    #[non_exhaustive]
    Vertex {
        /// Its place in the list, from 0.
        index: usize,
        /// What was given.
        value: Vec3,
    },
    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle} uses vertex {index}, but the mesh has {vertices} vertices, counted from 0")]
    #[non_exhaustive]
    Index {
        /// The triangle's place in the list, from 0.
        triangle: usize,
        /// The vertex that it names.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// A hull's points enclose no volume.
    #[error("a hull needs four points that do not lie in one plane")]
    FlatHull,
    /// A round shape was scaled more along one axis than along another.
    #[error("a sphere, a circle or a capsule must be scaled alike along every axis")]
    UnevenScale,
    /// A 2D shape, or a solid's one-way normal, cannot be used.
    #[error("{reason}")]
    #[non_exhaustive]
    Outline {
        /// What is wrong with it.
        reason: String,
    },
    /// An entity's colliders cannot serve as a character.
    #[error("the character cannot move: {reason}")]
    #[non_exhaustive]
    NoBody {
        /// What is wrong with them.
        reason: &'static str,
    },
    /// A body's offset is not finite, or too long.
    #[error("offset is {value}; it must be finite and within ±{MAX_COORDINATE} m")]
    #[non_exhaustive]
    Offset {
        /// From the position to the feet.
        value: Vec3,
    },
    /// A path has a time that is not above 0, or a number that is not finite or is too large.
    #[error("the path of solid {} needs times above 0, and all numbers within ±{MAX_COORDINATE}", solid.number())]
    #[non_exhaustive]
    Path {
        /// The solid.
        solid: SolidId,
    },
    /// No solid has this id at that moment.
    #[error("there is no solid {} at that moment", solid.number())]
    #[non_exhaustive]
    UnknownSolid {
        /// What was given.
        solid: SolidId,
    },
    /// A solid was to be added under an id that is not above all before it.
    #[error("solid {} cannot be added: that id or a higher one has been used", solid.number())]
    #[non_exhaustive]
    UsedId {
        /// What was given.
        solid: SolidId,
    },
    /// A scene's tick rate is out of range.
    #[error("tick_rate is {value}; it must be from 10 to 1000")]
    #[non_exhaustive]
    TickRate {
        /// What was given.
        value: u32,
    },
    /// There are more of something than the limit.
    #[error("there are more than {limit} {what}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// The most that are allowed.
        limit: usize,
    },
    /// A solid's position or rotation is not finite, or puts it too far out.
    #[error("solid {} reaches {point}; coordinates must be finite and within ±{MAX_COORDINATE} m", solid.number())]
    #[non_exhaustive]
    Placement {
        /// The solid.
        solid: SolidId,
        /// A point of it that is out of range.
        point: Vec3,
    },
}

pub(crate) fn check_size(field: &'static str, value: f32) -> Result<(), ShapeError> {
    if value > 0.0 && value <= MAX_COORDINATE { Ok(()) } else { Err(ShapeError::Size { field, value }) }
}

pub(crate) fn check_capsule(radius: f32, height: f32) -> Result<(), ShapeError> {
    check_size("radius", radius)?;
    check_size("height", height)?;
    if height < 2.0 * radius { Err(ShapeError::ShortCapsule { radius, height }) } else { Ok(()) }
}

/// False for a NaN too.
pub(crate) fn in_range(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}
