//! A character that goes exactly as fast as it is told.

mod settings;

use glam::Vec3;
use surefoot_collide::{Body, Geometry, math};

pub use self::settings::{KinematicSettings, ShapeKind};
use crate::motor::Chassis;
use crate::mover::level;
use crate::{Character, Controller, Drive, Events, Fingerprint, Intent, Motor, Rulebook, SettingsError};

/// A controller that the game drives by velocity: for any shape of character, and with no feel of its own.
///
/// It ignores commands. Say what you want with [`set_velocity`](Self::set_velocity) and [`jump`](Self::jump), and then
/// [`advance`](Self::advance).
///
/// ```
/// use surefoot_collide::FlatWorld;
/// use surefoot_motion::{Character, Kinematic, KinematicSettings};
///
/// let kinematic = Kinematic::new(KinematicSettings::default(), 60)?;
/// let mut robot = Character::at([0.0, 0.0, 0.0]);
/// kinematic.set_velocity(&mut robot, [4.0, 0.0, 0.0]);
/// for _ in 0..60 {
///     kinematic.advance(&mut robot, &FlatWorld::default());
/// }
/// assert!(robot.is_grounded() && (robot.position.x - 4.0).abs() < 1e-3);
/// # Ok::<(), surefoot_motion::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Kinematic {
    settings: KinematicSettings,
    chassis: Chassis,
}

impl Kinematic {
    /// A controller that runs `tick_rate` ticks a second, from 10 to 1,000, with the shape that its settings describe.
    pub fn new(settings: KinematicSettings, tick_rate: u32) -> Result<Self, SettingsError> {
        Self::from_body(settings.body()?, settings, tick_rate)
    }

    /// A controller for this body, such as one [from an entity's colliders](Body::from_solids). The settings for the
    /// shape are not used.
    pub fn from_body(body: Body, settings: KinematicSettings, tick_rate: u32) -> Result<Self, SettingsError> {
        Ok(Self { chassis: settings.chassis(body, tick_rate)?, settings })
    }

    /// Gives it surfaces, modifiers and modes. Their scales of friction and acceleration mean nothing to it.
    #[must_use]
    pub fn with_rulebook(mut self, rulebook: Rulebook) -> Self {
        self.chassis.set_rulebook(rulebook);
        self
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &KinematicSettings {
        &self.settings
    }

    /// Sets the velocity that the character wants until told otherwise, in m/s. The part along its up is left to gravity
    /// and jumps. Returns `false`, and changes nothing, if it is not finite.
    pub fn set_velocity(&self, character: &mut Character, velocity: impl Into<Vec3>) -> bool {
        let velocity = velocity.into();
        let is_sound = velocity.length_squared().is_finite();
        if is_sound {
            character.asked.velocity = velocity;
        }
        is_sound
    }

    /// Asks for a jump at this upward speed, in m/s. The next tick takes the largest that was asked for, and drops it if
    /// the character is in the air. Returns `false`, and changes nothing, unless the speed is finite and above 0.
    pub fn jump(&self, character: &mut Character, speed: f32) -> bool {
        let is_sound = speed > 0.0 && speed.is_finite();
        if is_sound {
            character.asked.jump = math::max(speed, character.asked.jump);
        }
        is_sound
    }

    /// Runs one tick. It is [`step`](Controller::step) without a command, and leaves the look as it is.
    pub fn advance(&self, character: &mut Character, world: &dyn Geometry) -> Events {
        let intent = Intent { look: character.look, ..Intent::default() };
        self.drive(character, &Drive { intent, world, dt: self.chassis.dt })
    }

    fn obey(motor: &mut Motor, velocity: Vec3, jump: f32) {
        let jump = jump * motor.scales.jump.sqrt();
        if jump > 0.0 && motor.ground().is_some() {
            motor.jump(jump);
        }
        motor.steer_level(level(motor.own_direction(velocity)) * motor.scales.speed + motor.drift());
    }
}

impl Controller for Kinematic {
    fn tick_rate(&self) -> u32 {
        self.chassis.tick_rate
    }

    fn drive(&self, character: &mut Character, tick: &Drive) -> Events {
        let jump = std::mem::take(&mut character.asked.jump);
        let (velocity, jump) = if character.frozen { (Vec3::ZERO, 0.0) } else { (character.asked.velocity, jump) };
        self.chassis.run(character, tick, |motor| {
            if !motor.run_mode() {
                Self::obey(motor, velocity, jump);
                motor.advance(motor.gravity());
            }
        })
    }

    fn body(&self, character: &Character) -> Option<Body> {
        Some(self.chassis.body(character))
    }

    fn fingerprint(&self) -> Fingerprint {
        self.chassis.fingerprint(&self.settings).with("body", &self.chassis.standing.fingerprint())
    }
}
