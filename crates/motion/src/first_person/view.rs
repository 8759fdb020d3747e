use std::f32::consts::E;

use surefoot_collide::math;

use crate::settings::settings;
use crate::{Camera, Events, Frame, SettingsError};

/// A change that closes in at this rate over its time is 95% done.
const SETTLED: f32 = 3.0;

settings! {
    /// How the first-person camera moves. It is each player's own, and no part of the simulation.
    pub struct ViewSettings {
        /// From the top of the body down to the eyes, in metres. The eyes follow a crouch.
        eye_depth: f32 = 0.15, 0.0..=10.0;
        /// At rest, in degrees.
        field_of_view: f32 = 90.0, 1.0..=170.0;
        /// How many degrees speed adds to it at most.
        speed_widening: f32 = 15.0, 0.0..=60.0;
        /// The level speed at which it is widest, in m/s. It starts to widen at half of that.
        widest_speed: f32 = 18.0, 0.1..=1000.0;
        /// How long a change of the field of view takes, in seconds.
        widening_time: f32 = 0.4, 0.001..=10.0;
        /// How long the eyes take to follow a step, in seconds.
        stair_time: f32 = 0.1, 0.001..=10.0;
        /// How far the eyes dip for each m/s of a landing, in metres.
        dip_per_speed: f32 = 0.012, 0.0..=1.0;
        /// The deepest dip, in metres.
        max_dip: f32 = 0.25, 0.0..=10.0;
        /// How long the eyes take to reach the bottom of a dip, in seconds.
        dip_time: f32 = 0.07, 0.001..=10.0;
    }
}

/// The first-person camera. It only makes the picture, runs at the frame rate, and feels the same at any.
#[derive(Clone, Debug)]
pub struct FirstPersonView {
    settings: ViewSettings,
    /// How far the eyes are above where the steps have put the body.
    stair_lag: f32,
    /// How far steps have raised the drawn character since the last frame.
    risen: f32,
    /// The last tick's step, and how much of it the drawn character has taken.
    step: f32,
    step_shown: f32,
    dip: f32,
    dip_speed: f32,
    widening: f32,
}

impl FirstPersonView {
    /// A camera at rest.
    pub fn new(settings: ViewSettings) -> Result<Self, SettingsError> {
        settings.check_ranges()?;
        Ok(Self {
            settings,
            stair_lag: 0.0,
            risen: 0.0,
            step: 0.0,
            step_shown: 0.0,
            dip: 0.0,
            dip_speed: 0.0,
            widening: 0.0,
        })
    }

    /// Takes note of steps and landings. Call it for each tick, but not for a replay of one.
    pub fn follow(&mut self, events: &Events) {
        self.show_step(1.0);
        (self.step, self.step_shown) = (if events.stepped.is_finite() { events.stepped } else { 0.0 }, 0.0);
        if let Some(speed) = events.landed {
            let depth = math::min(speed * self.settings.dip_per_speed, self.settings.max_dip);
            self.dip_speed = math::min(self.dip_speed, -depth * E / self.settings.dip_time);
        }
    }

    /// The camera for this frame.
    pub fn update(&mut self, frame: &Frame) -> Camera {
        let height = frame.body.height();
        self.show_step(frame.tick_fraction);
        let rate = SETTLED / self.settings.stair_time;
        let lag =
            self.stair_lag * (1.0 - frame.approach(rate)) - std::mem::take(&mut self.risen) * frame.trailing(rate);
        self.stair_lag = math::min(math::max(-height / 3.0, lag), height / 3.0);
        self.spring_back(frame.elapsed());
        self.widen(frame);

        let eyes = math::max(height - self.settings.eye_depth + self.stair_lag + self.dip, height / 8.0);
        Camera {
            position: frame.above_feet(eyes),
            rotation: frame.character.rotation() * frame.look.rotation(),
            field_of_view: math::min(self.settings.field_of_view + self.widening, 179.0),
        }
    }

    fn show_step(&mut self, fraction: f32) {
        let fraction = math::min(math::max(self.step_shown, fraction), 1.0);
        self.risen += self.step * (fraction - self.step_shown);
        self.step_shown = fraction;
    }

    /// A critically damped spring, solved exactly.
    fn spring_back(&mut self, seconds: f32) {
        let rate = 1.0 / self.settings.dip_time;
        let (slope, decay) = (self.dip_speed + rate * self.dip, math::exp(-rate * seconds));
        self.dip = math::max((self.dip + slope * seconds) * decay, -self.settings.max_dip);
        self.dip_speed = (self.dip_speed - rate * slope * seconds) * decay;
    }

    fn widen(&mut self, frame: &Frame) {
        let speed = frame.character.velocity.reject_from_normalized(frame.character.up()).length();
        let wanted = self.settings.speed_widening
            * math::min(1.0, math::max(0.0, 2.0 * speed / self.settings.widest_speed - 1.0));
        self.widening += (wanted - self.widening) * frame.approach(SETTLED / self.settings.widening_time);
    }
}
