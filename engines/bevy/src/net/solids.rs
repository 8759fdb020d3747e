//! Carries the server's solids to its clients.

use bevy::prelude::*;
use surefoot::collide::SolidId;
use surefoot::wire::Wire;

use super::session::stop;
use super::{ColliderRemoved, NetClient, NetInput, NetPhase, NetServer, Replica, ServerStarted, StopReason};
use crate::SurefootError;
use crate::colliders::{Dimension, Stage, anchor};
use crate::schedule::{InTurn, Phase};

/// Ties a replicated entity to its solid. Put it in the kind of a collider that the server spawns in mid-match.
///
/// Clients collide with such a solid in any case. This gives them an entity to draw, whose `Transform` they keep where the
/// solid is. The server's entity has the collider itself, and the client's needs none.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Wire, Reflect)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct NetSolid {
    solid: Option<u32>,
    /// The entity's transform, relative to the solid.
    relative: (Vec3, Quat, Vec3),
}

pub(super) fn add_systems<D: Dimension, I: NetInput>(app: &mut App) {
    app.add_observer(unlink::<D>)
        .add_observer(forget_names)
        .in_turn(FixedPreUpdate, NetPhase::Opened, keep_time::<D, I>)
        .in_turn(FixedUpdate, Phase::Controllers, name_solids::<D>.run_if(resource_exists::<NetServer<I>>))
        .in_turn(FixedPostUpdate, NetPhase::Closing, send::<D, I>)
        .in_turn(RunFixedMainLoop, NetPhase::Received, receive::<D, I>)
        .in_turn(RunFixedMainLoop, NetPhase::Predicted, show::<D, I>);
}

fn keep_time<D: Dimension, I: NetInput>(mut solids: ResMut<D>, server: Res<NetServer<I>>) {
    solids.ledger_mut().tick = server.tick().0;
}

fn name_solids<D: Dimension>(world: &mut World, named: &mut QueryState<(Entity, &NetSolid)>) {
    let ledger = world.resource::<D>().ledger();
    let is_stale = |name: &NetSolid| name.solid.is_none_or(|solid| !ledger.entities.contains_key(&SolidId::new(solid)));
    let stale: Vec<_> = named.iter(world).filter(|(_, name)| is_stale(name)).map(|(entity, _)| entity).collect();
    for entity in stale {
        let name =
            anchor::<D>(world, entity).map_or_else(default, |(solid, Transform { translation, rotation, scale })| {
                NetSolid { solid: Some(solid.number()), relative: (translation, rotation, scale) }
            });
        world.get_mut::<NetSolid>(entity).map(|mut own| own.set_if_neq(name));
    }
}

/// Ids start anew with each match.
fn forget_names(_: On<ServerStarted>, mut named: Query<&mut NetSolid>) {
    named.iter_mut().for_each(|mut name| *name = default());
}

fn send<D: Dimension, I: NetInput>(mut solids: ResMut<D>, mut server: ResMut<NetServer<I>>, mut commands: Commands) {
    if let Stage::Served(players) = &mut solids.ledger_mut().stage
        && let Err(error) = D::send(players, &mut **server)
    {
        SurefootError::new(error).report(&mut commands);
    }
}

fn receive<D: Dimension, I: NetInput>(
    mut solids: ResMut<D>,
    (mut client, time): (ResMut<NetClient<I>>, Res<Time<Real>>),
    named: Query<&NetSolid, With<Replica>>,
    mut commands: Commands,
) {
    let ledger = solids.ledger_mut();
    ledger.fades.advance(time.delta());
    let beliefs = ledger.platform_poses(named.iter().filter_map(|name| name.solid.map(SolidId::new)));
    if let Stage::Followed(players, _) = &mut ledger.stage
        && let Err(error) = D::receive(players, &mut **client)
    {
        // The ends would differ for good.
        commands.queue(move |world: &mut World| stop::<I>(world, StopReason::failed(error)));
    }
    for (solid, believed) in beliefs {
        if let Some(actual) = ledger.pose(solid).filter(|actual| *actual != believed) {
            ledger.fades.start(solid, believed, actual, client.settings());
        }
    }
}

fn show<D: Dimension, I: NetInput>(
    mut solids: ResMut<D>,
    (client, time): (Res<NetClient<I>>, Res<Time<Fixed>>),
    mut named: Query<(Entity, &NetSolid, &mut Transform), With<Replica>>,
    mut commands: Commands,
) {
    let ledger = solids.ledger_mut();
    let Stage::Followed(_, fraction) = &mut ledger.stage else { return };
    (ledger.tick, *fraction) = (client.tick().0, client.tick_fraction());
    ledger.take_removed().into_iter().for_each(|entity| commands.trigger(ColliderRemoved { entity }));
    for (entity, name, mut transform) in &mut named {
        let Some(solid) = name.solid.map(SolidId::new) else { continue };
        ledger.entities.entry(solid).or_insert(entity);
        if let Some(pose) = ledger.drawn(solid, &time) {
            let (translation, rotation, scale) = name.relative;
            transform.set_if_neq(pose * Transform { translation, rotation, scale });
        }
    }
}

fn unlink<D: Dimension>(removal: On<Remove, NetSolid>, replicas: Query<(), With<Replica>>, mut solids: ResMut<D>) {
    if replicas.contains(removal.entity) {
        solids.ledger_mut().entities.retain(|_, entity| *entity != removal.entity);
    }
}
