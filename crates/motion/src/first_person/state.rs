use glam::Vec3;
use surefoot_wire::Wire;

use crate::remainder::Remainder;
use crate::{Buttons, Ground, Look};

/// Everything that first-person movement carries from one tick to the next. A copy is a snapshot.
///
/// Its owner gets all of it exactly; other players get the position, the look, the crouch and whether it is grounded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub struct FirstPersonState {
    /// Of the feet, in metres. Set it to teleport.
    #[wire(position, interpolate)]
    pub position: Vec3,
    /// In m/s. It is level on the ground, so anything added upwards launches the character.
    #[wire(owner_only)]
    pub velocity: Vec3,
    /// Where the last command looked.
    pub look: Look,
    #[wire(range = 0.0..=1.0, bits = 3, interpolate)]
    pub(super) crouch: f32,
    pub(super) ground: Option<Ground>,
    #[wire(owner_only)]
    pub(super) buttons: Buttons,
    /// Ticks for which a jump is still possible, and for which one is still wanted.
    #[wire(owner_only)]
    pub(super) coyote_ticks: u16,
    #[wire(owner_only)]
    pub(super) buffer_ticks: u16,
    #[wire(owner_only)]
    pub(super) remainder: Remainder,
}

impl FirstPersonState {
    /// A character standing still with its feet here, looking along -Z.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    /// Whether it stands on anything.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// What it stands on.
    pub fn ground(&self) -> Option<Ground> {
        self.ground
    }

    /// From 0 when standing to 1 when fully crouched.
    pub fn crouch(&self) -> f32 {
        self.crouch
    }
}
