use surefoot_collide::{Body2d, Geometry2d};

use super::mover::{Mover, Rules};
use crate::{Character2d, Controller2d, Drive2d, Events2d, Fingerprint, Kinematic2dSettings, SettingsError};

/// Moves a 2D character by its velocity, as far as the world allows. It adds no gravity, and never changes the velocity.
///
/// ```
/// use surefoot_collide::{Shape2d, Solid2d, World2d};
/// use surefoot_motion::{Character2d, Kinematic2d, Kinematic2dSettings};
///
/// let world = World2d::new([Solid2d::new(Shape2d::rectangle([400.0, 20.0])?).at([0.0, 60.0])])?;
/// let kinematic = Kinematic2d::new(Kinematic2dSettings::default(), 60)?;
///
/// let mut enemy = Character2d::at([0.0, 0.0]);
/// enemy.velocity = [30.0, 100.0].into();
/// for _ in 0..60 {
///     kinematic.advance(&mut enemy, &world);
/// }
/// assert!(enemy.is_grounded() && enemy.position.abs_diff_eq([30.0, 37.9].into(), 0.02));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Kinematic2d {
    settings: Kinematic2dSettings,
    rules: Rules,
}

impl Kinematic2d {
    /// A controller for `tick_rate` ticks a second, from 10 to 1,000.
    pub fn new(settings: Kinematic2dSettings, tick_rate: u32) -> Result<Self, SettingsError> {
        Ok(Self { rules: settings.rules(settings.motion_mode, tick_rate)?, settings })
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Kinematic2dSettings {
        &self.settings
    }

    /// Runs one tick. It takes no command, so this is all that [`step`](Controller2d::step) does.
    pub fn advance(&self, character: &mut Character2d, world: &dyn Geometry2d) -> Events2d {
        if character.disabled {
            return character.sit_out();
        }
        let mut events = Events2d::default();
        Mover::run(&self.rules, character, character.velocity.as_dvec2(), world, &mut events);
        events
    }
}

impl Controller2d for Kinematic2d {
    fn tick_rate(&self) -> u32 {
        self.rules.tick_rate
    }

    fn drive(&self, character: &mut Character2d, tick: &Drive2d) -> Events2d {
        self.advance(character, tick.world)
    }

    fn body(&self, _: &Character2d) -> Option<Body2d> {
        Some(self.rules.body)
    }

    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.settings).with("tick_rate", &self.rules.tick_rate)
    }
}
