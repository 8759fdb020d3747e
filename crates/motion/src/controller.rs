use std::fmt;
use std::sync::Arc;

use surefoot_collide::{Body, Geometry};

use crate::{Character, Command, Events, Fingerprint, Intent};

/// A way to move a [`Character`]. It holds only settings, so one serves any number of characters, on any thread.
///
/// One of your own needs two methods. All that it remembers must live in the character, such as in its
/// [`data`](Character::data), or replays will differ. To collide, it can drive a [`Kinematic`](crate::Kinematic).
///
/// ```
/// use surefoot_motion::{Character, Controller, Drive, Events};
///
/// struct Spectator;
///
/// impl Controller for Spectator {
///     fn tick_rate(&self) -> u32 {
///         60
///     }
///
///     fn drive(&self, character: &mut Character, tick: &Drive) -> Events {
///         character.velocity = tick.intent.free_direction() * 12.0;
///         character.teleport(character.position + character.velocity * tick.dt);
///         Events::default()
///     }
/// }
/// ```
pub trait Controller: Send + Sync {
    /// The ticks in a second that it was made for.
    fn tick_rate(&self) -> u32;

    /// Moves the character through one tick. Games call [`step`](Self::step), which calls this.
    fn drive(&self, character: &mut Character, tick: &Drive) -> Events;

    /// Prepares a character that a [`Switch`](crate::Switch) gives to this controller. Its position, velocity and look
    /// are handed over afterwards, so nothing done here can lose them.
    fn activate(&self, _character: &mut Character) {}

    /// The character's shape at the moment, if it has one.
    fn body(&self, _character: &Character) -> Option<Body> {
        None
    }

    /// All the settings that a client and its server must share.
    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::default()
    }

    /// Runs one tick: finds the command's button edges, obeys a freeze, and drives.
    #[inline]
    fn step(&self, character: &mut Character, command: Command, world: &dyn Geometry) -> Events {
        let intent = character.read(command);
        self.drive(character, &Drive { intent, world, dt: 1.0 / self.tick_rate() as f32 })
    }
}

/// What a [`Controller`] is given for one tick.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Drive<'a> {
    /// What the player asks for. For a frozen character it only looks.
    pub intent: Intent,
    /// The world at the end of this tick.
    pub world: &'a dyn Geometry,
    /// The length of the tick, in seconds.
    pub dt: f32,
}

/// So that `Arc<dyn Controller>` and its like serve where the controller is chosen at run time.
macro_rules! forward {
    ($pointer:ident) => {
        impl<C: Controller + ?Sized> Controller for $pointer<C> {
            fn tick_rate(&self) -> u32 {
                C::tick_rate(self)
            }

            fn drive(&self, character: &mut Character, tick: &Drive) -> Events {
                C::drive(self, character, tick)
            }

            fn activate(&self, character: &mut Character) {
                C::activate(self, character);
            }

            fn body(&self, character: &Character) -> Option<Body> {
                C::body(self, character)
            }

            fn fingerprint(&self) -> Fingerprint {
                C::fingerprint(self)
            }

            fn step(&self, character: &mut Character, command: Command, world: &dyn Geometry) -> Events {
                C::step(self, character, command, world)
            }
        }
    };
}

forward!(Arc);
forward!(Box);

impl fmt::Debug for Drive<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Drive").field("intent", &self.intent).field("dt", &self.dt).finish_non_exhaustive()
    }
}
