use std::fmt;
use std::sync::Arc;

use surefoot_collide::{Body2d, Geometry2d};

use crate::{Character2d, Command2d, Events2d, Fingerprint, Intent2d};

/// A way to move a [`Character2d`]. It holds only settings, so one serves any number of characters, on any thread.
///
/// One of your own needs two methods, and keeps all that it remembers in the character. To collide, it sets the velocity
/// and lets a [`Kinematic2d`](crate::Kinematic2d) move:
///
/// ```
/// use surefoot_motion::{Character2d, Controller2d, Drive2d, Events2d, Kinematic2d};
///
/// struct TopDown(Kinematic2d);
///
/// impl Controller2d for TopDown {
///     fn tick_rate(&self) -> u32 {
///         self.0.tick_rate()
///     }
///
///     fn drive(&self, character: &mut Character2d, tick: &Drive2d) -> Events2d {
///         character.velocity = tick.intent.movement.clamp_length_max(1.0) * 200.0;
///         self.0.advance(character, tick.world)
///     }
/// }
/// ```
pub trait Controller2d: Send + Sync {
    /// The ticks in a second that it was made for.
    fn tick_rate(&self) -> u32;

    /// Moves the character through one tick. Games call [`step`](Self::step), which calls this.
    fn drive(&self, character: &mut Character2d, tick: &Drive2d) -> Events2d;

    /// Prepares a character that a [`Switch2d`](crate::Switch2d) gives to this controller. Its position and velocity are
    /// handed over afterwards, so nothing done here can lose them.
    fn activate(&self, _character: &mut Character2d) {}

    /// The character's shape at the moment, if it has one.
    fn body(&self, _character: &Character2d) -> Option<Body2d> {
        None
    }

    /// All the settings that a client and its server must share.
    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::default()
    }

    /// Runs one tick: finds the command's button edges, obeys a freeze, and drives unless the character is disabled.
    #[inline]
    fn step(&self, character: &mut Character2d, command: Command2d, world: &dyn Geometry2d) -> Events2d {
        let intent = character.read(command);
        if character.disabled {
            return character.sit_out();
        }
        self.drive(character, &Drive2d { intent, world, dt: 1.0 / self.tick_rate() as f32 })
    }
}

/// What a [`Controller2d`] is given for one tick.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Drive2d<'a> {
    /// What the player asks for. For a frozen character that is nothing.
    pub intent: Intent2d,
    /// The world at the end of this tick.
    pub world: &'a dyn Geometry2d,
    /// The length of the tick, in seconds.
    pub dt: f32,
}

/// So that `Arc<dyn Controller2d>` and its like serve where the controller is chosen at run time.
macro_rules! forward {
    ($pointer:ident) => {
        impl<C: Controller2d + ?Sized> Controller2d for $pointer<C> {
            fn tick_rate(&self) -> u32 {
                C::tick_rate(self)
            }

            fn drive(&self, character: &mut Character2d, tick: &Drive2d) -> Events2d {
                C::drive(self, character, tick)
            }

            fn activate(&self, character: &mut Character2d) {
                C::activate(self, character);
            }

            fn body(&self, character: &Character2d) -> Option<Body2d> {
                C::body(self, character)
            }

            fn fingerprint(&self) -> Fingerprint {
                C::fingerprint(self)
            }

            fn step(&self, character: &mut Character2d, command: Command2d, world: &dyn Geometry2d) -> Events2d {
                C::step(self, character, command, world)
            }
        }
    };
}

forward!(Arc);
forward!(Box);

impl fmt::Debug for Drive2d<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Drive2d").field("intent", &self.intent).finish_non_exhaustive()
    }
}
