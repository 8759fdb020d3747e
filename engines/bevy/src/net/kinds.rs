//! The kinds of a match, with their types erased.

use std::any::{Any, TypeId};
use std::sync::Arc;

use bevy::ecs::change_detection::Tick as ChangeTick;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use surefoot::net::{self, Client, ClientId, Kind, Server};

use super::components::NetPlayer;
use super::step::Context;
use super::{NetBundle, NetId, NetInput, NetStep};

/// The library's kind for each tuple of components.
#[derive(Default)]
pub(super) struct KindTable(HashMap<TypeId, Box<dyn Any + Send + Sync>>);

pub(super) struct Kinds<I> {
    pub(super) table: KindTable,
    pub(super) list: Vec<Box<dyn AnyKind<I>>>,
}

/// How the entities of a kind are predicted.
pub(super) trait Stepping<B, I>: Send + Sync {
    fn is_of_players(&self) -> bool {
        false
    }

    fn serve(&self, kind: Kind<B>, server: &mut Server<I>, context: &mut Context);
    fn predict(&self, kind: Kind<B>, client: &mut Client<I>, context: &mut Context);
    fn host(&self, components: &mut B, step: &mut NetStep<I>);
}

/// A step that is all the game's.
pub(super) struct OwnStep<F>(pub(super) F);

pub(super) trait AnyKind<I>: Send + Sync {
    fn name(&self) -> &str;
    fn is_stepped(&self) -> bool;
    fn is_of_players(&self) -> bool;
    /// How many of the entity's components it covers, if the entity has them all.
    fn fit(&self, entity: EntityRef) -> Option<usize>;

    fn admit(
        &self,
        server: &mut Server<I>,
        entity: EntityRef,
        owner: Option<ClientId>,
    ) -> Result<net::Entity, net::Error>;
    /// From the components to the server, if they changed in the span or `has_jumped`.
    fn push(&self, server: &mut Server<I>, id: net::Entity, entity: EntityRef, span: [ChangeTick; 2], has_jumped: bool);
    fn pull(&self, server: &Server<I>, id: net::Entity, entity: Entity, commands: &mut Commands);
    /// Writes each of a client's entities to the one that `find` gives.
    fn show(
        &self,
        client: &Client<I>,
        commands: &mut Commands,
        find: &mut dyn FnMut(net::Entity, &mut Commands) -> Entity,
    );
    fn view_velocity(&self, client: &Client<I>, id: net::Entity) -> Option<Vec3>;

    fn serve(&self, server: &mut Server<I>, context: &mut Context);
    fn predict(&self, client: &mut Client<I>, context: &mut Context);
    fn host(&self, id: net::Entity, entity: EntityRef, step: &mut NetStep<I>, commands: &mut Commands);
}

struct Typed<B, I> {
    name: String,
    kind: Kind<B>,
    stepping: Option<Arc<dyn Stepping<B, I>>>,
}

impl KindTable {
    pub(super) fn get<B: NetBundle>(&self) -> Option<Kind<B>> {
        self.0.get(&TypeId::of::<B>())?.downcast_ref().copied()
    }
}

impl<I: NetInput> Kinds<I> {
    pub(super) fn add<B: NetBundle>(
        &mut self,
        protocol: &mut net::Protocol<I>,
        name: &str,
        stepping: Option<Arc<dyn Stepping<B, I>>>,
    ) -> Result<Kind<B>> {
        let kind = protocol.add_kind::<B>(name)?;
        if self.table.0.insert(TypeId::of::<B>(), Box::new(kind)).is_some() {
            return Err(
                format!("the kind `{name}` has the same components as another; give one a marker component").into()
            );
        }
        self.list.push(Box::new(Typed { name: name.into(), kind, stepping }));
        Ok(kind)
    }
}

impl<B: NetBundle, I: NetInput> Typed<B, I> {
    fn write(&self, components: B, id: net::Entity, entity: Entity, commands: &mut Commands) {
        let is_player = self.is_of_players();
        commands.queue(move |world: &mut World| {
            let Ok(mut entity) = world.get_entity_mut(entity) else { return };
            match (entity.contains::<NetId>(), is_player) {
                (true, _) => components.write(&mut entity),
                // All at once, so that an observer of any finds the rest.
                (false, true) => drop(entity.insert((components, NetId(id), NetPlayer))),
                (false, false) => drop(entity.insert((components, NetId(id)))),
            }
        });
    }
}

impl<B: NetBundle, I: NetInput> AnyKind<I> for Typed<B, I> {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_stepped(&self) -> bool {
        self.stepping.is_some()
    }

    fn is_of_players(&self) -> bool {
        self.stepping.as_ref().is_some_and(|stepping| stepping.is_of_players())
    }

    fn fit(&self, entity: EntityRef) -> Option<usize> {
        B::is_on(entity).then_some(B::COUNT)
    }

    fn admit(
        &self,
        server: &mut Server<I>,
        entity: EntityRef,
        owner: Option<ClientId>,
    ) -> Result<net::Entity, net::Error> {
        server.spawn(self.kind, owner, &B::read(entity).ok_or(net::Error::UnknownKind)?)
    }

    fn push(
        &self,
        server: &mut Server<I>,
        id: net::Entity,
        entity: EntityRef,
        [since, now]: [ChangeTick; 2],
        has_jumped: bool,
    ) {
        let Some(components) = (has_jumped || B::has_changed(entity, since, now)).then(|| B::read(entity)).flatten()
        else {
            return;
        };
        // It fails only for an entity that is gone, which the next push notices.
        if has_jumped { server.teleport(self.kind, id, &components) } else { server.set(self.kind, id, &components) }
            .ok();
    }

    fn pull(&self, server: &Server<I>, id: net::Entity, entity: Entity, commands: &mut Commands) {
        if let Some(components) = server.get(self.kind, id) {
            self.write(components, id, entity, commands);
        }
    }

    fn show(
        &self,
        client: &Client<I>,
        commands: &mut Commands,
        find: &mut dyn FnMut(net::Entity, &mut Commands) -> Entity,
    ) {
        for (id, components) in client.entities(self.kind) {
            self.write(components, id, find(id, commands), commands);
        }
    }

    fn view_velocity(&self, client: &Client<I>, id: net::Entity) -> Option<Vec3> {
        client.view_velocity(self.kind, id)
    }

    fn serve(&self, server: &mut Server<I>, context: &mut Context) {
        self.stepping.iter().for_each(|stepping| stepping.serve(self.kind, server, context));
    }

    fn predict(&self, client: &mut Client<I>, context: &mut Context) {
        self.stepping.iter().for_each(|stepping| stepping.predict(self.kind, client, context));
    }

    fn host(&self, id: net::Entity, entity: EntityRef, step: &mut NetStep<I>, commands: &mut Commands) {
        if let (Some(stepping), Some(mut components)) = (&self.stepping, B::read(entity)) {
            stepping.host(&mut components, step);
            self.write(components, id, entity.id(), commands);
        }
    }
}

impl<B: NetBundle, I: NetInput, F: Fn(&mut B, &mut NetStep<I>) + Send + Sync> Stepping<B, I> for OwnStep<F> {
    fn serve(&self, kind: Kind<B>, server: &mut Server<I>, context: &mut Context) {
        server.step(kind, |components, input, step| self.0(components, &mut context.step(input, step)));
    }

    fn predict(&self, kind: Kind<B>, client: &mut Client<I>, context: &mut Context) {
        client.step(kind, |components, input, step| self.0(components, &mut context.step(input, step)));
    }

    fn host(&self, components: &mut B, step: &mut NetStep<I>) {
        self.0(components, step);
    }
}
