//! A character as input and netcode see it.

use godot::prelude::*;
use surefoot::collide::SolidId;
use surefoot::glam::Vec3;
use surefoot::motion::{Buttons, Look};

use crate::input::SurefootInput;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Role {
    /// Its world steps it, with its own input or commands.
    #[default]
    Local,
    /// Its world steps it, with the commands that the netcode gives it.
    Commanded,
    /// A server steps it, with a client's inputs.
    Served,
    /// It shows what a client knows.
    Replica,
}

/// A character of any kind, for input and netcode. States and commands are words here.
pub(crate) trait Pawn {
    fn add_input(&self, input: Gd<SurefootInput>);
    fn remove_input(&self, input: &Gd<SurefootInput>);
    fn is_mine(&self) -> bool;
    fn set_role(&self, role: Role, is_mine: bool);
    /// Has it move by another character's controllers, or by its own again.
    fn set_model(&self, model: Option<InstanceId>);
    /// What the players that a match steps know it as.
    fn set_solid(&self, solid: Option<SolidId>);
    fn set_in_step(&self, is_in_step: bool);
    /// Takes in what a script did to the node.
    fn take_edits(&self);
    /// Whether it has been teleported since this was last asked.
    fn take_jump(&self) -> bool;
    fn store(&self, words: &mut [u32]);
    /// Leaves the node where it is.
    fn load(&self, words: &[u32]);
    /// Puts the node where the state is, this far from the last tick but one to the last.
    fn show(&self, fraction: f32);
    /// On a client: takes the speed of the picture that it has been given, and tells scripts what changed.
    fn finish_picture(&self, velocity: Vec3);
    /// The buttons of its last tick.
    fn held(&self) -> Buttons;
    /// Starts a tick that the netcode steps.
    fn remember(&self);
    /// Turns the player's view to where the character looks.
    fn share_look(&self);
    /// The look that has been shared since this was last asked.
    fn take_turn(&self) -> Option<Look>;
    fn turn_view(&self, look: Look);
    fn sample(&self, words: &mut [u32]);
    fn command(&self, words: &[u32]);
}
