use bevy::prelude::*;
use surefoot::collide::Crowd2d;
use surefoot::motion::{Character2d, Command2d, Controller2d, Events2d};
use surefoot::wire::Wire;

use super::events::{Bumped, Crushed, Jumped, Landed};
use super::{CharacterCommand, Drawn, Driver, IsCharacter, MovementState, Moves, Trail};
use crate::CollisionWorld2d;
use crate::colliders::flip_y;

/// A 2D character. It is kept as a [`CharacterState`](crate::CharacterState) is, with its `Transform` at its centre.
///
/// The state has +Y down, as everywhere in the library, and the `Transform` has +Y up.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Wire, Reflect)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(IsCharacter, CharacterCommand<Command2d>, Driver<Self>, Trail<Self>, Drawn<Self>)]
pub struct CharacterState2d(#[reflect(remote = crate::reflection::Character2d)] pub Character2d);

impl MovementState for CharacterState2d {}

impl Moves for CharacterState2d {
    type Controller = dyn Controller2d;
    type Command = Command2d;
    type Events = Events2d;
    type Solids = CollisionWorld2d;
    type Crowd = Crowd2d;

    fn install(_app: &mut App) {
        #[cfg(feature = "input")]
        crate::input::command_with::<Self>(_app, |input| input.command().into());
    }

    fn translation(&self, depth: f32) -> Vec3 {
        flip_y(self.position).extend(depth)
    }

    fn is_unplaced(&self) -> bool {
        self.position == Vec2::ZERO
    }

    fn put(&mut self, translation: Vec3, _: &dyn Controller2d) {
        self.teleport(flip_y(translation.xy()));
    }

    fn facing(&self) -> Option<Quat> {
        None
    }

    fn blend(mut self, before: &Self, fraction: f32) -> Self {
        self.0.position += (before.position - self.0.position) * (1.0 - fraction);
        self
    }

    fn view_velocity(measured: Vec3) -> Option<Vec3> {
        Some(flip_y(measured.xy()).extend(0.0))
    }

    fn join(&self, controller: &dyn Controller2d, crowd: &mut Crowd2d, number: u32) {
        if let Some(body) = controller.body(self).filter(|_| !self.disabled) {
            crowd.put(number, body, self.position);
        }
    }

    fn step(
        &mut self,
        controller: &dyn Controller2d,
        command: Command2d,
        solids: &CollisionWorld2d,
        crowd: Option<(&Crowd2d, u32)>,
    ) -> Events2d {
        match crowd {
            Some((crowd, own)) => controller.step(self, command, &crowd.around(own, solids.now())),
            None => controller.step(self, command, &solids.now()),
        }
    }

    fn announce(events: &Events2d, entity: Entity, world: &mut World) {
        let entity_of = |world: &World, solid| world.resource::<CollisionWorld2d>().entity(solid);
        if let Some(speed) = events.landed {
            world.trigger(Landed { entity, speed });
        }
        if events.jumped {
            world.trigger(Jumped { entity });
        }
        for impact in events.impacts() {
            let [point, normal] = [impact.point, impact.normal].map(|vector| flip_y(vector).extend(0.0));
            let (other, kind, distance) = (entity_of(world, impact.solid), Some(impact.kind), impact.distance);
            world.trigger(Bumped { entity, other, point, normal, speed: 0.0, kind, distance });
        }
        if let Some(solid) = events.crushed_by {
            world.trigger(Crushed { entity, by: entity_of(world, solid) });
        }
    }
}
