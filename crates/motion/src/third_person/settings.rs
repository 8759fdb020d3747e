use surefoot_collide::{Layers, math};

use crate::SettingsError;
use crate::motor::{Chassis, capsule, chassis};
use crate::settings::{Layerable, Sources, settings};

settings! {
    /// Every number of third-person movement. A client and its server must use the same.
    pub struct ThirdPersonSettings {
        /// The speed of a full stick, in m/s.
        walk_speed: f32 = 4.0, 0.0..=400.0;
        /// The speed while sprint is held, unless it aims, in m/s.
        sprint_speed: f32 = 7.0, 0.0..=400.0;
        /// The speed while crouched, in m/s.
        crouch_speed: f32 = 2.0, 0.0..=400.0;
        /// How fast it speeds up and changes direction, in m/s².
        acceleration: f32 = 45.0, 0.0..=100000.0;
        /// How fast it slows down, in m/s².
        braking: f32 = 60.0, 0.0..=100000.0;
        /// The share of both that it has in the air.
        air_control: f32 = 1.0 / 3.0, 0.0..=1.0;
        /// How fast the body turns, in degrees a second.
        turn_speed: f32 = 687.5, 0.0..=100000.0;
        /// Whether the body always faces the camera's way. Otherwise it faces where it goes, unless aim is held.
        strafe_lock: bool = false;
        /// How high the feet rise in a jump, in metres.
        jump_height: f32 = 1.1, 0.0..=100.0;
        /// How many more jumps it has in the air.
        air_jumps: u8 = 0;
        /// How long after walking off a ledge a jump still works, in seconds.
        coyote_time: f32 = 0.12, 0.0..=10.0;
        /// How long before landing a press of jump still counts, in seconds.
        jump_buffer: f32 = 0.15, 0.0..=10.0;
        /// The pull against up, in m/s².
        gravity: f32 = 20.0, 0.0..=1000.0;
        /// Nothing moves faster than this, in m/s.
        top_speed: f32 = 400.0, 0.1..=1000.0;
        /// The capsule's radius, in metres.
        radius: f32 = 0.35, 0.02..=20.0;
        /// The capsule's height when standing, in metres.
        height: f32 = 1.8, 0.04..=100.0;
        /// Its height when crouched, in metres. It is never more than `height`, nor less than the capsule's width.
        crouch_height: f32 = 0.9, 0.04..=100.0;
        /// How long crouching or standing up takes on the ground, in seconds.
        crouch_time: f32 = 0.12, 0.0..=10.0;
        /// The highest step that is walked up, from the floor to its top, in metres.
        step_height: f32 = 0.4, 0.0..=20.0;
        /// The steepest slope that is ground, in degrees. Anything steeper is slid down.
        slope_limit: f32 = 46.0, 0.0..=85.0;
        /// The gap kept from solids, in metres. Raise it for play more than 8 km from the origin.
        skin_width: f32 = 0.005, 0.002..=1.0;
        /// Above this many times its greatest speed on foot, the character flies off crests instead of following them.
        launch_scale: f32 = 1.25, 0.0..=1000.0;
        /// Whether the velocity of a platform or a conveyor is kept on leaving it.
        keep_platform_velocity: bool = true;
        /// A bit for each layer whose solids block the character, and whose triggers notice it.
        layers: Layers = Layers::ALL;
        /// Whether the other characters of a crowd block it.
        blocked_by_characters: bool = false;
    }
}

impl ThirdPersonSettings {
    pub(super) fn chassis(&self, tick_rate: u32) -> Result<Chassis, SettingsError> {
        self.check_ranges()?;
        let launch_speed = math::max(self.walk_speed, self.sprint_speed) * self.launch_scale;
        let chassis = chassis!(self, tick_rate, capsule(self.radius, self.height)?, launch_speed)?;
        Ok(chassis.crouching(self.crouch_height, self.crouch_time))
    }
}

impl Sources for ThirdPersonSettings {
    const PREFIX: &str = "tps";
}

impl Layerable for ThirdPersonSettings {
    fn check(&self) -> Result<(), SettingsError> {
        self.chassis(60).map(drop)
    }
}
