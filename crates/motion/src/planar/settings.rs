use glam::Vec2;
use serde::{Deserialize, Serialize};
use surefoot_collide::{Body2d, Layers, ShapeError, math};

use super::mover::Rules;
use crate::SettingsError;
use crate::motor::blocking_layers;
use crate::settings::{Layerable, Sources, check_range, require, settings};

/// The shape of a 2D character. In JSON it reads `{"box": {"size": [12, 24]}}`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum BodyShape2d {
    /// It keeps its sides to the world's axes, whatever its up.
    Box {
        /// Its width and height.
        size: [f32; 2],
    },
    /// The same from all sides, which suits an up that turns.
    Circle {
        /// Half its width.
        radius: f32,
    },
    /// Along Y.
    Capsule {
        /// Half its width.
        radius: f32,
        /// With both its ends.
        height: f32,
    },
}

/// Whether a 2D character knows of ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MotionMode {
    /// Surfaces are ground, walls or ceilings, and it keeps to the ground. For a side view.
    Surface,
    /// Every surface is a wall. For a view from above.
    Free,
}

impl BodyShape2d {
    fn body(self) -> Result<Body2d, ShapeError> {
        match self {
            Self::Box { size } => Body2d::rectangle(size),
            Self::Circle { radius } => Body2d::circle(radius),
            Self::Capsule { radius, height } => Body2d::capsule(radius, height),
        }
    }
}

/// Declares settings that start with those of the collide-and-slide.
macro_rules! settings_2d {
    ($(#[$meta:meta])* pub struct $name:ident { $($own:tt)* }) => {
        settings! {
            $(#[$meta])*
            pub struct $name {
                /// The character's shape, around its position.
                shape: BodyShape2d = BodyShape2d::Box { size: [12.0, 24.0] };
                /// The direction that counts as up, of any length. A character can have its own.
                up: [f32; 2] = [0.0, -1.0];
                /// The steepest slope that is ground, in degrees.
                max_slope_angle: f32 = 45.0, 0.0..=85.0;
                /// The longest drop that it is kept on the ground over, in units, besides what slopes account for.
                ground_snap_distance: f32 = 1.0, 0.0..=10_000.0;
                /// The highest step that is walked up, in units from the floor to its top.
                step_height: f32 = 0.0, 0.0..=10_000.0;
                /// The gap kept from solids, in units. It should be several steps of an `f32` wide where the level lies.
                skin_width: f32 = 0.1, 0.0001..=100.0;
                /// The most surfaces that one tick's move slides along.
                max_slides: u8 = 4, 1.0..=32.0;
                /// The most pushes out of overlaps in one tick.
                max_recoveries: u8 = 3, 0.0..=32.0;
                /// The layers whose solids block it, a bit for each.
                layers: Layers = Layers::ALL;
                /// Whether other characters block it, where the world has them in a crowd.
                blocked_by_characters: bool = false;
                $($own)*
            }
        }

        impl $name {
            pub(super) fn rules(&self, mode: MotionMode, tick_rate: u32) -> Result<Rules, SettingsError> {
                self.check_ranges()?;
                check_range("tick_rate", tick_rate as f32, 10.0..=1000.0)?;
                let up = Vec2::from(self.up).as_dvec2().try_normalize();
                require(up.is_some(), "up", Vec2::from(self.up).length(), format_args!("a direction: finite, and not zero long"))?;
                Ok(Rules {
                    body: self.shape.body()?,
                    up: up.unwrap_or_default(),
                    is_free: mode == MotionMode::Free,
                    // A slope of exactly the limit must count, however its points were rounded.
                    least_ground: math::sin_cos(self.max_slope_angle + SLOPE_SLACK).1.into(),
                    snap: self.ground_snap_distance.into(),
                    step: self.step_height.into(),
                    skin: self.skin_width.into(),
                    slides: self.max_slides,
                    recoveries: self.max_recoveries,
                    layers: blocking_layers(self.layers, self.blocked_by_characters),
                    tick_rate,
                })
            }
        }

        impl Layerable for $name {
            fn check(&self) -> Result<(), SettingsError> {
                self.rules(MotionMode::Surface, 60).map(drop)
            }
        }
    };
}

/// In degrees.
const SLOPE_SLACK: f32 = 0.1;

settings_2d! {
    /// Every number of the 2D kinematic controller, in the game's own units.
    pub struct Kinematic2dSettings {
        /// Whether there is ground at all.
        motion_mode: MotionMode = MotionMode::Surface;
    }
}

settings_2d! {
    /// Every number of the platformer, in the game's own units and seconds. The defaults suit tiles of 16.
    pub struct PlatformerSettings {
        /// The speed of a full stick, across up, in units a second.
        run_speed: f32 = 150.0, 0.0..=100_000.0;
        /// How fast it gains speed, in units a second squared. With 0 it has it at once.
        acceleration: f32 = 0.0, 0.0..=10_000_000.0;
        /// How fast it loses speed or turns round, in units a second squared. With 0 it does at once.
        braking: f32 = 0.0, 0.0..=10_000_000.0;
        /// The share of both that it has in the air.
        air_control: f32 = 1.0, 0.0..=1.0;
        /// The pull against up, in units a second squared. It is a size, and never negative.
        gravity: f32 = 1200.0, 0.0..=1_000_000.0;
        /// It falls no faster than this, in units a second.
        max_fall_speed: f32 = 1200.0, 0.0..=100_000.0;
        /// How high a jump goes while its button is held, in units.
        jump_height: f32 = 64.0, 0.0..=100_000.0;
        /// The share of its upward speed that is left when the button is let go. With 1 all jumps are alike.
        jump_cut: f32 = 1.0, 0.0..=1.0;
        /// For how many seconds after leaving the ground or a wall it can still jump.
        coyote_time: f32 = 0.1, 0.0..=2.0;
        /// For how many seconds before landing a press still counts.
        jump_buffer: f32 = 0.1, 0.0..=2.0;
        /// It falls at most this many units a second while it pushes against a wall. With 0 walls do not slow it.
        wall_slide_speed: f32 = 0.0, 0.0..=100_000.0;
        /// The speed away from the wall of a jump off one, in units a second. With 0 there is no such jump.
        wall_jump_speed: f32 = 0.0, 0.0..=100_000.0;
        /// For how many seconds the stick is ignored after that, so that it gets away.
        wall_jump_time: f32 = 0.15, 0.0..=2.0;
        /// Whether the velocity of a platform is kept on leaving it.
        keep_platform_velocity: bool = true;
    }
}

impl PlatformerSettings {
    /// The same feel in a world that is `factor` times as large, such as 2 for tiles of 32.
    #[must_use]
    pub fn scaled(&self, factor: f32) -> Self {
        let mut scaled = self.clone();
        let of_shape = match &mut scaled.shape {
            BodyShape2d::Box { size: [width, height] } => vec![width, height],
            BodyShape2d::Capsule { radius, height } => vec![radius, height],
            BodyShape2d::Circle { radius } => vec![radius],
        };
        let others = [
            &mut scaled.ground_snap_distance,
            &mut scaled.step_height,
            &mut scaled.skin_width,
            &mut scaled.run_speed,
            &mut scaled.acceleration,
            &mut scaled.braking,
            &mut scaled.gravity,
            &mut scaled.max_fall_speed,
            &mut scaled.jump_height,
            &mut scaled.wall_slide_speed,
            &mut scaled.wall_jump_speed,
        ];
        of_shape.into_iter().chain(others).for_each(|length| *length *= factor);
        scaled
    }

    /// With acceleration, jumps that can be cut short, wall slides, wall jumps and low steps.
    pub fn agile() -> Self {
        Self {
            acceleration: 1500.0,
            braking: 2200.0,
            air_control: 0.7,
            jump_cut: 0.45,
            wall_slide_speed: 70.0,
            wall_jump_speed: 170.0,
            step_height: 4.0,
            ground_snap_distance: 4.0,
            ..Self::default()
        }
    }
}

impl Sources for Kinematic2dSettings {
    const PREFIX: &str = "kinematic2d";
}

impl Sources for PlatformerSettings {
    const PREFIX: &str = "platformer";
    const PRESETS: &[(&str, fn() -> Self)] = &[("default", Self::default), ("agile", Self::agile)];
}
