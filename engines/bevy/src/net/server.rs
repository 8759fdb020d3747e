//! A server's tick: receive, step, send.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy::ecs::world::CommandQueue;
use bevy::prelude::*;
use surefoot::motion::Command;
use surefoot::net::{ClientId, Kind, Seen, Server, ServerEvent, Tick};
use surefoot::transport::UdpServer;

use super::kinds::Kinds;
use super::roster::Roster;
use super::session::{sample_input, stop};
use super::step::Context;
use super::{
    ClientJoined, ClientLeft, HOST, NetBundle, NetClock, NetInput, NetRole, NetStep, ServerReport, StopReason,
};
use crate::SurefootError;
use crate::schedule::{PendingEffects, lend};

/// The library's server, while this app is one. It has statistics, interest, priorities and `disconnect`.
#[derive(Resource)]
pub struct NetServer<I: NetInput = Command> {
    pub(super) server: Server<I>,
    socket: Option<UdpServer>,
    pub(super) kinds: Kinds<I>,
    pub(super) roster: Roster,
    fixed_steps: u32,
    is_open: bool,
}

/// The input of a listen server's own player, in this tick.
#[derive(Resource, Default)]
pub(super) struct HostInput<I: NetInput>(pub(super) I);

impl<I: NetInput> NetServer<I> {
    pub(super) fn new(mut server: Server<I>, socket: Option<UdpServer>, kinds: Kinds<I>) -> Self {
        // Its clock starts with the first reading.
        server.next_tick(Duration::ZERO);
        Self { server, socket, kinds, roster: default(), fixed_steps: 0, is_open: false }
    }

    /// The time to give it with datagrams from a transport of your own. It counts fixed steps, so that each is one tick.
    pub fn now(&self) -> Duration {
        // Just past the tick's start, whatever the rounding.
        Duration::from_secs(self.fixed_steps.into()) / self.settings().tick_rate + Duration::from_micros(1)
    }

    /// The library's kind of these components, if they were declared.
    pub fn kind<B: NetBundle>(&self) -> Option<Kind<B>> {
        self.kinds.table.get()
    }

    /// The entities of a kind as a player saw them, for judging its shot: `tick` is the step's, and `seen` came in the
    /// input from the [`NetClock`]. The player's own are left out. The host sees the present.
    pub fn past<B: NetBundle>(&self, client: ClientId, tick: Tick, seen: Seen) -> Vec<(Entity, B)> {
        let Some(kind) = self.kind::<B>() else { return Vec::new() };
        let of_other = |(id, components)| {
            let member = self.roster.members.get(&id).filter(|member| member.owner != Some(client))?;
            Some((member.entity, components))
        };
        match client {
            HOST => self.server.entities(kind).filter_map(of_other).collect(),
            _ => self.server.past(client, tick, seen).entities(kind).filter_map(of_other).collect(),
        }
    }
}

impl<I: NetInput> fmt::Debug for NetServer<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NetServer").field(&self.server).finish()
    }
}

impl<I: NetInput> Deref for NetServer<I> {
    type Target = Server<I>;

    fn deref(&self) -> &Server<I> {
        &self.server
    }
}

impl<I: NetInput> DerefMut for NetServer<I> {
    fn deref_mut(&mut self) -> &mut Server<I> {
        &mut self.server
    }
}

pub(super) fn receive<I: NetInput>(mut end: ResMut<NetServer<I>>, mut commands: Commands) {
    end.fixed_steps = end.fixed_steps.wrapping_add(1);
    let (now, NetServer { server, socket, .. }) = (end.now(), &mut *end);
    if let Some(Err(error)) = socket.as_mut().map(|socket| socket.receive(now, server)) {
        return commands.queue(move |world: &mut World| stop::<I>(world, StopReason::failed(error)));
    }
    while let Some(event) = server.poll_event() {
        match &event {
            ServerEvent::Joined { client: HOST, .. } => {
                SurefootError::new("a client was turned away for having the id 0, which is the host's")
                    .report(&mut commands);
                server.disconnect(HOST);
            }
            ServerEvent::Left { client: HOST, .. } => {}
            &ServerEvent::Joined { client, .. } => commands.trigger(ClientJoined { client }),
            &ServerEvent::Left { client, departure, .. } => commands.trigger(ClientLeft { client, departure }),
            ServerEvent::Refused { client, mismatch, .. } => warn!("client {client} was refused: {mismatch}"),
            ServerEvent::OutOfRange { message, .. } => warn!("{message}"),
            _ => {}
        }
        commands.write_message(ServerReport(event));
    }
}

pub(super) fn open_tick<I: NetInput>(mut end: ResMut<NetServer<I>>, mut clock: ResMut<NetClock>) {
    let now = end.now();
    end.is_open = end.is_open || end.server.next_tick(now);
    clock.tick = end.tick();
}

pub(super) fn sample_host_input<I: NetInput>(world: &mut World) {
    if *world.resource::<NetRole>() == NetRole::ListenServer {
        let input = sample_input::<I>(world);
        world.insert_resource(HostInput(input));
    }
}

/// The host's entities go first, so that the others meet them where they now are.
pub(super) fn step_host<I: NetInput>(world: &mut World) {
    let mut effects = CommandQueue::default();
    lend(world, |end: &mut NetServer<I>, world, commands| {
        let (input, tick, dt) =
            (&world.resource::<HostInput<I>>().0, end.tick(), 1.0 / end.settings().tick_rate as f32);
        for (&id, member) in end.roster.members.iter().filter(|(_, member)| member.owner == Some(HOST)) {
            let Ok(own) = world.get_entity(member.entity) else { continue };
            let (entity, kinds, effects) = (Some(member.entity), &end.kinds.table, Commands::new(&mut effects, world));
            let step =
                &mut NetStep { input, tick, dt, owner: HOST, entity, world, step: None, kinds, commands: effects };
            end.kinds.list[member.kind].host(id, own, step, commands);
        }
    });
    world.resource_mut::<PendingEffects>().append(&mut effects);
}

pub(super) fn step_clients<I: NetInput>(world: &mut World) {
    let mut effects = CommandQueue::default();
    lend(world, |NetServer { server, kinds, roster, .. }: &mut NetServer<I>, world, commands| {
        let context = &mut Context { world, kinds: &kinds.table, commands: Commands::new(&mut effects, world) };
        kinds.list.iter().for_each(|kind| kind.serve(server, context));
        roster.pull(server, kinds, commands);
    });

    world.resource_mut::<PendingEffects>().append(&mut effects);
}

pub(super) fn close_tick<I: NetInput>(mut end: ResMut<NetServer<I>>) {
    let now = end.now();
    let NetServer { server, socket, is_open, .. } = &mut *end;
    // Another opens only if a transport has given it a later time than its own.
    *is_open = server.next_tick(now);
    socket.iter_mut().for_each(|socket| socket.send(server));
}
