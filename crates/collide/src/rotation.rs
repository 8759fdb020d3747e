use std::ops::Mul;

use glam::{Mat3, Vec3};

use crate::math;

/// A rotation whose arithmetic has the same bits on every machine, as glam's `Quat` does not.
///
/// Multiply to turn a vector, or to chain: `a * b` turns by `b` first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotation(Mat3);

impl Rotation {
    /// No rotation.
    pub const IDENTITY: Self = Self(Mat3::IDENTITY);

    /// A turn about +Y, in degrees. Positive turns left.
    pub fn yaw(degrees: f32) -> Self {
        let (sin, cos) = math::sin_cos(degrees);
        Self(Mat3::from_cols(Vec3::new(cos, 0.0, -sin), Vec3::Y, Vec3::new(sin, 0.0, cos)))
    }

    /// A right-handed turn about an axis of any length, in degrees. A zero axis gives no rotation.
    pub fn about(axis: impl Into<Vec3>, degrees: f32) -> Self {
        let Some(axis) = axis.into().try_normalize() else { return Self::IDENTITY };
        let (sin, cos) = math::sin_cos(degrees);
        Self::mapping(|v| v * cos + axis.cross(v) * sin + axis * (axis.dot(v) * (1.0 - cos)))
    }

    /// The rotation of a quaternion `[x, y, z, w]` of any length but zero.
    pub fn from_quaternion(quaternion: impl Into<[f32; 4]>) -> Self {
        let [x, y, z, w] = quaternion.into();
        let axis = Vec3::new(x, y, z);
        let scale = 2.0 / (axis.length_squared() + w * w);
        Self::mapping(|v| v + axis.cross(axis.cross(v) + v * w) * scale)
    }

    /// The rotation that undoes this one.
    #[inline]
    pub fn inverse(self) -> Self {
        Self(self.0.transpose())
    }

    fn mapping(turn: impl Fn(Vec3) -> Vec3) -> Self {
        Self(Mat3::from_cols(turn(Vec3::X), turn(Vec3::Y), turn(Vec3::Z)))
    }
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Rotation {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self(self.0 * first.0)
    }
}

impl Mul<Vec3> for Rotation {
    type Output = Vec3;

    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        self.0 * vector
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_write_a_left_turn_agrees() {
        let turns = [
            Rotation::yaw(90.0),
            Rotation::about([0.0, 3.0, 0.0], 90.0),
            Rotation::from_quaternion([0.0, 2.0, 0.0, 2.0]),
        ];
        for turn in turns {
            assert!((turn * Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_X, 1e-6));
            assert!((turn.inverse() * turn * Vec3::X).abs_diff_eq(Vec3::X, 1e-6));
        }
    }
}
