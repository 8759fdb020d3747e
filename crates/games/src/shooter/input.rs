use surefoot::motion::Command;
use surefoot::net::Seen;
use surefoot::wire::Wire;

use super::Weapon;

/// One tick of a player's wishes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub struct Input {
    /// How it moves and where it looks.
    pub command: Command,
    /// The weapon whose trigger it pulls in this tick.
    pub trigger: Option<Weapon>,
    /// The frame that it aimed the rifle by. In all other inputs it is the default, which costs next to nothing.
    pub seen: Seen,
}

impl Input {
    /// The server's guess at a lost input goes on moving, but never fires.
    pub(super) fn hold_fire(&mut self) {
        *self = self.command.into();
    }
}

impl From<Command> for Input {
    fn from(command: Command) -> Self {
        Self { command, ..Self::default() }
    }
}

impl AsRef<Command> for Input {
    fn as_ref(&self) -> &Command {
        &self.command
    }
}
