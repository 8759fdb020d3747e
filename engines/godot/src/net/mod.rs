//! The net manager. Scripts declare what travels, and the library's `Server` and `Client` do the rest.

mod budget;
mod client;
mod connections;
mod entities;
mod layout;
mod messages;
mod node;
mod plan;
mod players;
mod roster;
mod schema;
mod server;
mod session;
mod stats;
mod step;

use surefoot::net::{ClientId, Entity};

/// The owner of what no player drives.
const NOBODY: i64 = 0;
/// A listen server's own player, and the server as a peer. Godot's own multiplayer uses the same number.
const HOST: i64 = 1;

fn client_id(number: i64) -> ClientId {
    ClientId(number as u64)
}

fn client_number(ClientId(id): ClientId) -> i64 {
    id as i64
}

/// A script's integers start at 0, which must mean no entity.
fn entity_number(entity: Option<Entity>) -> i64 {
    entity.map_or(0, |entity| entity.to_bits().wrapping_add(1) as i64)
}

fn entity_of(number: i64) -> Option<Entity> {
    (number != 0).then(|| Entity::from_bits((number as u64).wrapping_sub(1)))
}
