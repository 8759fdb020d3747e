//! What the game asks of the controllers that take no commands.

use std::sync::LazyLock;

use bevy::prelude::*;
use surefoot::motion::Kinematic;

use super::{CharacterState, CharacterState2d, KinematicController, KinematicController2d};
use crate::colliders::flip_y;

/// It only writes wishes into a character, which no setting affects.
static MESSENGER: LazyLock<Kinematic> =
    LazyLock::new(|| Kinematic::new(default(), 60).expect("the defaults are valid"));

/// Drives a [`KinematicController`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KinematicMotion {
    /// What it wants, in m/s. The part along its up is left to gravity and jumps.
    pub velocity: Vec3,
    /// An upward speed, in m/s. The next tick takes it, and jumps if the character is on the ground.
    pub jump: Option<f32>,
}

impl KinematicMotion {
    /// At this velocity, with no jump.
    pub fn new(velocity: Vec3) -> Self {
        Self { velocity, jump: None }
    }
}

/// Drives a [`KinematicController2d`], in units a second with +Y up.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
pub struct KinematicVelocity2d(pub Vec2);

pub(super) fn drive(mut characters: Query<(&mut CharacterState, &mut KinematicMotion), With<KinematicController>>) {
    for (mut state, mut motion) in &mut characters {
        MESSENGER.set_velocity(&mut state, motion.velocity);
        if let Some(speed) = motion.jump {
            MESSENGER.jump(&mut state, speed);
            motion.jump = None;
        }
    }
}

pub(super) fn drive_2d(
    mut characters: Query<(&mut CharacterState2d, &KinematicVelocity2d), With<KinematicController2d>>,
) {
    for (mut state, velocity) in &mut characters {
        state.velocity = flip_y(velocity.0);
    }
}
