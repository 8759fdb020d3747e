use glam::{DVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Pose, Rotation, math};

/// Where something is in the plane, and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose2d {
    /// Of its origin.
    pub position: Vec2,
    /// About its origin, in degrees from +X towards +Y. That is clockwise where Y is down.
    pub angle: f32,
}

/// A pose, ready for use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    position: DVec2,
    /// Where +X goes.
    axis: DVec2,
}

impl Pose2d {
    /// Here, and not turned.
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self { position: position.into(), angle: 0.0 }
    }

    /// In the same place, at this angle.
    #[must_use]
    pub fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    pub(super) fn in_space(self) -> Pose {
        let rotation = if self.angle == 0.0 { Rotation::IDENTITY } else { Rotation::about(Vec3::Z, self.angle) };
        Pose::at(self.position.extend(0.0)).turned(rotation)
    }

    pub(super) fn from_space(pose: Pose) -> Self {
        let axis = pose.rotation * Vec3::X;
        Self { position: pose.position.truncate(), angle: math::atan2(axis.y, axis.x) }
    }
}

impl Placement {
    pub(super) fn of(pose: Pose) -> Self {
        Self {
            position: pose.position.truncate().as_dvec2(),
            axis: (pose.rotation * Vec3::X).truncate().as_dvec2().normalize(),
        }
    }

    #[inline]
    pub(super) fn turn(self, direction: DVec2) -> DVec2 {
        self.axis.rotate(direction)
    }

    #[inline]
    pub(super) fn to_world(self, point: DVec2) -> DVec2 {
        self.turn(point) + self.position
    }

    pub(super) fn to_own(self, point: DVec2) -> DVec2 {
        DVec2::new(self.axis.x, -self.axis.y).rotate(point - self.position)
    }
}
