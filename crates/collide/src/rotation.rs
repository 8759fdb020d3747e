use std::ops::Mul;

use glam::{Mat3, Vec3};

use crate::math;

/// A rotation whose arithmetic has the same bits on every machine, as glam's `Quat` does not.
///
/// Multiply to turn a vector, or to chain: `a * b` turns by `b` first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotation(pub(crate) Mat3);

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

    /// The shortest turn that takes one unit direction to another. Between opposites it is about `half_turn_axis`.
    pub fn between(from: Vec3, to: Vec3, half_turn_axis: Vec3) -> Self {
        // Through the direction halfway, which stays exact where the two are nearly opposite.
        let halfway = from + to;
        if halfway.length_squared() < 1e-8 {
            return Self::about(half_turn_axis, 180.0);
        }
        Self::from_quaternion(from.cross(halfway).extend(halfway.length_squared() / 2.0).to_array())
    }

    /// The unit quaternion `[x, y, z, w]` of this rotation.
    pub fn to_quaternion(self) -> [f32; 4] {
        let [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = self.0.to_cols_array_2d();
        // Each row is the quaternion times one of its own parts. The row with the largest part loses least.
        let rows = [
            [1.0 + xx - yy - zz, xy + yx, xz + zx, yz - zy],
            [xy + yx, 1.0 - xx + yy - zz, yz + zy, zx - xz],
            [xz + zx, yz + zy, 1.0 - xx - yy + zz, xy - yx],
            [yz - zy, zx - xz, xy - yx, 1.0 + xx + yy + zz],
        ];
        let row = rows[(0..3).fold(3, |best, part| if rows[part][part] > rows[best][best] { part } else { best })];
        let length = row.iter().map(|part| part * part).sum::<f32>().sqrt();
        row.map(|part| part / length)
    }

    pub(crate) fn is_finite(self) -> bool {
        self.0.is_finite()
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
    fn a_turn_between_directions_arrives_and_survives_its_quaternion() {
        let directions = (0..27)
            .filter_map(|n| (Vec3::new((n % 3) as f32, (n / 3 % 3) as f32, (n / 9) as f32) - 1.0).try_normalize());
        for from in directions.clone() {
            for to in directions.clone().chain([(Vec3::new(1e-3, 2e-3, 0.0) - from).normalize()]) {
                let turn = Rotation::between(from, to, from.any_orthogonal_vector());
                assert!((turn * from).abs_diff_eq(to, 2e-4), "{from} {to}");
                assert!(Rotation::from_quaternion(turn.to_quaternion()).0.abs_diff_eq(turn.0, 1e-5));
            }
        }
    }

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
