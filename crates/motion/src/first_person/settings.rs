use surefoot_collide::{Layers, math};

use crate::SettingsError;
use crate::motor::{Chassis, capsule, chassis};
use crate::settings::{Layerable, Sources, settings};

settings! {
    /// Every number of first-person movement. A client and its server must use the same.
    pub struct FirstPersonSettings {
        /// The speed of a full stick, in m/s.
        run_speed: f32 = 7.0, 0.0..=400.0;
        /// Scales the speed while crouched.
        crouch_scale: f32 = 0.4, 0.0..=10.0;
        /// Scales the speed while walk is held.
        walk_scale: f32 = 0.45, 0.0..=10.0;
        /// Scales the speed while sprint is held.
        sprint_scale: f32 = 1.5, 0.0..=10.0;
        /// The share of the wished speed gained each second on the ground. Below `friction`, that speed is never reached.
        acceleration: f32 = 10.0, 0.0..=10000.0;
        /// The share of the speed lost each second on the ground.
        friction: f32 = 6.0, 0.0..=1000.0;
        /// Below this speed in m/s, friction works as if at this speed, so that a stop is crisp.
        stop_speed: f32 = 4.0, 0.0..=400.0;
        /// The share of the wished speed gained each second in the air. Low values make surfing sluggish.
        air_acceleration: f32 = 100.0, 0.0..=10000.0;
        /// The speed along the wished direction that air control can reach, in m/s. 0 turns air-strafing off.
        max_air_wish_speed: f32 = 1.0, 0.0..=400.0;
        /// The share of the level speed lost each second in the air.
        air_friction: f32 = 0.0, 0.0..=1000.0;
        /// The pull against up, in m/s².
        gravity: f32 = 20.0, 0.0..=1000.0;
        /// How high the feet rise in a jump, in metres.
        jump_height: f32 = 1.1, 0.0..=100.0;
        /// How long after walking off a ledge a jump still works, in seconds.
        coyote_time: f32 = 0.1, 0.0..=10.0;
        /// How long before landing a press of jump still counts, in seconds.
        jump_buffer: f32 = 0.1, 0.0..=10.0;
        /// Whether holding jump hops again on every landing.
        auto_hop: bool = false;
        /// A jump cuts the level speed to this many times `run_speed`. 0 leaves bunny-hopping unlimited.
        hop_speed_scale: f32 = 0.0, 0.0..=100.0;
        /// Nothing moves faster than this, in m/s.
        top_speed: f32 = 400.0, 0.1..=1000.0;
        /// The capsule's radius, in metres.
        radius: f32 = 0.35, 0.02..=20.0;
        /// The capsule's height when standing, in metres.
        height: f32 = 1.8, 0.04..=100.0;
        /// Its height when crouched, in metres. It is never more than `height`, nor less than the capsule's width.
        crouch_height: f32 = 0.9, 0.04..=100.0;
        /// How long crouching or standing up takes on the ground, in seconds. In the air it takes none.
        crouch_time: f32 = 0.12, 0.0..=10.0;
        /// The highest step that is walked up, from the floor to its top, in metres.
        step_height: f32 = 0.4, 0.0..=20.0;
        /// The steepest slope that is ground, in degrees. Anything steeper is surfed.
        slope_limit: f32 = 46.0, 0.0..=85.0;
        /// The gap kept from solids, in metres. Raise it for play more than 8 km from the origin.
        skin_width: f32 = 0.005, 0.002..=1.0;
        /// Above this many times the sprinting speed, the character flies off crests instead of following them.
        launch_scale: f32 = 1.25, 0.0..=1000.0;
        /// Whether the velocity of a platform or a conveyor is kept on leaving it.
        keep_platform_velocity: bool = true;
        /// A bit for each layer whose solids block the character, and whose triggers notice it.
        layers: Layers = Layers::ALL;
        /// Whether the other characters of a crowd block it.
        blocked_by_characters: bool = false;
    }
}

impl FirstPersonSettings {
    /// Fast and slippery, with weak air control and no crouch: Quake's numbers, at 32 units to the metre.
    pub fn quake() -> Self {
        Self {
            run_speed: 10.0,
            crouch_scale: 1.0,
            walk_scale: 0.625,
            sprint_scale: 1.0,
            friction: 4.0,
            stop_speed: 3.125,
            air_acceleration: 10.0,
            max_air_wish_speed: 0.9375,
            gravity: 25.0,
            jump_height: 1.424,
            coyote_time: 0.0,
            top_speed: 62.5,
            radius: 0.5,
            height: 1.75,
            crouch_height: 1.75,
            step_height: 0.5625,
            slope_limit: 45.57,
            ..Self::default()
        }
    }

    /// Slower to start and to stop, with capped hops: after the Source engine's shooters, at an inch to the unit.
    pub fn source() -> Self {
        Self {
            run_speed: 6.35,
            crouch_scale: 0.34,
            walk_scale: 0.52,
            sprint_scale: 1.0,
            acceleration: 5.0,
            friction: 4.0,
            stop_speed: 1.905,
            air_acceleration: 10.0,
            max_air_wish_speed: 0.762,
            gravity: 20.32,
            jump_height: 1.448,
            coyote_time: 0.0,
            jump_buffer: 0.0,
            hop_speed_scale: 1.104,
            top_speed: 88.9,
            radius: 0.406,
            height: 1.829,
            crouch_height: 1.372,
            crouch_time: 0.2,
            step_height: 0.457,
            slope_limit: 45.57,
            ..Self::default()
        }
    }

    pub(super) fn chassis(&self, tick_rate: u32) -> Result<Chassis, SettingsError> {
        self.check_ranges()?;
        let launch_speed = self.run_speed * math::max(self.sprint_scale, 1.0) * self.launch_scale;
        let mut chassis = chassis!(self, tick_rate, capsule(self.radius, self.height)?, launch_speed)?;
        chassis.rules.surfs = true;
        Ok(chassis.crouching(self.crouch_height, self.crouch_time))
    }
}

impl Sources for FirstPersonSettings {
    const PREFIX: &str = "fps";
    const PRESETS: &[(&str, fn() -> Self)] =
        &[("default", Self::default), ("quake", Self::quake), ("source", Self::source)];

    /// The variables of TMC's Dot controller, whose `max_speed` is the running speed.
    const OLD_PREFIX: Option<&str> = Some("DOT_FPS_");
    const OLD_NAMES: &[(&str, &str)] = &[
        ("max_speed", "run_speed"),
        ("max_velocity", "top_speed"),
        ("crouch_speed_scale", "crouch_scale"),
        ("walk_speed_scale", "walk_scale"),
        ("sprint_speed_scale", "sprint_scale"),
        ("accelerate", "acceleration"),
        ("air_accelerate", "air_acceleration"),
        ("jump_buffer_time", "jump_buffer"),
        ("bhop_speed_cap_scale", "hop_speed_scale"),
        ("stand_height", "height"),
        ("crouch_transition_time", "crouch_time"),
        ("max_slope_angle", "slope_limit"),
        ("collision_mask", "layers"),
    ];
}

impl Layerable for FirstPersonSettings {
    fn check(&self) -> Result<(), SettingsError> {
        self.chassis(60).map(drop)
    }
}
