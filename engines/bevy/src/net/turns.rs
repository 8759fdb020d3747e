//! Turns a player's view when the server turns its character. Each command says where it looks, so the state cannot.

use bevy::prelude::*;
use surefoot::motion::Look;
use surefoot::net::{Channel, Delivery, Direction, Error, Protocol};

use super::components::NetPlayer;
use super::{HOST, NetClient, NetEntities, NetId, NetInput, NetOwner, NetServer};
use crate::characters::Trail;
use crate::{MovementState, SurefootError};

/// As many as a client can own.
const MAX_WAITING: usize = 64;

#[derive(Resource)]
pub(super) struct Turns {
    channel: Channel<(NetId, Look)>,
    /// A turn can come before its entity.
    waiting: Vec<(NetId, Look)>,
}

impl Turns {
    pub(super) fn new(protocol: &mut Protocol<impl NetInput>) -> Result<Self, Error> {
        Ok(Self {
            channel: protocol.add_channel("turns", Direction::ToClient, Delivery::Ordered)?,
            waiting: Vec::new(),
        })
    }
}

pub(super) fn send<S: MovementState, I: NetInput>(
    (mut server, turns): (ResMut<NetServer<I>>, Res<Turns>),
    mut players: Query<(&mut Trail<S>, &NetId, &NetOwner), With<NetPlayer>>,
    mut commands: Commands,
) {
    for (mut trail, &id, owner) in players.iter_mut().filter(|(.., owner)| owner.0 != HOST) {
        if let Some(Err(error)) = trail.turned.take().map(|look| server.send(turns.channel, owner.0, &(id, look))) {
            SurefootError::new(error).report(&mut commands);
        }
    }
}

pub(super) fn receive<S: MovementState, I: NetInput>(
    (mut client, mut turns): (ResMut<NetClient<I>>, ResMut<Turns>),
    entities: Res<NetEntities>,
    mut trails: Query<&mut Trail<S>>,
) {
    let Turns { channel, waiting } = &mut *turns;
    waiting.extend(client.receive(*channel));
    waiting.retain(|&(id, look)| {
        let trail = entities.get(id).and_then(|entity| trails.get_mut(entity).ok());
        trail.map(|mut trail| trail.turned = Some(look)).is_none()
    });
    waiting.drain(..waiting.len().saturating_sub(MAX_WAITING));
}
