use glam::Vec3;

use crate::error::check_capsule;
use crate::{Bounds, ShapeError};

/// The shape of a character. Queries place it by its feet.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub(crate) radius: f32,
    /// From the centre of the lower end to the centre of the upper.
    pub(crate) length: f32,
}

impl Body {
    /// An upright capsule. The height includes both round ends.
    #[inline]
    pub fn capsule(radius: f32, height: f32) -> Result<Self, ShapeError> {
        check_capsule(radius, height)?;
        Ok(Self { radius, length: height - 2.0 * radius })
    }

    /// A sphere that rests on its feet.
    #[inline]
    pub fn sphere(radius: f32) -> Result<Self, ShapeError> {
        Self::capsule(radius, 2.0 * radius)
    }

    /// The same body at another height, as for a crouch. It stays at least as high as it is wide.
    #[inline]
    #[must_use]
    pub fn with_height(&self, height: f32) -> Self {
        Self { radius: self.radius, length: crate::math::max(0.0, height - 2.0 * self.radius) }
    }

    /// How far it reaches sideways from its axis, in metres.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// From its feet to its top, in metres.
    #[inline]
    pub fn height(&self) -> f32 {
        self.length + 2.0 * self.radius
    }

    /// The box around it when its feet are at the origin.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds {
            min: Vec3::new(-self.radius, 0.0, -self.radius),
            max: Vec3::new(self.radius, self.height(), self.radius),
        }
    }
}
