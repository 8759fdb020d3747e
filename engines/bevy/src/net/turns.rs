//! Turns a player's view when the server turns its character. Each command says where it looks, so the state cannot.

use bevy::prelude::*;
use surefoot::motion::Look;

use super::components::NetPlayer;
use super::{HOST, NetClient, NetEntities, NetId, NetInput, NetOwner, NetServer};
use crate::characters::Trail;
use crate::colliders::Alike;
use crate::{CharacterState, CollisionWorld, SurefootError};

/// As many as a client can own.
const MAX_WAITING: usize = 64;

/// The turns that have come before their entities.
#[derive(Resource, Default)]
pub(super) struct EarlyTurns(Vec<(NetId, Look)>);

pub(super) fn send<I: NetInput>(
    (mut server, solids): (ResMut<NetServer<I>>, Res<CollisionWorld>),
    mut trails: Query<(&mut Trail<CharacterState>, &NetId, &NetOwner), With<NetPlayer>>,
    mut commands: Commands,
) {
    let Some(players) = solids.ledger().players() else { return };
    for (mut trail, id, _) in trails.iter_mut().filter(|(.., owner)| owner.0 != HOST) {
        if let Some(Err(error)) = trail.turned.take().map(|look| players.turn_view(&mut **server, id.0, look)) {
            SurefootError::new(error).report(&mut commands);
        }
    }
}

pub(super) fn receive<I: NetInput>(
    (mut client, solids): (ResMut<NetClient<I>>, Res<CollisionWorld>),
    (mut early, entities): (ResMut<EarlyTurns>, Res<NetEntities>),
    mut trails: Query<&mut Trail<CharacterState>>,
) {
    let (Some(players), EarlyTurns(waiting)) = (solids.ledger().players(), &mut *early) else { return };
    waiting.extend(players.turned_views(&mut **client).into_iter().map(|(id, look)| (NetId(id), look)));
    waiting.retain(|&(id, look)| {
        let trail = entities.get(id).and_then(|entity| trails.get_mut(entity).ok());
        trail.map(|mut trail| trail.turned = Some(look)).is_none()
    });
    waiting.drain(..waiting.len().saturating_sub(MAX_WAITING));
}
