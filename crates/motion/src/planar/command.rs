use glam::Vec2;
use surefoot_wire::Wire;

use crate::command::{MOVE_STEPS, steps};
use crate::{Buttons, Command};

/// One tick of a 2D player's wishes, in 20 bits. It is quantised when it is made, and any bits are safe to simulate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Wire)]
pub struct Command2d {
    #[wire(bits = 6)]
    right: i8,
    #[wire(bits = 6)]
    down: i8,
    buttons: Buttons,
}

/// What a [`Command2d`] asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Intent2d {
    /// `[right, down]`, each from -1 to 1. Holding down does not slow a run, so a diagonal is longer than 1.
    pub movement: Vec2,
    /// The buttons that are down.
    pub held: Buttons,
    /// The buttons that went down on this tick.
    pub pressed: Buttons,
    /// The buttons that came up on this tick.
    pub released: Buttons,
}

impl Command2d {
    /// A command to move by `[right, down]`, each from -1 to 1, while holding these buttons. Values out of range are
    /// clamped, and those that are not numbers count as 0.
    #[inline]
    pub fn new(movement: impl Into<Vec2>, buttons: Buttons) -> Self {
        let [right, down] =
            movement.into().to_array().map(|push| steps(push, MOVE_STEPS.into(), MOVE_STEPS.into()) as i8);
        Self { right, down, buttons }
    }

    /// The buttons that are held.
    pub fn buttons(self) -> Buttons {
        self.buttons
    }

    /// What the command asks for, given the buttons that were held a tick before.
    #[inline]
    pub fn intent(self, previous: Buttons) -> Intent2d {
        let push = |steps: i8| f32::from(steps.clamp(-MOVE_STEPS, MOVE_STEPS)) / f32::from(MOVE_STEPS);
        let (movement, held) = (Vec2::new(push(self.right), push(self.down)), self.buttons);
        Intent2d { movement, held, pressed: held - previous, released: previous - held }
    }
}

/// So that a [`Sampler`](crate::Sampler) serves a 2D game too. Forward becomes up, and the look is dropped.
impl From<Command> for Command2d {
    fn from(command: Command) -> Self {
        let Command { right, forward, buttons, .. } = command.sanitised();
        Self { right, down: -forward, buttons }
    }
}

impl AsRef<Self> for Command2d {
    fn as_ref(&self) -> &Self {
        self
    }
}
