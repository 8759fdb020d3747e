use std::time::Duration;

use super::baselines::Baselines;
use super::inputs::InputQueue;
use crate::{Entity, Tick};

/// A connected client.
#[derive(Debug)]
pub(super) struct Peer {
    pub(super) stage: Stage,
    /// The uptime of the connection's start or of its last inputs. Hellos do not count, so they cannot hold a place.
    pub(super) last_heard: Duration,
    /// The tick in which a hello was last answered. One answer a tick is enough.
    pub(super) answered: Option<Tick>,
}

#[derive(Debug)]
pub(super) enum Stage {
    Unheard,
    Refused,
    /// The handshake matched, and the first inputs have yet to come.
    Welcomed,
    Playing(Box<Player>),
}

/// A client that has joined.
#[derive(Debug)]
pub(super) struct Player {
    pub(super) inputs: InputQueue,
    pub(super) baselines: Baselines,
    pub(super) owned: Vec<Entity>,
    /// Where its next snapshot starts among the slots.
    pub(super) first_slot: usize,
}

impl Peer {
    pub(super) fn player(&self) -> Option<&Player> {
        match &self.stage {
            Stage::Playing(player) => Some(player),
            _ => None,
        }
    }

    pub(super) fn player_mut(&mut self) -> Option<&mut Player> {
        match &mut self.stage {
            Stage::Playing(player) => Some(player),
            _ => None,
        }
    }
}
