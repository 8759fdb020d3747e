//! What the states of all characters have in common.

use std::fmt::Debug;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use surefoot::motion;
use surefoot::wire::Wire;

use super::Pace;
use crate::colliders::Dimension;
use crate::net::Networked;

/// The component that a controller steps: [`CharacterState`](crate::CharacterState),
/// [`CharacterState2d`](crate::CharacterState2d) or [`ArenaState`](crate::ArenaState). There can be no others.
pub trait MovementState: Moves + Networked {}

/// What steps a state: a `dyn Controller`, a `dyn Controller2d`, or [`ArenaRules`](crate::ArenaRules).
pub type ControllerOf<S> = <S as Moves>::Controller;

/// What drives a state: a `Command`, a `Command2d`, or an `arena::Command`.
pub type CommandOf<S> = <S as Moves>::Command;

/// What a state's tick reports: `Events`, `Events2d`, or `arena::Events`.
pub type EventsOf<S> = <S as Moves>::Events;

/// Nothing outside the crate can name it, so it can change.
pub trait Moves: Component<Mutability = Mutable> + Copy + PartialEq + Default + Wire {
    type Controller: ?Sized + Send + Sync;
    type Command: Copy + Default + Send + Sync;
    type Events: Clone + Debug + Default + PartialEq + Send + Sync;
    type Solids: Dimension;
    type Crowd: Default;

    const USES_CACHE: bool = false;
    /// 1 for each axis of a `Transform` that it moves along.
    const AXES: Vec3 = Vec3::new(1.0, 1.0, 0.0);

    /// Adds the systems of input, cameras and gizmos that know this type.
    fn install(app: &mut App);

    /// Where it is, in Bevy's axes. A flat one leaves `depth` as it is.
    fn translation(&self, depth: f32) -> Vec3;
    /// Whether it is as the default leaves it, and so starts at its `Transform`.
    fn is_unplaced(&self) -> bool;
    fn is_anywhere(&self) -> bool {
        true
    }
    fn put(&mut self, translation: Vec3, controller: &Self::Controller);
    /// The turn of its body, if it has one.
    fn facing(&self) -> Option<Quat>;
    fn face(&mut self, _rotation: Quat) {}
    /// Turns it by as much as its transform was turned.
    fn turn(&mut self, _from: Quat, to: Quat) {
        self.face(to);
    }
    /// Makes a command keep the way that it looks.
    fn aim(&self, _command: &mut Self::Command) {}
    fn look(&self) -> Option<motion::Look> {
        None
    }
    /// This state, drawn a part of the way from the one before.
    fn blend(self, before: &Self, fraction: f32) -> Self;

    /// The netcode's measure of its velocity, in Bevy's axes. There is none if the netcode measures something else.
    fn view_velocity(_measured: Vec3) -> Option<Vec3> {
        None
    }

    /// Puts it in the way of others.
    fn join(&self, _controller: &Self::Controller, _crowd: &mut Self::Crowd, _number: u32) {}

    fn step(
        &mut self,
        controller: &Self::Controller,
        command: Self::Command,
        solids: &Self::Solids,
        crowd: Option<(&Self::Crowd, u32)>,
    ) -> Self::Events;

    fn announce(_events: &Self::Events, _entity: Entity, _world: &mut World) {}
}

/// What a character is asked to do, in every tick until it is changed. A `PlayerInput` on the entity writes it.
///
/// `C` is `Command2d` for a 2D character, and `arena::Command` in an arena.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct CharacterCommand<C: Send + Sync + 'static = motion::Command>(pub C);

/// A character's state as it is drawn in this frame: between its last two ticks, or as the netcode shows it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Drawn<S: MovementState>(pub(super) S);

impl<S: MovementState> std::ops::Deref for Drawn<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.0
    }
}

/// How fast a character's picture moves, in units a second and in Bevy's axes. Every character has one.
///
/// Animate by it, since a client is not sent the `velocity` in other players' states. A platform's motion counts, and a
/// teleport does not.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
pub struct DrawnVelocity(pub(super) Vec3);

impl std::ops::Deref for DrawnVelocity {
    type Target = Vec3;

    fn deref(&self) -> &Vec3 {
        &self.0
    }
}

/// Leaves the rotation of a character's `Transform` to the game.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone, Debug)]
pub struct KeepRotation;

#[derive(Component, Default)]
#[require(Transform, DrawnVelocity, Pace)]
pub(crate) struct IsCharacter;
