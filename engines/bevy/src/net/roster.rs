//! Keeps a server's entities and Bevy's alike.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use bevy::ecs::change_detection::Tick as ChangeTick;
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use surefoot::net::{self, ClientId, Server};

use super::components::{NetPlayer, SteppedByNet, mark};
use super::kinds::Kinds;
use super::session::Membership;
use super::{HOST, LocallyOwned, NetId, NetInput, NetOwner, NetServer, Replicated};
use crate::schedule::lend;
use crate::{SurefootError, Teleported};

#[derive(Default)]
pub(super) struct Roster {
    pub(super) members: BTreeMap<net::Entity, Member>,
    pushed_at: ChangeTick,
    jumped: EntityHashSet,
    /// Those that have been reported, and are tried again in silence.
    refused: EntityHashSet,
}

pub(super) struct Member {
    pub(super) entity: Entity,
    pub(super) kind: usize,
    pub(super) owner: Option<ClientId>,
}

type Newcomers = (With<Replicated>, Without<NetId>);

pub(super) fn admit<I: NetInput>(world: &mut World, newcomers: &mut QueryState<Entity, Newcomers>) {
    let mut newcomers: Vec<_> = newcomers.iter(world).collect();
    newcomers.sort_by_key(|entity| entity.index());
    lend(world, |NetServer { server, kinds, roster, .. }: &mut NetServer<I>, world, commands| {
        let refused_before = std::mem::take(&mut roster.refused);
        for entity in newcomers {
            if let Err(reason) = roster.admit(server, kinds, world.entity(entity), commands) {
                roster.refused.insert(entity);
                if !refused_before.contains(&entity) {
                    SurefootError::of(entity, reason).report(commands);
                }
            }
        }
    });
}

/// From the components to the server.
pub(super) fn push<I: NetInput>(world: &mut World) {
    let now = world.increment_change_tick();
    lend(world, |NetServer { server, kinds, roster, .. }: &mut NetServer<I>, world, commands| {
        let (span, jumped) = ([std::mem::replace(&mut roster.pushed_at, now), now], std::mem::take(&mut roster.jumped));
        roster.members.retain(|&id, member| {
            let kind = &kinds.list[member.kind];
            let entity = world.get_entity(member.entity).ok();
            let Some(entity) = entity.filter(|entity| entity.contains::<Replicated>() && kind.fit(*entity).is_some())
            else {
                server.despawn(id);
                commands.entity(member.entity).try_remove::<Membership>();
                return false;
            };
            // Its step despawned it, or its owner left.
            if server.kind_name(id).is_none() {
                commands.entity(member.entity).try_despawn();
                return false;
            }
            let owner = entity.get::<NetOwner>().map(|owner| owner.0);
            if owner != member.owner {
                member.owner = owner;
                member.mark(kinds, commands);
                if let Err(error) = server.set_owner(id, remote(owner)) {
                    SurefootError::of(member.entity, error).report(commands);
                }
            }
            kind.push(server, id, entity, span, jumped.contains(&member.entity));
            true
        });
    });
}

pub(super) fn note_teleport<I: NetInput>(teleport: On<Teleported>, server: Option<ResMut<NetServer<I>>>) {
    server.into_iter().for_each(|mut server| _ = server.roster.jumped.insert(teleport.entity));
}

impl Roster {
    fn admit<I: NetInput>(
        &mut self,
        server: &mut Server<I>,
        kinds: &Kinds<I>,
        entity: EntityRef,
        commands: &mut Commands,
    ) -> Result<(), String> {
        let fits =
            kinds.list.iter().enumerate().rev().filter_map(|(index, kind)| Some((index, kind, kind.fit(entity)?)));
        let (index, kind, _) = fits
            .max_by_key(|&(.., count)| count)
            .ok_or("it is `Replicated`, but lacks a component of each kind that the `NetPlugin` declares")?;
        let owner = entity.get::<NetOwner>().map(|owner| owner.0);
        let id = match kind.admit(server, entity, remote(owner)) {
            Ok(id) => id,
            // It would have gone with its owner.
            Err(error @ net::Error::UnknownClient(_)) => {
                commands.entity(entity.id()).try_despawn();
                return Err(error.to_string());
            }
            Err(error) => return Err(error.to_string()),
        };
        commands.entity(entity.id()).try_insert(NetId(id)).try_insert_if(NetPlayer, || kind.is_of_players());
        self.members.entry(id).or_insert(Member { entity: entity.id(), kind: index, owner }).mark(kinds, commands);
        Ok(())
    }

    /// From the server to the components, for all that clients' steps can have changed or spawned.
    pub(super) fn pull<I: NetInput>(&mut self, server: &Server<I>, kinds: &Kinds<I>, commands: &mut Commands) {
        for (client, &id) in
            server.clients().flat_map(|client| server.owned_by(client).iter().map(move |id| (client, id)))
        {
            if let Entry::Vacant(place) = self.members.entry(id) {
                let Some(kind) = kinds.list.iter().position(|kind| Some(kind.name()) == server.kind_name(id)) else {
                    continue;
                };
                let member = Member { entity: commands.spawn(NetOwner(client)).id(), kind, owner: Some(client) };
                member.mark(kinds, commands);
                place.insert(member);
            }
            let member = &self.members[&id];
            kinds.list[member.kind].pull(server, id, member.entity, commands);
        }
    }
}

impl Member {
    fn mark<I: NetInput>(&self, kinds: &Kinds<I>, commands: &mut Commands) {
        mark::<SteppedByNet>(commands, self.entity, remote(self.owner).is_some() && kinds.list[self.kind].is_stepped());
        mark::<LocallyOwned>(commands, self.entity, self.owner == Some(HOST));
    }
}

/// The library knows nothing of the host.
fn remote(owner: Option<ClientId>) -> Option<ClientId> {
    owner.filter(|&owner| owner != HOST)
}
