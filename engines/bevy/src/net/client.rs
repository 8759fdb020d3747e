//! A client's frame: receive, predict, send, and show.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy::ecs::world::CommandQueue;
use bevy::prelude::*;
use surefoot::motion::Command;
use surefoot::net::{self, Cause, Client, ClientEvent, ClientId, Kind, Status};
use surefoot::transport::UdpClient;

use super::components::mark;
use super::kinds::Kinds;
use super::session::{sample_input, stop};
use super::step::Context;
use super::{
    ClientReport, Connected, LocallyOwned, NetBundle, NetClock, NetId, NetInput, NetOwner, Replica, StopReason,
};
use crate::characters::Pace;
use crate::schedule::lend;

/// The library's client, while this app is one. It has the status, statistics and a diagnosis of the connection.
///
/// A transport of your own gives it `Time<Real>::elapsed` as the time.
#[derive(Resource)]
pub struct NetClient<I: NetInput = Command> {
    client: Client<I>,
    socket: Option<UdpClient>,
    kinds: Kinds<I>,
    copies: BTreeMap<net::Entity, Copied>,
    has_joined: bool,
}

struct Copied {
    entity: Entity,
    owner: Option<ClientId>,
    is_shown: bool,
}

impl<I: NetInput> NetClient<I> {
    pub(super) fn new(client: Client<I>, socket: Option<UdpClient>, kinds: Kinds<I>) -> Self {
        Self { client, socket, kinds, copies: default(), has_joined: false }
    }

    /// The library's kind of these components, if they were declared. With it, `predicted` gives their exact state.
    pub fn kind<B: NetBundle>(&self) -> Option<Kind<B>> {
        self.kinds.table.get()
    }

    fn take_events(&mut self, commands: &mut Commands) {
        if let Some(client) = self.client.id().filter(|_| !self.has_joined) {
            self.has_joined = true;
            commands.trigger(Connected { client });
        }
        while let Some(event) = self.client.poll_event() {
            match &event {
                &ClientEvent::Confirmed { provisional, entity: id, .. } => {
                    if let Some(copy) = self.copies.remove(&provisional) {
                        commands.entity(copy.entity).try_insert(NetId(id));
                        // The server's own may have been shown first.
                        self.copies.insert(id, copy).inspect(|twin| commands.entity(twin.entity).try_despawn());
                    }
                }
                ClientEvent::Corrected(correction) if correction.cause == Cause::Unexplained => {
                    warn_once!("a predicted step differs from the server's: {correction}");
                }
                ClientEvent::InputOutOfRange { message, .. } => warn!("{message}"),
                _ => {}
            }
            commands.write_message(ClientReport(event));
        }
    }

    fn show(&mut self, world: &World, commands: &mut Commands) {
        let Self { client, kinds, copies, .. } = self;
        let mut handed_over = Vec::new();
        copies.retain(|_, copy| world.get_entity(copy.entity).is_ok());
        for kind in &kinds.list {
            kind.show(client, commands, &mut |id, commands| {
                let fresh = || Copied { entity: commands.spawn(Replica).id(), owner: None, is_shown: false };
                let (copy, owner) = (copies.entry(id).or_insert_with(fresh), client.owner(id));
                if std::mem::replace(&mut copy.owner, owner) != owner {
                    match owner {
                        Some(owner) => commands.entity(copy.entity).try_insert(NetOwner(owner)),
                        None => commands.entity(copy.entity).try_remove::<NetOwner>(),
                    };
                    handed_over.push((copy.entity, owner == client.id()));
                }
                copy.is_shown = true;
                copy.entity
            });
        }
        // Last, so that its observers find the components.
        handed_over.into_iter().for_each(|(entity, is_own)| mark::<LocallyOwned>(commands, entity, is_own));
        let gone = copies.extract_if(.., |_, copy| !std::mem::take(&mut copy.is_shown));
        gone.for_each(|(_, copy)| commands.entity(copy.entity).try_despawn());
    }

    fn why_over(&self) -> Option<StopReason> {
        let cause = self.socket.as_ref().and_then(UdpClient::close_reason);
        match self.client.status() {
            Status::Refused(mismatch) => Some(StopReason::Refused { mismatch: mismatch.clone() }),
            Status::TimedOut => Some(StopReason::TimedOut),
            status => status.is_over().then_some(StopReason::Closed { cause }),
        }
    }
}

impl<I: NetInput> fmt::Debug for NetClient<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NetClient").field(&self.client).finish()
    }
}

impl<I: NetInput> Deref for NetClient<I> {
    type Target = Client<I>;

    fn deref(&self) -> &Client<I> {
        &self.client
    }
}

impl<I: NetInput> DerefMut for NetClient<I> {
    fn deref_mut(&mut self) -> &mut Client<I> {
        &mut self.client
    }
}

pub(super) fn receive<I: NetInput>(mut end: ResMut<NetClient<I>>, time: Res<Time<Real>>, mut commands: Commands) {
    let NetClient { client, socket, .. } = &mut *end;
    let failure = socket.as_mut().and_then(|socket| socket.receive(time.elapsed(), client).err());
    if let Some(reason) = failure.map(StopReason::failed).or_else(|| end.why_over()) {
        commands.queue(|world: &mut World| stop::<I>(world, reason));
    }
}

pub(super) fn predict<I: NetInput>(world: &mut World) {
    let (now, mut effects) = (world.resource::<Time<Real>>().elapsed(), CommandQueue::default());
    world.try_resource_scope(|world, mut end: Mut<NetClient<I>>| {
        let NetClient { client, socket, kinds, .. } = &mut *end;
        while client.next_tick(now, |tick| {
            world.resource_mut::<NetClock>().tick = tick;
            sample_input(world)
        }) {
            let context = &mut Context { world, kinds: &kinds.table, commands: Commands::new(&mut effects, world) };
            kinds.list.iter().for_each(|kind| kind.predict(client, context));
        }
        socket.iter_mut().for_each(|socket| socket.send(now, client));
        world.resource_mut::<NetClock>().seen = client.seen();
    });
    lend(world, |end: &mut NetClient<I>, world, commands| {
        end.take_events(commands);
        end.show(world, commands);
    });
    effects.apply(world);
}

pub(super) fn measure_characters<I: NetInput>(end: Res<NetClient<I>>, mut characters: Query<(&NetId, &mut Pace)>) {
    for (id, mut pace) in &mut characters {
        pace.measured =
            end.kinds.list.iter().find_map(|kind| kind.view_velocity(&end.client, id.0)).unwrap_or_default();
    }
}
