use glam::Vec2;

use super::{check_length, refusal};
use crate::ShapeError;

/// The shape of a 2D character. Its position is its centre, and it does not turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body2d {
    /// Half the size of a rectangle, which the radius then rounds out.
    pub(super) half: Vec2,
    pub(super) radius: f32,
}

impl Body2d {
    pub(super) const POINT: Self = Self { half: Vec2::ZERO, radius: 0.0 };

    /// A box of this width and height.
    pub fn rectangle(size: impl Into<Vec2>) -> Result<Self, ShapeError> {
        let size = size.into();
        check_length("size.x", size.x)?;
        check_length("size.y", size.y)?;
        Ok(Self { half: size / 2.0, radius: 0.0 })
    }

    /// A circle.
    pub fn circle(radius: f32) -> Result<Self, ShapeError> {
        check_length("radius", radius).map(|()| Self { half: Vec2::ZERO, radius })
    }

    /// A capsule along Y, whose height includes both of its ends.
    pub fn capsule(radius: f32, height: f32) -> Result<Self, ShapeError> {
        check_length("radius", radius)?;
        check_length("height", height)?;
        if height < 2.0 * radius {
            return Err(refusal(format!(
                "a capsule of radius {radius} is {height} high; it must be at least as high as it is wide"
            )));
        }
        Ok(Self { half: Vec2::new(0.0, height / 2.0 - radius), radius })
    }

    /// Its width and height.
    pub fn size(&self) -> Vec2 {
        (self.half + self.radius) * 2.0
    }

    /// Of its round parts, or 0 for a box.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// How far it reaches from its centre along a unit direction.
    pub fn extent(&self, direction: impl Into<Vec2>) -> f32 {
        self.half.dot(direction.into().abs()) + self.radius
    }
}
