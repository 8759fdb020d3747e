use crate::{Command, Events, Motor, Sampler, State, View, Walls};

/// Who decides how an entity moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Control {
    /// The player at this machine, whose pointer is resolved through the view. Keep both up to date.
    #[non_exhaustive]
    Local {
        /// What the devices are fed to.
        sampler: Box<Sampler>,
        /// What the player sees.
        view: View,
    },
    /// A bot, a replay, or a client as its server sees it. The command holds until it is replaced.
    Commanded(Command),
    /// Another machine, whose states are [received](Controller::receive). Nothing is simulated here.
    Remote,
}

/// Drives one entity at a fixed tick, and draws it between ticks. It is for a game that keeps its entities itself:
/// Surefoot's netcode does both jobs, and needs only the [`Motor`].
#[derive(Clone, Debug)]
pub struct Controller<const PIECES: usize = 1> {
    /// It can be changed between any two ticks.
    pub control: Control,
    /// As of the last tick.
    pub state: State<PIECES>,
    previous: State<PIECES>,
    command: Command,
}

impl Control {
    /// The player at this machine.
    pub fn local(sampler: Sampler, view: View) -> Self {
        Self::Local { sampler: Box::new(sampler), view }
    }
}

impl<const PIECES: usize> Controller<PIECES> {
    /// A controller of an entity in this state.
    pub fn new(state: State<PIECES>, control: Control) -> Self {
        Self { control, state, previous: state, command: Command::default() }
    }

    /// Runs one tick, unless the entity is remote.
    pub fn tick(&mut self, motor: &Motor, walls: &(impl Walls + ?Sized)) -> Option<Events<PIECES>> {
        self.command = match &mut self.control {
            Control::Local { sampler, view } => sampler.command(view, self.state.centre()),
            Control::Commanded(command) => command.sanitised(),
            Control::Remote => return None,
        };
        self.previous = self.state;
        Some(motor.step(&mut self.state, self.command, walls))
    }

    /// The command of the last tick, to send or to record.
    pub fn command(&self) -> Command {
        self.command
    }

    /// Takes a newer state from elsewhere. The picture glides to it.
    pub fn receive(&mut self, state: State<PIECES>) {
        self.previous = std::mem::replace(&mut self.state, state);
    }

    /// Takes a state that the picture jumps to.
    pub fn teleport(&mut self, state: State<PIECES>) {
        (self.previous, self.state) = (state, state);
    }

    /// The picture at this share, from 0 to 1, of the way from the state before to the last one.
    pub fn interpolated(&self, share: f32) -> State<PIECES> {
        self.previous.interpolated(&self.state, share)
    }
}
