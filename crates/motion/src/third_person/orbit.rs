use glam::Vec3;
use surefoot_collide::{Body, Geometry, Layers, Queries, math};

use crate::look::check_pitch;
use crate::settings::settings;
use crate::{Buttons, Camera, Frame, Look, LookSettings, SettingsError};

settings! {
    /// How the third-person camera moves. It is each player's own, and no part of the simulation.
    pub struct OrbitSettings {
        /// How far behind the shoulder the camera is, in metres.
        arm_length: f32 = 4.0, 0.0..=100.0;
        /// The same while the character aims.
        aim_length: f32 = 1.6, 0.0..=100.0;
        /// How near to a solid the camera comes, in metres. It must cover the corners of the near plane.
        margin: f32 = 0.2, 0.01..=5.0;
        /// How far to the right of the pivot the arm starts, in metres.
        shoulder: f32 = 0.55, -10.0..=10.0;
        /// From the feet to the pivot, in metres. A crouch lowers it to within the body.
        pivot_height: f32 = 1.5, 0.0..=100.0;
        /// How far down the camera may look, in degrees.
        min_pitch: f32 = -60.0, -89.0..=89.0;
        /// How far up the camera may look, in degrees.
        max_pitch: f32 = 70.0, -89.0..=89.0;
        /// How quickly the pivot follows the character, as a rate per second. Angles are never smoothed.
        follow_rate: f32 = 20.0, 0.1..=10000.0;
        /// How quickly the arm grows back, aims and changes shoulder, as a rate per second. A solid shortens it at once.
        arm_rate: f32 = 10.0, 0.1..=10000.0;
        /// In degrees.
        field_of_view: f32 = 70.0, 1.0..=170.0;
        /// A bit for each layer that stops the arm. Characters do not by default, and its owner never does.
        layers: u32 = u32::MAX >> 1;
    }
}

/// The third-person camera: an orbit on a spring arm, which never enters a solid. It runs at the frame rate.
#[derive(Clone, Debug)]
pub struct Orbit {
    settings: OrbitSettings,
    is_swapped: bool,
    /// `None` before the first frame.
    pivot: Option<Vec3>,
    shoulder: f32,
    length: f32,
}

impl Orbit {
    /// A camera that its first frame puts in place.
    pub fn new(settings: OrbitSettings) -> Result<Self, SettingsError> {
        settings.check_ranges()?;
        check_pitch(settings.min_pitch, settings.max_pitch)?;
        Ok(Self { is_swapped: false, pivot: None, shoulder: settings.shoulder, length: settings.arm_length, settings })
    }

    /// A sampler's settings with this camera's limits of pitch, so that the look does not run on past them.
    pub fn limit(&self, look: LookSettings) -> LookSettings {
        LookSettings { min_pitch: self.settings.min_pitch, max_pitch: self.settings.max_pitch, ..look }
    }

    /// Goes over to the other shoulder.
    pub fn swap_shoulder(&mut self) {
        self.is_swapped = !self.is_swapped;
    }

    /// The camera for this frame. With a crowd, pass the world as it is [around](surefoot_collide::Crowd::around) the
    /// owner.
    pub fn update(&mut self, frame: &Frame, world: &dyn Geometry) -> Camera {
        let settings = &self.settings;
        let look = Look::new(frame.look.yaw(), frame.look.pitch().clamp(settings.min_pitch, settings.max_pitch));
        let rotation = frame.character.rotation() * look.rotation();

        let wanted =
            frame.above_feet(math::min(settings.pivot_height, frame.body.height() - frame.body.radius() / 2.0));
        // After a teleport it does not fly across the level.
        let near = self.pivot.filter(|pivot| pivot.distance(wanted) < settings.arm_length + frame.body.height());
        let pivot = near.map_or(wanted, |pivot| pivot + (wanted - pivot) * frame.approach(settings.follow_rate));
        let ease = if self.pivot.replace(pivot).is_some() { frame.approach(settings.arm_rate) } else { 1.0 };
        let shoulder = if self.is_swapped { -settings.shoulder } else { settings.shoulder };
        let aims = frame.character.buttons.contains(Buttons::AIM);
        self.shoulder += (shoulder - self.shoulder) * ease;
        self.length += (if aims { settings.aim_length } else { settings.arm_length } - self.length) * ease;

        // From inside the body, which is known to be clear, each joint of the arm goes only as far as it can. Each ball
        // is thinner than the last, so that none starts out touching.
        let mut position = frame.character.position + frame.body.to_world(frame.body.centre());
        position += (pivot - position) * self.free_share(world, position, pivot - position, 1.1);
        let (right, back) = (rotation * Vec3::X, rotation * Vec3::Z);
        self.shoulder *= self.free_share(world, position, right * self.shoulder, 1.05);
        position += right * self.shoulder;
        self.length *= self.free_share(world, position, back * self.length, 1.0);
        Camera { position: position + back * self.length, rotation, field_of_view: self.settings.field_of_view }
    }

    fn free_share(&self, world: &dyn Geometry, from: Vec3, motion: Vec3, margins: f32) -> f32 {
        let ball = Body::sphere(self.settings.margin * margins).expect("the margin was checked");
        let hit = world.sweep(&ball, from - Vec3::Y * ball.radius(), motion, Layers::from_bits(self.settings.layers));
        hit.map_or(1.0, |hit| hit.fraction)
    }
}
