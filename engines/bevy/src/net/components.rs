//! What says, on an entity or in the world, how it takes part in a match.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use surefoot::net::{self, ClientId, Seen, Tick};
use surefoot::wire::Wire;

/// The player of a listen server. No client can have this id.
pub const HOST: ClientId = ClientId(0);

/// Has a server send this entity to its clients, as the declared kind that covers most of its components. The kind is
/// chosen in its first tick. A client's copy has this too.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone, Debug)]
pub struct Replicated;

/// The player whose input steps this entity. The server can change it or remove it. An entity goes when its owner does.
///
/// Clients see no owner on the [`HOST`]'s entities.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Deref, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(Replicated)]
pub struct NetOwner(#[reflect(remote = crate::reflection::ClientId)] pub ClientId);

/// On the entities of the person at this app: a client's own, which it predicts, or the host's. Observe its arrival to
/// attach a camera and a `PlayerInput`.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone, Debug)]
pub struct LocallyOwned;

/// The name that a replicated entity has on every end. It can be a field of a component, an input or a message.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Deref, Wire)]
#[component(immutable, clone_behavior = Ignore, on_insert = register, on_discard = unregister)]
pub struct NetId(pub(super) net::Entity);

impl From<net::Entity> for NetId {
    fn from(id: net::Entity) -> Self {
        Self(id)
    }
}

/// Finds the entity of a [`NetId`].
#[derive(Resource, Debug, Default)]
pub struct NetEntities(HashMap<net::Entity, Entity>);

impl NetEntities {
    /// This app's entity of that name, if it has one.
    pub fn get(&self, id: impl Into<NetId>) -> Option<Entity> {
        self.0.get(&id.into().0).copied()
    }
}

fn register(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let (Some(NetId(id)), Some(mut entities)) = (world.get(entity).copied(), world.get_resource_mut::<NetEntities>())
    {
        entities.0.insert(id, entity);
    }
}

fn unregister(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let (Some(NetId(id)), Some(mut entities)) = (world.get(entity).copied(), world.get_resource_mut::<NetEntities>())
    {
        // Another entity may have taken the name over.
        if entities.get(id) == Some(entity) {
            entities.0.remove(&id);
        }
    }
}

/// What this app is to a match.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NetRole {
    /// There is no match.
    #[default]
    Offline,
    /// A server with no player of its own.
    Server,
    /// A server whose own player is the [`HOST`].
    ListenServer,
    /// A client, which may still be connecting.
    Client,
}

/// A run condition for the game's rules: true on a server and offline, and false on a client.
pub fn has_authority(role: Option<Res<NetRole>>) -> bool {
    role.is_none_or(|role| *role != NetRole::Client)
}

/// The moment of the match, for an input system.
#[derive(Resource, Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct NetClock {
    /// The tick that an input is being made for, or else the last one.
    pub tick: Tick,
    /// What the last frame showed of others. Put it in an input that fires, for [`NetServer::past`](crate::NetServer::past).
    pub seen: Seen,
}

/// A client's copy of a server's entity.
#[derive(Component, Default)]
#[require(Replicated, SteppedByNet)]
pub(crate) struct Replica;

#[derive(Component, Default)]
pub(crate) struct SteppedByNet;

/// It has the match's controller.
#[derive(Component)]
pub(super) struct NetPlayer;

/// Gives an entity the marks that follow from who owns it.
pub(super) fn mark<C: Component + Default>(commands: &mut Commands, entity: Entity, is_marked: bool) {
    if is_marked {
        commands.entity(entity).try_insert_if_new(C::default());
    } else {
        commands.entity(entity).try_remove::<C>();
    }
}
