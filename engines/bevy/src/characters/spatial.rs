use bevy::prelude::*;
use surefoot::collide::{Crowd, Rotation, math};
use surefoot::motion::{self, Character, Controller, Events, Look, Phase};
use surefoot::wire::Wire;

use super::events::{Bumped, Crushed, Jumped, Landed, TriggerEntered, TriggerExited};
use super::{CharacterCommand, Drawn, Driver, IsCharacter, MovementState, Moves, Trail};
use crate::CollisionWorld;
use crate::colliders::turn_of;

/// A 3D character. Its `Transform` is at its feet, and is in the world's frame.
///
/// Left as the default, it starts at the `Transform` and looks the way that faces. A change to either's position is a
/// teleport. On a client it holds what is to be drawn, and only the server changes it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Wire, Reflect)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(IsCharacter, CharacterCommand, Driver<Self>, Trail<Self>, Drawn<Self>)]
pub struct CharacterState(#[reflect(remote = crate::reflection::Character)] pub Character);

impl CharacterState {
    fn look_of(&self, rotation: Quat) -> Look {
        Look::along(self.rotation().inverse() * (Rotation::from_quaternion(rotation) * Vec3::NEG_Z))
    }
}

impl MovementState for CharacterState {}

impl Moves for CharacterState {
    type Controller = dyn Controller;
    type Command = motion::Command;
    type Events = Events;
    type Solids = CollisionWorld;
    type Crowd = Crowd;

    const USES_CACHE: bool = true;
    const AXES: Vec3 = Vec3::ONE;

    fn install(_app: &mut App) {
        #[cfg(feature = "input")]
        crate::input::command_characters(_app);
    }

    fn translation(&self, _depth: f32) -> Vec3 {
        self.position
    }

    fn is_unplaced(&self) -> bool {
        self.position == Vec3::ZERO
    }

    fn put(&mut self, translation: Vec3, _: &dyn Controller) {
        self.teleport(translation);
    }

    fn facing(&self) -> Option<Quat> {
        Some(turn_of(self.rotation()) * Quat::from_rotation_y(self.0.facing().to_radians()))
    }

    fn face(&mut self, rotation: Quat) {
        self.look = self.look_of(rotation);
        self.set_facing(None);
    }

    fn turn(&mut self, from: Quat, to: Quat) {
        let (angle, facing) = (self.look_of(to).yaw() - self.look_of(from).yaw(), self.0.facing());
        let faces_apart = facing != self.look.yaw();
        self.look = Look::new(self.look.yaw() + angle, self.look.pitch());
        self.set_facing(faces_apart.then_some(facing + angle));
    }

    fn aim(&self, command: &mut motion::Command) {
        let intent = command.intent(command.buttons());
        *command = motion::Command::new(intent.movement, self.look.yaw(), self.look.pitch(), intent.held);
    }

    fn look(&self) -> Option<Look> {
        Some(self.look)
    }

    fn blend(mut self, before: &Self, fraction: f32) -> Self {
        let turn = |from: f32, to: f32| to - math::wrap_degrees(to - from) * (1.0 - fraction);
        let facing = turn(before.0.facing(), self.0.facing());
        self.0.position += (before.position - self.0.position) * (1.0 - fraction);
        self.look = Look::new(turn(before.look.yaw(), self.look.yaw()), turn(before.look.pitch(), self.look.pitch()));
        self.set_facing(Some(facing));
        self
    }

    fn view_velocity(measured: Vec3) -> Option<Vec3> {
        Some(measured)
    }

    fn join(&self, controller: &dyn Controller, crowd: &mut Crowd, number: u32) {
        if let Some(body) = controller.body(self) {
            crowd.put(number, body, self.position);
        }
    }

    fn step(
        &mut self,
        controller: &dyn Controller,
        command: motion::Command,
        solids: &CollisionWorld,
        crowd: Option<(&Crowd, u32)>,
    ) -> Events {
        match crowd {
            Some((crowd, own)) => controller.step(self, command, &crowd.around(own, solids.now())),
            None => controller.step(self, command, &solids.now()),
        }
    }

    fn announce(events: &Events, entity: Entity, world: &mut World) {
        let entity_of = |world: &World, solid| world.resource::<CollisionWorld>().entity(solid);
        if let Some(speed) = events.landed {
            world.trigger(Landed { entity, speed });
        }
        if events.jumped {
            world.trigger(Jumped { entity });
        }
        for impact in events.impacts() {
            let (point, normal, speed) = (impact.point, impact.normal, impact.speed());
            let other = entity_of(world, impact.solid);
            world.trigger(Bumped { entity, other, point, normal, speed, kind: None, distance: 0.0 });
        }
        for event in events.triggers() {
            let (trigger, tag) = (entity_of(world, event.trigger), event.tag);
            match event.phase {
                Phase::Enter => world.trigger(TriggerEntered { entity, trigger, tag }),
                Phase::Exit => world.trigger(TriggerExited { entity, trigger, tag }),
                Phase::Stay => {}
            }
        }
        if let Some(solid) = events.crushed_by {
            world.trigger(Crushed { entity, by: entity_of(world, solid) });
        }
    }
}
