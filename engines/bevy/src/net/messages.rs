//! The netcode's channels as Bevy's messages. The host's go round within the app, so one set of systems serves every role.

use bevy::prelude::*;
use surefoot::net::{Channel, ClientId, Direction};
use surefoot::wire::Wire;

use super::{HOST, NetClient, NetInput, NetPhase, NetRole, NetServer};
use crate::SurefootError;
use crate::schedule::InTurn;

/// Write this on a client or a listen server, and the server reads a [`FromClient`].
#[derive(Message, Clone, Debug, PartialEq, Eq, Deref)]
pub struct ToServer<M: Send + Sync + 'static>(pub M);

/// What a player sent. A client can send any value of `M`, so check it.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FromClient<M: Send + Sync + 'static> {
    /// Who sent it.
    pub client: ClientId,
    /// What.
    pub message: M,
}

/// Write this on a server, and the players read a [`FromServer`].
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToClients<M: Send + Sync + 'static> {
    /// To every player.
    All(M),
    /// To one.
    Only(ClientId, M),
    /// To all the others.
    Except(ClientId, M),
}

/// What the server sent.
#[derive(Message, Clone, Debug, PartialEq, Eq, Deref)]
pub struct FromServer<M: Send + Sync + 'static>(pub M);

#[derive(Resource)]
pub(super) struct ChannelOf<M: Send + Sync + 'static>(pub(super) Channel<M>);

pub(super) fn add_systems<M: Wire + Send + Sync + 'static, I: NetInput>(app: &mut App, direction: Direction) {
    if direction != Direction::ToClient {
        app.add_message::<ToServer<M>>()
            .add_message::<FromClient<M>>()
            .in_turn(RunFixedMainLoop, NetPhase::Received, send_up::<M, I>)
            .in_turn(FixedPreUpdate, NetPhase::Opened, receive_up::<M, I>);
    }
    if direction != Direction::ToServer {
        app.add_message::<ToClients<M>>()
            .add_message::<FromServer<M>>()
            .in_turn(FixedPostUpdate, NetPhase::Closing, send_down::<M, I>)
            .in_turn(RunFixedMainLoop, NetPhase::Received, receive_down::<M, I>);
    }
}

fn send_up<M: Send + Sync + 'static, I: NetInput>(
    mut client: ResMut<NetClient<I>>,
    channel: Res<ChannelOf<M>>,
    mut outbox: ResMut<Messages<ToServer<M>>>,
    mut commands: Commands,
) {
    let errors = outbox.drain().filter_map(|message| client.send(channel.0, &message.0).err());
    errors.for_each(|error| SurefootError::new(error).report(&mut commands));
}

fn receive_up<M: Send + Sync + 'static, I: NetInput>(
    (mut server, role): (ResMut<NetServer<I>>, Res<NetRole>),
    channel: Res<ChannelOf<M>>,
    mut of_host: ResMut<Messages<ToServer<M>>>,
    mut inbox: MessageWriter<FromClient<M>>,
) {
    let of_host = of_host.drain().filter(|_| *role == NetRole::ListenServer).map(|message| (HOST, message.0));
    inbox.write_batch(of_host.chain(server.receive(channel.0)).map(|(client, message)| FromClient { client, message }));
}

fn send_down<M: Send + Sync + 'static, I: NetInput>(
    (mut server, role): (ResMut<NetServer<I>>, Res<NetRole>),
    channel: Res<ChannelOf<M>>,
    mut outbox: ResMut<Messages<ToClients<M>>>,
    mut to_host: MessageWriter<FromServer<M>>,
    mut commands: Commands,
) {
    for letter in outbox.drain() {
        let is_for = |client: ClientId| match letter {
            ToClients::All(_) => true,
            ToClients::Only(one, _) => client == one,
            ToClients::Except(one, _) => client != one,
        };
        let (clients, is_for_host): (Vec<_>, _) =
            (server.clients().filter(|&client| is_for(client)).collect(), is_for(HOST));
        let (ToClients::All(message) | ToClients::Only(_, message) | ToClients::Except(_, message)) = letter;
        let errors = clients.into_iter().filter_map(|client| server.send(channel.0, client, &message).err());
        errors.for_each(|error| SurefootError::new(error).report(&mut commands));
        if is_for_host && *role == NetRole::ListenServer {
            to_host.write(FromServer(message));
        }
    }
}

fn receive_down<M: Send + Sync + 'static, I: NetInput>(
    mut client: ResMut<NetClient<I>>,
    channel: Res<ChannelOf<M>>,
    mut inbox: MessageWriter<FromServer<M>>,
) {
    inbox.write_batch(client.receive(channel.0).into_iter().map(FromServer));
}
