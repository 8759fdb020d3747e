use glam::Vec3;
use serde::{Deserialize, Serialize};
use surefoot_collide::{Body, Layers, Shape, Solid};

use crate::SettingsError;
use crate::motor::{Chassis, chassis};
use crate::settings::{Layerable, Sources, settings};

/// The kind of shape that [`KinematicSettings`] describe. A box or a hull keeps its sides to the character's axes: it
/// does not turn with the look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShapeKind {
    /// Of `radius` and `height`. It is the fastest.
    Capsule,
    /// Of `radius`.
    Sphere,
    /// Of `size`.
    Box,
    /// Around `points`.
    Hull,
}

settings! {
    /// Every number of the kinematic controller. A client and its server must use the same.
    pub struct KinematicSettings {
        /// Which of the next four settings make the shape.
        shape: ShapeKind = ShapeKind::Capsule;
        /// Of a capsule or a sphere, in metres.
        radius: f32 = 0.35, 0.02..=20.0;
        /// Of a capsule with both its ends, in metres.
        height: f32 = 1.8, 0.04..=100.0;
        /// Of a box, in metres.
        size: [f32; 3] = [0.7, 1.8, 0.7];
        /// What a hull is wrapped round, in metres from the offset.
        points: Vec<[f32; 3]> = Vec::new();
        /// From the position to the centre of the shape, in metres. Without it the shape stands on the position, and a
        /// hull's points are relative to that.
        offset: Option<[f32; 3]> = None;
        /// The steepest slope that is ground, in degrees. Anything steeper is slid down.
        slope_limit: f32 = 45.0, 0.0..=85.0;
        /// The highest step that is walked up, from the floor to its top, in metres.
        step_height: f32 = 0.35, 0.0..=20.0;
        /// The gap kept from solids, in metres. Much more, and the character is seen to float.
        skin_width: f32 = 0.02, 0.002..=1.0;
        /// The pull against up, in m/s². It is a size, and never negative.
        gravity: f32 = 18.0, 0.0..=1000.0;
        /// Nothing moves faster than this, in m/s.
        top_speed: f32 = 400.0, 0.1..=1000.0;
        /// Above this speed in m/s, the character flies off crests instead of following them.
        launch_speed: f32 = 400.0, 0.0..=1000.0;
        /// Whether the velocity of a platform or a conveyor is kept on leaving it.
        keep_platform_velocity: bool = true;
        /// A bit for each layer whose solids block the character, and whose triggers notice it.
        layers: Layers = Layers::ALL;
        /// Whether the other characters of a crowd block it.
        blocked_by_characters: bool = false;
    }
}

impl KinematicSettings {
    pub(super) fn body(&self) -> Result<Body, SettingsError> {
        self.check_ranges()?;
        let (shape, height) = match self.shape {
            ShapeKind::Capsule => (Shape::capsule(self.radius, self.height)?, self.height),
            ShapeKind::Sphere => (Shape::sphere(self.radius)?, 2.0 * self.radius),
            ShapeKind::Box => (Shape::cuboid(self.size)?, self.size[1]),
            ShapeKind::Hull => (Shape::hull(self.points.iter().copied())?, 0.0),
        };
        Ok(Body::from_solids(&[Solid::new(shape).at(self.offset.map_or(Vec3::Y * (height / 2.0), Vec3::from))])?)
    }

    pub(super) fn chassis(&self, standing: Body, tick_rate: u32) -> Result<Chassis, SettingsError> {
        self.check_ranges()?;
        chassis!(self, tick_rate, standing, self.launch_speed)
    }
}

impl Sources for KinematicSettings {
    const PREFIX: &str = "kinematic";
}

impl Layerable for KinematicSettings {
    fn check(&self) -> Result<(), SettingsError> {
        self.chassis(self.body()?, 60).map(drop)
    }
}
