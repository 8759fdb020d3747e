use bevy::prelude::*;
use surefoot::collide::Rotation;

/// A chain of transforms, multiplied out with the same bits on every machine. A `GlobalTransform` has other bits with
/// SIMD than without, and is a frame late.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub(super) position: Vec3,
    pub(super) rotation: Rotation,
    /// Scale and shear, which come before the rotation.
    pub(super) stretch: Mat3,
}

impl Placement {
    pub(super) const IDENTITY: Self = Self::rigid(Vec3::ZERO, Rotation::IDENTITY);

    pub(super) const fn rigid(position: Vec3, rotation: Rotation) -> Self {
        Self { position, rotation, stretch: Mat3::IDENTITY }
    }

    pub(super) fn of(transform: &Transform) -> Self {
        let rigid = Self::rigid(transform.translation, Rotation::from_quaternion(transform.rotation));
        Self { stretch: Mat3::from_diagonal(transform.scale), ..rigid }
    }

    pub(super) fn then(self, inner: Self) -> Self {
        let size = self.stretch.x_axis.x;
        let signs = (self.stretch * Vec3::ONE * size).signum();
        // An even scale must stay exact, mirrored or not, or a child that turns would seem to change its shape.
        let (turn, stretch) = if self.stretch != Mat3::from_diagonal(signs * size) {
            (inner.rotation, matrix(inner.rotation.inverse()) * self.stretch * matrix(inner.rotation))
        } else if signs == Vec3::ONE {
            (inner.rotation, self.stretch)
        } else {
            let [x, y, z, w] = inner.rotation.to_quaternion();
            (Rotation::from_quaternion((Vec3::new(x, y, z) * signs * signs.element_product()).extend(w)), self.stretch)
        };
        Self { position: self.apply(inner.position), rotation: self.rotation * turn, stretch: stretch * inner.stretch }
    }

    pub(super) fn apply(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * (self.stretch * point)
    }
}

fn matrix(rotation: Rotation) -> Mat3 {
    Mat3::from_cols(rotation * Vec3::X, rotation * Vec3::Y, rotation * Vec3::Z)
}
