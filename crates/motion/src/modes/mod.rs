//! Other ways to move. The shipped ones use nothing but the public API.

mod ladder;
mod noclip;
mod slide;
mod swim;

pub use self::ladder::Ladder;
pub use self::noclip::Noclip;
pub use self::slide::CrouchSlide;
pub use self::swim::Swim;
use crate::{Fingerprint, Motor, SettingsError};

/// A way to move that takes over from a controller for a time, such as a ladder, water or a grapple.
///
/// Add it to a [`Rulebook`](crate::Rulebook). It holds only settings: what it remembers goes in [`Motor::data`], which is
/// part of the character's state, so it replicates and replays. It must not read a clock or a random source, and takes
/// its trigonometry from `collide::math`.
pub trait Mode: Send + Sync {
    /// Takes one tick: changes the velocity, and calls [`Motor::advance`] once.
    fn step(&self, motor: &mut Motor) -> Flow;

    /// Asked on each tick while the character is in no mode, or in one of a lower priority. It should only look.
    /// Without it, only [`Character::set_mode`](crate::Character::set_mode) enters the mode.
    fn should_enter(&self, _motor: &mut Motor) -> bool {
        false
    }

    /// Runs before the first step.
    fn enter(&self, _motor: &mut Motor) {}

    /// Runs when it leaves or is interrupted, but not when a [`Switch`](crate::Switch) drops it.
    fn exit(&self, _motor: &mut Motor) {}

    /// A mode interrupts those of a lower priority. Noclip has 300, the ladder 200, swimming 100 and the slide 0.
    fn priority(&self) -> i32 {
        0
    }

    /// Whether solids push and carry the character while it is in this mode.
    fn collides(&self) -> bool {
        true
    }

    /// Refuses settings that cannot work, when the mode is added to a rulebook.
    fn validate(&self) -> Result<(), SettingsError> {
        Ok(())
    }

    /// The settings that a client and its server must share, usually [`Fingerprint::of`] itself.
    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::default()
    }
}

/// What a [`Mode`] wants after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// It takes the next tick too.
    Stay,
    /// It is over. If it has not moved the character in this tick, the controller does.
    Leave,
}

/// The part of a shipped mode that only hands on its settings.
macro_rules! checked_settings {
    () => {
        fn validate(&self) -> Result<(), $crate::SettingsError> {
            self.check_ranges()
        }

        fn fingerprint(&self) -> $crate::Fingerprint {
            $crate::Fingerprint::of(self)
        }
    };
}
use checked_settings;
