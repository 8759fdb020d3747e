use std::time::Duration;

use surefoot_collide::Layers;

use crate::SetupError;

/// What a [`LineOfSight`](crate::LineOfSight) allows for. Lengths are in metres, and all numbers from 0 to 1,000.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SightSettings {
    /// The speed at which anyone may set off in any level direction, in m/s. A player who is faster counts with its own.
    /// Default: 10.5, a first-person sprint.
    pub top_speed: f32,
    /// From an entity's position to its top, which is also where a viewer looks from. Default: 1.8.
    pub height: f32,
    /// From an entity's middle to its side, with whatever it holds. Default: 0.5.
    pub radius: f32,
    /// How far anyone may rise. Default: 1.2.
    pub jump_height: f32,
    /// How far a third-person camera gets from the head. Default: 0.
    pub camera_distance: f32,
    /// Whatever is this near is sent through any wall, for its footsteps. Default: 6.
    pub hearing: f32,
    /// The most time to allow for, so that a client cannot see further by making its round trip long. Zero leaves no
    /// margin for latency. Default: 1 s.
    pub max_horizon: Duration,
    /// The layers that hide. Keep glass, fences and doors off them. Default: [`Layers::DEFAULT`].
    pub layers: Layers,
}

impl Default for SightSettings {
    fn default() -> Self {
        Self {
            top_speed: 10.5,
            height: 1.8,
            radius: 0.5,
            jump_height: 1.2,
            camera_distance: 0.0,
            hearing: 6.0,
            max_horizon: Duration::from_secs(1),
            layers: Layers::DEFAULT,
        }
    }
}

impl SightSettings {
    /// The defaults, with what `change` sets.
    pub fn with(change: impl FnOnce(&mut Self)) -> Self {
        let mut settings = Self::default();
        change(&mut settings);
        settings
    }

    pub(super) fn validate(&self) -> Result<(), SetupError> {
        const MAX: f32 = 1000.0;
        let numbers = [
            ("top_speed", self.top_speed),
            ("height", self.height),
            ("radius", self.radius),
            ("jump_height", self.jump_height),
            ("camera_distance", self.camera_distance),
            ("hearing", self.hearing),
            ("max_horizon", self.max_horizon.as_secs_f32()),
        ];
        let astray = numbers.into_iter().find(|(_, value)| !(0.0..=MAX).contains(value));
        astray.map_or(Ok(()), |(field, value)| Err(SetupError::Sight { field, value, max: MAX }))
    }
}
