use crate::SettingsError;
use crate::settings::{require, settings};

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
        /// The pull downwards, in m/s².
        gravity: f32 = 20.0, 0.0..=1000.0;
        /// How high the feet rise in a jump, in metres.
        jump_height: f32 = 1.1, 0.0..=100.0;
        /// How long after walking off a ledge a jump still works, in seconds.
        coyote_time: f32 = 0.1, 0.0..=10.0;
        /// How long before landing a press of jump still counts, in seconds.
        jump_buffer: f32 = 0.1, 0.0..=10.0;
        /// Whether holding jump hops again on every landing.
        auto_hop: bool = false;
        /// A jump cuts the level speed to this, in m/s. 0 leaves bunny-hopping unlimited.
        max_hop_speed: f32 = 0.0, 0.0..=400.0;
        /// Nothing moves faster than this, in m/s.
        max_speed: f32 = 400.0, 0.1..=1000.0;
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
    }
}

impl FirstPersonSettings {
    /// Refuses values that are out of range, or that cannot work together.
    pub fn validate(&self) -> Result<(), SettingsError> {
        self.check_ranges()?;
        let Self { radius, height, step_height, skin_width, .. } = *self;
        require(height >= 2.0 * radius, "height", height, format_args!("at least twice the radius, {radius}"))?;
        require(step_height < height, "step_height", step_height, format_args!("less than the height, {height}"))?;
        require(
            skin_width <= radius / 4.0,
            "skin_width",
            skin_width,
            format_args!("at most a quarter of the radius, {radius}"),
        )
    }
}
