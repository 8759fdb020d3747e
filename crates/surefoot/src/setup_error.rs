use glam::Vec2;
use surefoot_collide::ShapeError;

/// Why [`Players`](crate::Players), [`Players2d`](crate::Players2d) or a [`LineOfSight`](crate::LineOfSight) could not be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The controller was made for another tick rate than the protocol's.
    #[error("the controller runs {controller} ticks a second, and the protocol {protocol}")]
    #[non_exhaustive]
    TickRate {
        /// The controller's.
        controller: u32,
        /// The protocol's.
        protocol: u32,
    },
    /// A 2D world reaches outside the protocol's [`Space`](surefoot_wire::Space).
    #[error(
        "the world reaches from {min} to {max}, but the protocol's space is {size} wide around {centre}; before \
        `Protocol::new`, set `{}`",
        space_for(*min, *max)
    )]
    #[non_exhaustive]
    Space {
        /// The world's lowest coordinates.
        min: Vec2,
        /// Its highest.
        max: Vec2,
        /// The middle of the space.
        centre: Vec2,
        /// The length of its side.
        size: f32,
    },
    /// One of the [`SightSettings`](crate::SightSettings) is outside its range.
    #[error("{field} is {value}; it must be from 0 to {max}")]
    #[non_exhaustive]
    Sight {
        /// The setting's name.
        field: &'static str,
        /// What was given.
        value: f32,
        /// The most that is allowed.
        max: f32,
    },
    /// The world cannot be a scene.
    #[error(transparent)]
    Scene(#[from] ShapeError),
    /// The protocol has no room, or has players already.
    #[error(transparent)]
    Net(#[from] surefoot_net::Error),
}

/// Code for a space that holds a world, with room around it to jump and fall.
fn space_for(min: Vec2, max: Vec2) -> String {
    let (Vec2 { x, y }, size) = (min.midpoint(max).round(), (2.0 * (max - min).max_element()).ceil() + 2.0);
    format!("settings.space = settings.space.centred_on([{x:.1}, {y:.1}, 0.0]).with_size({size:.1})")
}
