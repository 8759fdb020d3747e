use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Rotation;
use crate::error::in_range;

/// Where something is, and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Of its origin.
    pub position: Vec3,
    /// About its origin.
    pub rotation: Rotation,
}

impl Pose {
    /// Here, and not turned.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), rotation: Rotation::IDENTITY }
    }

    /// In the same place, with this rotation.
    #[must_use]
    pub fn turned(self, rotation: Rotation) -> Self {
        Self { rotation, ..self }
    }

    #[inline]
    pub(crate) fn to_own(self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position)
    }

    pub(crate) fn is_in_range(self) -> bool {
        in_range(self.position) && self.rotation.is_finite()
    }
}
