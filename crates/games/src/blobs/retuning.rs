//! Changes of the settings in mid-match. An arena has no `Players` to carry them.
//!
//! Each end uses them as soon as it has them, so for a round trip the two differ, and the server says so.

use std::collections::BTreeMap;

use serde_json::Value;
use surefoot::arena::{Arena, ArenaSettings, Motor};
use surefoot::net::{Channel, ClientId, Delivery, Direction, Server, Settings};

use super::{Blobs, Input, with_rocks};
use crate::Error;
use crate::names::Names;

/// The settings that shape the world and its pellets, and so cannot change in mid-match.
pub const WORLD_SETTINGS: [&str; 9] = [
    "width",
    "height",
    "centre_x",
    "centre_y",
    "cell_size",
    "pellets",
    "refills_per_tick",
    "pellet_mass",
    "pellet_seed",
];

/// The server's side of a change.
#[derive(Debug)]
pub(super) struct Announcement {
    channel: Channel<Vec<u8>>,
    json: Vec<u8>,
    /// The clients that were sent it, each with the last tick in which it had yet to acknowledge it.
    told: BTreeMap<ClientId, u64>,
}

impl Blobs {
    /// A match that anyone with the same [`WORLD_SETTINGS`] can join, since its host sends the others: see
    /// [`retune`](crate::Hosting::retune).
    pub fn for_people(world: &ArenaSettings) -> Result<Self, Error> {
        let mut game = Self::new(in_world(&ArenaSettings::default(), world)?, Settings::default())?;
        game.tunings = Some(game.protocol.add_bytes_channel("settings", Direction::ToClient, Delivery::Ordered)?);
        game.names = Some(Names::declare(&mut game.protocol)?);
        Ok(game)
    }

    /// A refusal changes nothing.
    pub(crate) fn adopt(&mut self, settings: &ArenaSettings) -> Result<(), Error> {
        let (settings, tick_rate) = (in_world(settings, &self.settings)?, self.protocol.settings().tick_rate);
        (self.arena, self.motor) = (with_rocks(Arena::new(&settings)?)?, Motor::new(&settings, tick_rate)?);
        self.settings = settings;
        Ok(())
    }
}

impl Announcement {
    pub(super) fn new(game: &Blobs, settings: &ArenaSettings) -> Result<Self, Error> {
        Ok(Self {
            channel: game.tunings.ok_or(Error::Fixed)?,
            json: serde_json::to_vec(settings)?,
            told: BTreeMap::new(),
        })
    }

    /// Call it in every tick. A client's predictions from before it heard are excused for a second more.
    pub(super) fn spread(&mut self, game: &Blobs, server: &mut Server<Input>) {
        let (now, clients) = (server.tick().0, server.clients().collect::<Vec<_>>());
        self.told.retain(|client, _| clients.contains(client));
        for client in clients {
            let is_waiting = server.pending(self.channel, client) > 0;
            match self.told.get_mut(&client) {
                Some(unheard) if is_waiting => *unheard = now,
                None if !is_waiting && server.send(self.channel, client, &self.json).is_ok() => {
                    self.told.insert(client, now);
                }
                _ => {}
            }
            if self.told.get(&client).is_none_or(|unheard| now <= unheard + game.ticks(1))
                && let Some(&player) = server.owned_by(client).first()
            {
                server.note_interference(player);
            }
        }
    }
}

fn in_world(settings: &ArenaSettings, world: &ArenaSettings) -> serde_json::Result<ArenaSettings> {
    let (mut settings, mut world): (Value, Value) = (serde_json::to_value(settings)?, serde_json::to_value(world)?);
    WORLD_SETTINGS.into_iter().for_each(|name| settings[name] = world[name].take());
    serde_json::from_value(settings)
}
