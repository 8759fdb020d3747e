//! Rigs that move a camera after a character. The camera's `Transform` is in the world's frame.

mod planar;
mod spatial;

use bevy::prelude::*;

pub(crate) use self::planar::follow_arenas;
pub use self::planar::{ArenaCamera, FollowCamera2d};
pub use self::spatial::{FirstPersonCamera, OrbitCamera};
use crate::schedule::InTurn;
use crate::{CharacterPlugin, SurefootSystems};

/// Moves each camera that has a rig, in `PostUpdate`.
#[derive(Debug, Default)]
pub struct CameraRigPlugin;

impl Plugin for CameraRigPlugin {
    fn build(&self, app: &mut App) {
        let rigs = (spatial::move_eyes, spatial::move_orbits, planar::move_followers);
        app.add_plugins(CharacterPlugin).add_observer(planar::snap).in_turn(PostUpdate, SurefootSystems::Cameras, rigs);
    }
}
