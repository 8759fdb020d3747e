use glam::{Vec2, Vec3};
use surefoot_collide::{Rotation, math};
use surefoot_wire::Wire;

use crate::SettingsError;
use crate::settings::{require, settings};

settings! {
    /// How a pointer turns the view. It is each player's own, and no part of the simulation.
    pub struct LookSettings {
        /// Degrees turned for each count of pointer motion.
        sensitivity: f32 = 0.1, 0.0001..=100.0;
        /// Whether moving right turns left.
        invert_x: bool = false;
        /// Whether moving down looks up.
        invert_y: bool = false;
        /// How far the view is magnified. Turning slows by as much, so that aim feels the same on screen.
        zoom: f32 = 1.0, 0.01..=1000.0;
        /// How far down the player may look, in degrees.
        min_pitch: f32 = -89.0, -89.0..=89.0;
        /// How far up the player may look, in degrees.
        max_pitch: f32 = 89.0, -89.0..=89.0;
    }
}

impl LookSettings {
    /// Refuses values that are out of range.
    pub(crate) fn validate(&self) -> Result<(), SettingsError> {
        self.check_ranges()?;
        check_pitch(self.min_pitch, self.max_pitch)
    }
}

pub(crate) fn check_pitch(min_pitch: f32, max_pitch: f32) -> Result<(), SettingsError> {
    require(min_pitch <= max_pitch, "max_pitch", max_pitch, format_args!("at least min_pitch, {min_pitch}"))
}

/// Where a player looks. Yaw wraps, so that it never loses precision; pitch is clamped, so that it never flips over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub struct Look {
    #[wire(angle, bits = 12, interpolate)]
    yaw: f32,
    #[wire(range = -90.0..=90.0, bits = 10, interpolate)]
    pitch: f32,
}

impl Look {
    /// The furthest that anyone looks up or down, in degrees.
    pub const MAX_PITCH: f32 = 89.0;

    /// Looks along these angles, in degrees. One that is not finite counts as 0.
    #[inline]
    pub fn new(yaw: f32, pitch: f32) -> Self {
        let [yaw, pitch] = [yaw, pitch].map(|angle| if angle.is_finite() { angle } else { 0.0 });
        Self { yaw: math::wrap_degrees(yaw), pitch: pitch.clamp(-Self::MAX_PITCH, Self::MAX_PITCH) }
    }

    /// For angles that [`new`](Self::new) would not change.
    #[inline]
    pub(crate) fn in_range(yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch }
    }

    /// Looks along a direction of any length.
    pub fn along(direction: impl Into<Vec3>) -> Self {
        let direction = direction.into();
        Self::new(
            math::atan2(-direction.x, 0.0 - direction.z),
            math::atan2(direction.y, direction.with_y(0.0).length()),
        )
    }

    /// Degrees from -Z, from -180 to 180. Positive is to the left.
    pub fn yaw(self) -> f32 {
        self.yaw
    }

    /// Degrees above the horizon.
    pub fn pitch(self) -> f32 {
        self.pitch
    }

    /// Turns by a pointer's motion as screens count it: +X is right and +Y is down.
    pub fn turn(&mut self, pointer_motion: impl Into<Vec2>, settings: &LookSettings) {
        let [x_sign, y_sign] = [settings.invert_x, settings.invert_y].map(|inverted| if inverted { 1.0 } else { -1.0 });
        self.turn_by(
            pointer_motion.into() * Vec2::new(x_sign, y_sign) * (settings.sensitivity / settings.zoom),
            settings,
        );
    }

    /// Turns left and up by these degrees.
    pub(crate) fn turn_by(&mut self, degrees: Vec2, settings: &LookSettings) {
        if degrees.is_finite() {
            let pitch = math::min(math::max(self.pitch + degrees.y, settings.min_pitch), settings.max_pitch);
            *self = Self::new(self.yaw + degrees.x, pitch);
        }
    }

    /// The unit direction of the view.
    pub fn forward(self) -> Vec3 {
        let (sin, cos) = math::sin_cos(self.pitch);
        (self.forward_flat() * cos).with_y(sin)
    }

    /// The unit direction of walking forward, which is level wherever the player looks.
    pub fn forward_flat(self) -> Vec3 {
        self.move_direction(Vec2::Y)
    }

    /// The level unit direction to the player's right.
    pub fn right(self) -> Vec3 {
        self.move_direction(Vec2::X)
    }

    /// The level direction in the world of a movement `[right, forward]`, at the same length.
    #[inline]
    pub fn move_direction(self, movement: impl Into<Vec2>) -> Vec3 {
        let (movement, (sin, cos)) = (movement.into(), math::sin_cos(self.yaw));
        Vec3::new(movement.x * cos - movement.y * sin, 0.0, -movement.x * sin - movement.y * cos)
    }

    /// The camera's rotation: yaw, then pitch.
    pub fn rotation(self) -> Rotation {
        self.body_rotation() * Rotation::about(Vec3::X, self.pitch)
    }

    /// The body's rotation: yaw alone.
    pub fn body_rotation(self) -> Rotation {
        Rotation::yaw(self.yaw)
    }
}
