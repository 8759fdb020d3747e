use std::fmt;

use bevy::prelude::*;
use surefoot::net::{ClientId, Step, Tick};

use super::kinds::KindTable;
use super::{NetBundle, NetEntities, NetOwner};
use crate::{SurefootError, Teleported};

/// What a predicted step is told, and what it can do besides changing its components.
///
/// The server and the owner run the same step, and the owner runs it again after a correction. So it must give the same
/// components from the same components, input and tick.
#[non_exhaustive]
pub struct NetStep<'a, I> {
    /// The owner's input for this tick.
    pub input: &'a I,
    /// The tick. Ask the [`CollisionWorld`](crate::CollisionWorld) about this one and no other.
    pub tick: Tick,
    /// The length of a tick, in seconds.
    pub dt: f32,
    /// Whose entity this is.
    pub owner: ClientId,
    /// The entity. A client has none in the frame in which it is new.
    pub entity: Option<Entity>,
    /// For reading what is the same on every end, such as solids and tables of weapons.
    pub world: &'a World,
    /// The host's steps are not the netcode's.
    pub(super) step: Option<&'a Step<'a>>,
    pub(super) kinds: &'a KindTable,
    pub(super) commands: Commands<'a, 'a>,
}

/// What all the steps of a tick share.
pub(super) struct Context<'a> {
    pub(super) world: &'a World,
    pub(super) kinds: &'a KindTable,
    pub(super) commands: Commands<'a, 'a>,
}

impl Context<'_> {
    pub(super) fn step<'a, I>(&'a mut self, input: &'a I, step: &'a Step<'a>) -> NetStep<'a, I> {
        let (world, kinds, commands) = (self.world, self.kinds, self.commands.reborrow());
        let (&Step { tick, dt, owner, .. }, entity) = (step, world.resource::<NetEntities>().get(step.entity));
        NetStep { input, tick, dt, owner, entity, world, step: Some(step), kinds, commands }
    }
}

impl<I> NetStep<'_, I> {
    /// Triggers an event after the tick: once on the server, and once on the owner however often it replays. `key` tells
    /// it from the entity's other effects. One that a replay undoes is named in a [`ClientReport`](crate::ClientReport).
    pub fn trigger_once<'t>(&mut self, key: u32, event: impl Event<Trigger<'t>: Default>) {
        if self.step.is_none_or(|step| step.once(key).is_some()) {
            self.commands.trigger(event);
        }
    }

    /// Spawns an entity of a declared kind for the same owner, who sees it at once. The server confirms or rejects it.
    pub fn spawn<B: NetBundle>(&mut self, components: B) {
        match (self.kinds.get::<B>(), self.step) {
            (Some(kind), Some(step)) => step.spawn(kind, &components),
            (Some(_), None) => drop(self.commands.spawn((components, NetOwner(self.owner)))),
            (None, _) => {
                let reason = format!("a step spawned a {}, which is no declared kind", ShortName::of::<B>());
                SurefootError::new(reason).report(&mut self.commands);
            }
        }
    }

    /// Despawns the entity after this step. If the server disagrees, it comes back.
    pub fn despawn(&mut self) {
        match (self.step, self.entity) {
            (Some(step), _) => step.despawn(),
            (None, entity) => entity.into_iter().for_each(|entity| self.commands.entity(entity).try_despawn()),
        }
    }

    /// Says that the entity did not pass through the space between its last position and this one.
    pub fn teleport(&mut self) {
        self.step.inspect(|step| step.teleport());
        if let Some(entity) = self.entity.filter(|_| self.step.is_none_or(|step| !step.is_replay)) {
            self.commands.trigger(Teleported { entity });
        }
    }
}

impl<I> fmt::Debug for NetStep<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("NetStep");
        fields
            .field("tick", &self.tick)
            .field("owner", &self.owner)
            .field("entity", &self.entity)
            .finish_non_exhaustive()
    }
}
