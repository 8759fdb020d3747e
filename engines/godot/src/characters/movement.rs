//! What each kind of character supplies to its puppet.

use std::rc::Rc;

use godot::prelude::*;
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{Buttons, Fingerprint, Look};
use surefoot::wire::Wire;

use super::Puppet;
use super::encoding::Encoding;
use crate::controllers::{Build, Driver};
use crate::input::SurefootInput;
use crate::placement::Placement;
use crate::report::Outcome;
use crate::world::{Dimension, Realm};

pub(super) type NodeOf<M> = Gd<<<M as Movement>::Dimension as Dimension>::Node>;
pub(super) type CrowdOf<M> = <<M as Movement>::Dimension as Dimension>::Crowd;
pub(crate) type DriverOf<M> = Driver<<M as Movement>::Controller, <M as Movement>::Switch>;
pub(crate) type Listener<M> = dyn Fn(&<M as Movement>::Events);

/// One of the three kinds of character.
pub(crate) trait Movement: Sized + 'static {
    type Dimension: Dimension;
    type State: Wire + Copy;
    type Command: Wire + Copy + Default;
    type Events: Clone + Default + PartialEq;
    type Controller: ?Sized;
    type Switch;

    fn build(build: &mut Build, character: &Gd<Node>) -> Outcome<DriverOf<Self>>;
    fn encoding() -> &'static Encoding;
    fn position(state: &Self::State) -> Vec3;
    /// The buttons of its last tick.
    fn held(state: &Self::State) -> Buttons;
    /// The name of the controller that it is under.
    fn active<'a>(driver: &'a DriverOf<Self>, state: &Self::State) -> &'a str;
    fn fingerprint(driver: &DriverOf<Self>) -> Fingerprint;
    fn blank() -> Self::State;
    fn put(state: &mut Self::State, position: Vec3, driver: &DriverOf<Self>);
    /// Turns it as its node has been.
    fn face(state: &mut Self::State, placement: Placement);
    fn show(state: &Self::State, node: &mut NodeOf<Self>, turns: bool);
    fn blend(before: Self::State, after: Self::State, fraction: f32) -> Self::State;
    fn sample(input: &mut SurefootInput, state: &Self::State) -> Self::Command;
    fn step(state: &mut Self::State, command: Self::Command, driver: &DriverOf<Self>, at: &Post<Self>) -> Self::Events;
    fn announce(events: &Self::Events, node: &Gd<Node>, puppet: &Puppet<Self>);

    /// The command's movement and its buttons.
    fn wish(command: Self::Command) -> (Vec2, Buttons);

    fn stand(_state: &Self::State, _driver: &DriverOf<Self>, _crowd: &mut CrowdOf<Self>, _number: u32) {}

    fn mass(_state: &Self::State) -> f32 {
        0.0
    }

    fn look(_state: &Self::State) -> Option<Look> {
        None
    }

    /// The command with this look.
    fn aim(command: Self::Command, _look: Look) -> Self::Command {
        command
    }

    /// How far a platform turned it.
    fn follow(_input: &mut SurefootInput, _events: &Self::Events) {}
}

/// A character's place in its world.
pub(crate) struct Post<M: Movement> {
    pub(super) realm: Rc<Realm<M::Dimension>>,
    pub(super) number: u32,
}
