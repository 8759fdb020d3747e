use glam::Vec3;
use surefoot_collide::{Body, Geometry, Layers, Queries, math};

use crate::look::check_pitch;
use crate::settings::settings;
use crate::{Buttons, Camera, Frame, Look, LookSettings, SettingsError};

/// In seconds, at the lowest tick rate.
const LONGEST_TICK: f32 = 0.1;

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
        layers: Layers = Layers::ALL - Layers::CHARACTERS;
    }
}

/// The third-person camera: an orbit on a spring arm, which never enters a solid. It runs at the frame rate.
#[derive(Clone, Debug)]
pub struct Orbit {
    settings: OrbitSettings,
    is_swapped: bool,
    /// Where the pivot belonged in the last frame, if there was one, and how far from there it was.
    anchor: Option<Vec3>,
    lag: Vec3,
    shoulder: f32,
    length: f32,
}

impl Orbit {
    /// A camera that its first frame puts in place.
    pub fn new(settings: OrbitSettings) -> Result<Self, SettingsError> {
        settings.check_ranges()?;
        check_pitch(settings.min_pitch, settings.max_pitch)?;
        let (shoulder, length) = (settings.shoulder, settings.arm_length);
        Ok(Self { settings, is_swapped: false, anchor: None, lag: Vec3::ZERO, shoulder, length })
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
        let ease = if self.anchor.is_some() { frame.approach(self.settings.arm_rate) } else { 1.0 };
        let (pivot, settings) = (self.follow(frame), &self.settings);
        let look = Look::new(frame.look.yaw(), frame.look.pitch().clamp(settings.min_pitch, settings.max_pitch));
        let rotation = frame.character.rotation() * look.rotation();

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

    /// Moves the pivot after the character, and returns where it is.
    fn follow(&mut self, frame: &Frame) -> Vec3 {
        let OrbitSettings { pivot_height, follow_rate, arm_length, .. } = self.settings;
        let anchor = frame.above_feet(math::min(pivot_height, frame.body.height() - frame.body.radius() / 2.0));
        let leash = arm_length + frame.body.height();
        // After a teleport it does not fly across the level. A tick's worth of speed may show in a shorter frame.
        let reach = leash + frame.character.velocity.length() * (frame.elapsed() + LONGEST_TICK);
        let moved = self.anchor.replace(anchor).map(|last| anchor - last).filter(|moved| moved.length() < reach);
        self.lag = moved.map_or(Vec3::ZERO, |moved| {
            (self.lag * (1.0 - frame.approach(follow_rate)) - moved * frame.trailing(follow_rate))
                .clamp_length_max(leash)
        });
        anchor + self.lag
    }

    fn free_share(&self, world: &dyn Geometry, from: Vec3, motion: Vec3, margins: f32) -> f32 {
        let ball = Body::sphere(self.settings.margin * margins).expect("the margin was checked");
        let hit = world.sweep(&ball, from - Vec3::Y * ball.radius(), motion, self.settings.layers);
        hit.map_or(1.0, |hit| hit.fraction)
    }
}
