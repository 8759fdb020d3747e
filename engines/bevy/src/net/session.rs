//! Starts and stops a match.

use std::sync::Arc;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::{RegisteredSystemError, SystemId};
use bevy::prelude::*;
use surefoot::SightSettings;
use surefoot::net::{Client, Protocol, Server, Settings};
use surefoot::transport::{UdpClient, UdpServer};

use super::components::{NetPlayer, SteppedByNet};
use super::events::Route;
use super::kinds::Kinds;
use super::networked::Preparation;
use super::{
    ClientJoined, Connect, HOST, LocallyOwned, NetClient, NetClock, NetId, NetInput, NetOwner, NetRole, NetServer,
    NetStopped, Replica, ServerStarted, StartServer, StopNet, StopReason,
};
use crate::colliders::{Dimension, build_at_home};
use crate::{SurefootError, SurefootSystems};

pub(super) type Declaration<I> = Arc<dyn Fn(&mut Blueprint<I>, &mut World) -> Result + Send + Sync>;

/// What the plugin was told, from which each match is made.
#[derive(Resource, Clone)]
pub(super) struct Plan<I: NetInput> {
    pub(super) settings: Settings,
    pub(super) declarations: Vec<Declaration<I>>,
    pub(super) sight: Option<SightSettings>,
    pub(super) solids: Option<SharedSolids>,
    pub(super) input: Option<SystemId<(), I>>,
}

/// The dimension whose solids the match shares.
#[derive(Clone, Copy)]
pub(super) struct SharedSolids {
    build: fn(&mut World, u32) -> bool,
    release: fn(&mut World),
}

/// A match that is being declared.
pub(super) struct Blueprint<I> {
    pub(super) role: NetRole,
    pub(super) protocol: Protocol<I>,
    pub(super) kinds: Kinds<I>,
    pub(super) messages: Vec<std::any::TypeId>,
    pub(super) sight: Option<SightSettings>,
    pub(super) preparations: Vec<Preparation<I>>,
}

/// It waits for the next frame, so that all observers of one event find the same match, and then for colliders to load.
#[derive(Resource)]
enum Request {
    Stop,
    Serve(StartServer),
    Join(Connect),
}

impl SharedSolids {
    pub(super) fn of<D: Dimension>() -> Self {
        Self { build: build_at_home::<D>, release: |world| world.resource_mut::<D>().ledger_mut().restart() }
    }
}

pub(super) fn add_systems<I: NetInput>(app: &mut App) {
    app.add_observer(|start: On<StartServer>, mut commands: Commands| {
        commands.insert_resource(Request::Serve(start.clone()))
    })
    .add_observer(|join: On<Connect>, mut commands: Commands| commands.insert_resource(Request::Join(join.clone())))
    .add_observer(|_: On<StopNet>, mut commands: Commands| commands.insert_resource(Request::Stop))
    .add_systems(PreUpdate, grant::<I>.run_if(resource_exists::<Request>).before(SurefootSystems::Devices));
}

fn grant<I: NetInput>(world: &mut World) {
    if *world.resource::<NetRole>() != NetRole::Offline {
        stop::<I>(
            world,
            if let Request::Stop = world.resource() { StopReason::Requested } else { StopReason::Replaced },
        );
    }
    if let Request::Stop = world.resource() {
        return drop(world.remove_resource::<Request>());
    }
    let plan = world.resource::<Plan<I>>().clone();
    if plan.solids.is_some_and(|solids| !(solids.build)(world, plan.settings.tick_rate.clamp(10, 1000))) {
        return;
    }
    let outcome = match world.remove_resource() {
        Some(Request::Serve(request)) => serve(world, &plan, request),
        Some(Request::Join(request)) => join(world, &plan, request),
        Some(Request::Stop) | None => Ok(()),
    };
    if let Err(error) = outcome {
        // Bevy adds a backtrace after the first line.
        stop::<I>(world, StopReason::failed(error.to_string().lines().next().unwrap_or_default()));
    }
}

fn declare<I: NetInput>(world: &mut World, plan: &Plan<I>, role: NetRole) -> Result<Blueprint<I>> {
    let (protocol, kinds) = (Protocol::new(plan.settings)?, Kinds { table: default(), list: Vec::new() });
    let mut blueprint =
        Blueprint { role, protocol, kinds, messages: Vec::new(), sight: plan.sight, preparations: Vec::new() };
    plan.declarations.iter().try_for_each(|declaration| declaration(&mut blueprint, world))?;
    if blueprint.sight.is_some() {
        return Err("line of sight needs `NetPlugin::players`".into());
    }
    world.insert_resource(role);
    world.insert_resource(NetClock::default());
    // The server runs one tick in each fixed step.
    world.resource_mut::<Time<Fixed>>().set_timestep_hz(plan.settings.tick_rate.into());
    Ok(blueprint)
}

fn serve<I: NetInput>(world: &mut World, plan: &Plan<I>, request: StartServer) -> Result {
    let blueprint = declare(world, plan, if request.has_player { NetRole::ListenServer } else { NetRole::Server })?;
    let socket = request.address.map(|address| UdpServer::bind(address, request.admission)).transpose()?;
    let (mut server, address) = (Server::new(&blueprint.protocol), socket.as_ref().map(UdpServer::local_addr));
    blueprint.preparations.into_iter().for_each(|prepare| prepare(&mut server));
    world.insert_resource(NetServer::new(server, socket, blueprint.kinds));
    world.trigger(ServerStarted { address });
    world.flush();
    if request.has_player {
        world.trigger(ClientJoined { client: HOST });
    }
    Ok(())
}

fn join<I: NetInput>(world: &mut World, plan: &Plan<I>, request: Connect) -> Result {
    let blueprint = declare(world, plan, NetRole::Client)?;
    let mut socket = match &request.route {
        Route::Open(address) => Some(UdpClient::connect_open(*address)?),
        Route::Token(token) => Some(UdpClient::connect(token)?),
        Route::Own => None,
    };
    if let Some(conditions) = request.conditions {
        socket.as_mut().ok_or("a simulated link needs a socket")?.simulate(conditions, conditions, 0)?;
    }
    world.insert_resource(NetClient::new(Client::new(&blueprint.protocol), socket, blueprint.kinds));
    Ok(())
}

type InMatch = (Or<(With<NetId>, With<NetOwner>)>, Allow<Disabled>);

pub(super) fn stop<I: NetInput>(world: &mut World, reason: StopReason) {
    world.remove_resource::<NetServer<I>>();
    world.remove_resource::<NetClient<I>>();
    let was_in_match = std::mem::take(&mut *world.resource_mut::<NetRole>()) != NetRole::Offline;
    world.resource::<Plan<I>>().solids.inspect(|solids| (solids.release)(world));

    let mut members = world.query_filtered::<(Entity, Has<NetOwner>, Has<Replica>), InMatch>();
    let members: Vec<_> = members.iter(world).filter(|_| was_in_match).collect();
    let mut commands = world.commands();
    for (entity, is_owned, is_replica) in members {
        if is_owned || is_replica {
            commands.entity(entity).try_despawn();
        } else {
            commands.entity(entity).try_remove::<Membership>();
        }
    }
    match &reason {
        StopReason::Requested | StopReason::Replaced => {}
        StopReason::Closed { .. } => info!("{reason}"),
        _ => SurefootError::new(&reason).report(&mut commands),
    }
    commands.trigger(NetStopped { reason });
    world.flush();
}

/// What the netcode puts on an entity.
pub(super) type Membership = (NetId, NetPlayer, SteppedByNet, LocallyOwned);

/// Runs the game's input system. One that is skipped, as before there is a player, asks for nothing.
pub(super) fn sample_input<I: NetInput>(world: &mut World) -> I {
    match world.resource::<Plan<I>>().input.map(|system| world.run_system(system)) {
        Some(Ok(input)) => input,
        None | Some(Err(RegisteredSystemError::Skipped(_))) => default(),
        Some(Err(error)) => {
            error_once!("the input system of the `NetPlugin` cannot run: {error}");
            default()
        }
    }
}
