//! bevy_replicon at its best: one component that is packed already, since it pays for each component of each pair.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy::app::PluginGroupBuilder;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimePlugin;
use bevy_replicon::bytes::{Buf, Bytes};
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;
use bevy_replicon::shared::replication::registry::ctx::{SerializeCtx, WriteCtx};
use surefoot::wire::{Quantiser, Space};

use super::post::{Post, Sack};
use super::race::{Contender, Peer, Sights};
use super::workload::{Body, Workload};

const MAX_DATAGRAM: usize = 1200;

/// The states that all clients have decoded.
static DECODED: AtomicU64 = AtomicU64::new(0);

/// The same 105 bits that Surefoot's codes have.
#[derive(Component, Clone, Copy, PartialEq)]
struct Packed([u8; 14]);

/// A body's number.
#[derive(Component)]
struct Number(usize);

pub struct Replicon {
    server: App,
    clients: Vec<App>,
    /// The server's entity for each client, and the way back.
    connections: Vec<Entity>,
    numbers: EntityHashMap<usize>,
    entities: Vec<Entity>,
    bodies: QueryState<(&'static Number, &'static mut Packed)>,
    quantisers: [Quantiser; 7],
    /// The bit that hides an entity and what the clients see now, unless they all see everything.
    interest: Option<(FilterBit, Sights)>,
}

impl Replicon {
    pub fn new(workload: &Workload) -> anyhow::Result<Self> {
        let (space, case) = (Space::default(), workload.case);
        let ([x, y, z], speed) = (space.position()?, space.velocity(12)?);
        let quantisers = [x, y, z, speed, speed, speed, Quantiser::angle(12)?];

        let mut server = app(plugins()
            .set(ServerPlugin::new(PostUpdate))
            .disable::<ClientPlugin>()
            .disable::<ClientMessagePlugin>());
        let world = server.world_mut();
        world.resource_mut::<NextState<ServerState>>().set(ServerState::Running);
        let mut scope = || {
            world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
                world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
                    filters.register_scope::<Entity>(world, &mut registry, ScopeLifetime::WhileVisible)
                })
            })
        };
        let interest = case.has_interest.then(|| (scope(), vec![(0..case.entities).collect(); case.clients]));
        let spawn = |(number, body)| world.spawn((Replicated, Number(number), pack(&quantisers, body))).id();
        let entities = workload.bodies.iter().enumerate().map(spawn).collect();
        let connections: Vec<_> =
            (0..case.clients).map(|_| world.spawn(ConnectedClient { max_size: MAX_DATAGRAM }).id()).collect();
        let (numbers, bodies) = (connections.iter().copied().zip(0..).collect(), world.query());

        let client = |_| {
            let mut client = app(plugins().disable::<ServerPlugin>().disable::<ServerMessagePlugin>());
            client.world_mut().resource_mut::<NextState<ClientState>>().set(ClientState::Connected);
            client.update();
            client
        };
        let clients = (0..case.clients).map(client).collect();
        Ok(Self { server, clients, connections, numbers, entities, bodies, quantisers, interest })
    }
}

impl Contender for Replicon {
    fn name(&self) -> &'static str {
        "replicon"
    }

    fn serve(&mut self, workload: &Workload, up: &Sack, down: &mut Sack) -> anyhow::Result<()> {
        let world = self.server.world_mut();
        let mut messages = world.resource_mut::<ServerMessages>();
        for (client, channel, packet) in up.iter() {
            messages.insert_received(self.connections[client], channel, Bytes::copy_from_slice(packet));
        }
        if workload.case.is_moving {
            for (&Number(number), mut packed) in self.bodies.iter_mut(world) {
                packed.set_if_neq(pack(&self.quantisers, &workload.bodies[number]));
            }
        }
        self.server.update();
        for (client, channel, packet) in self.server.world_mut().resource_mut::<ServerMessages>().drain_sent() {
            down.push(self.numbers[&client], channel, &packet);
        }
        Ok(())
    }

    fn receive(&mut self, post: &mut Post) -> u64 {
        for (client, channel, packet) in post.down.iter() {
            let mut messages = self.clients[client].world_mut().resource_mut::<ClientMessages>();
            messages.insert_received(channel, Bytes::copy_from_slice(packet));
        }
        for (number, client) in self.clients.iter_mut().enumerate() {
            client.update();
            for (channel, packet) in client.world_mut().resource_mut::<ClientMessages>().drain_sent() {
                post.send_up(number, channel, &packet);
            }
        }
        DECODED.swap(0, Relaxed)
    }
}

impl Peer for Replicon {
    fn show(&mut self, sights: &Sights) {
        let Some((bit, shown)) = &mut self.interest else { return };
        for ((&connection, before), now) in self.connections.iter().zip(&*shown).zip(sights) {
            let mut visibility =
                self.server.world_mut().get_mut::<ClientVisibility>(connection).expect("every client is authorised");
            for (these, those, is_visible) in [(before, now, false), (now, before, true)] {
                for &body in these.iter().filter(|body| those.binary_search(body).is_err()) {
                    visibility.set(self.entities[body], *bit, is_visible);
                }
            }
        }
        shown.clone_from(sights);
    }
}

fn plugins() -> PluginGroupBuilder {
    RepliconPlugins.set(RepliconSharedPlugin { auth_method: AuthMethod::None })
}

/// Bevy is built without `multi_threaded`, so all its systems run on the calling thread.
fn app(replicon: PluginGroupBuilder) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, StatesPlugin, replicon)).replicate_with(RuleFns::new(write, read)).finish();
    app
}

fn pack(quantisers: &[Quantiser; 7], Body { position, velocity, yaw }: &Body) -> Packed {
    let values = [position.x, position.y, position.z, velocity.x, velocity.y, velocity.z, *yaw];
    let bits = quantisers.iter().zip(values).fold(0, |bits: u128, (quantiser, value)| {
        bits << quantiser.bits() | u128::from(quantiser.encode(value).unwrap_or_else(|clamped| clamped.nearest))
    });
    let [bytes @ .., _, _] = bits.to_le_bytes();
    Packed(bytes)
}

fn write(_: &mut SerializeCtx, Packed(bytes): &Packed, message: &mut Vec<u8>) -> Result<()> {
    message.extend_from_slice(bytes);
    Ok(())
}

fn read(_: &mut WriteCtx, message: &mut Bytes) -> Result<Packed> {
    let mut packed = Packed([0; _]);
    message.try_copy_to_slice(&mut packed.0).map_err(|_| "a state is cut short")?;
    DECODED.fetch_add(1, Relaxed);
    Ok(packed)
}
