use glam::Vec2;
use surefoot_collide::math;

use crate::SettingsError;
use crate::settings::{require, settings};

settings! {
    /// How a gamepad's sticks are read. It is each player's own, and no part of the simulation.
    pub struct StickSettings {
        /// A stick that is nearer to its centre than this share of its throw is at rest. Raise it if a worn pad drifts.
        dead_zone: f32 = 0.15, 0.0..=0.9;
        /// From this share of its throw, a stick counts as fully pushed.
        full_zone: f32 = 0.95, 0.1..=1.0;
        /// How fast a full look stick turns the view sideways, in degrees a second.
        yaw_speed: f32 = 220.0, 0.0..=10000.0;
        /// The same up and down.
        pitch_speed: f32 = 140.0, 0.0..=10000.0;
        /// The power that the look stick's push is raised to. Above 1, small pushes aim finely.
        look_curve: f32 = 2.0, 0.1..=10.0;
        /// Whether pushing the look stick away looks down.
        invert_y: bool = false;
    }
}

impl StickSettings {
    pub(super) fn validate(&self) -> Result<(), SettingsError> {
        self.check_ranges()?;
        let Self { dead_zone, full_zone, .. } = *self;
        require(dead_zone < full_zone, "full_zone", full_zone, format_args!("above dead_zone, {dead_zone}"))
    }

    pub(super) fn shape(&self, stick: Vec2) -> Vec2 {
        outside_dead_zone(stick, self.dead_zone, self.full_zone)
    }

    /// Degrees a second to the left and up.
    pub(super) fn turn(&self, stick: Vec2) -> Vec2 {
        let (direction, push) = self.shape(stick).normalize_and_length();
        let speeds = Vec2::new(-self.yaw_speed, if self.invert_y { -self.pitch_speed } else { self.pitch_speed });
        direction * math::pow(push, self.look_curve) * speeds
    }
}

/// The zone is round, so that it bends no direction, and the push starts from nothing at its rim.
pub(super) fn outside_dead_zone(stick: Vec2, dead: f32, full: f32) -> Vec2 {
    let (direction, length) = stick.normalize_and_length();
    direction * ((length - dead) / (full - dead)).clamp(0.0, 1.0)
}
