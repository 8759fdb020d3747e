//! What players are called and coloured. Both follow from the id, unless a player gives a name.

use std::collections::{BTreeMap, VecDeque};

use surefoot::net::{self, Channel, Client, ClientId, Delivery, Direction, Protocol, Server};
use surefoot::wire::{Text, Value};

const COLOURS: [(&str, u32); 11] = [
    ("Red", 0xf0484e),
    ("Orange", 0xff8a2b),
    ("Gold", 0xffcc33),
    ("Lime", 0x9bdc3c),
    ("Green", 0x2fc46f),
    ("Teal", 0x1fc7c1),
    ("Sky", 0x45b1ff),
    ("Blue", 0x4d74ff),
    ("Violet", 0x9a63ff),
    ("Orchid", 0xd95cf0),
    ("Pink", 0xff69a8),
];
const ANIMALS: [&str; 13] =
    ["Ibex", "Gecko", "Lynx", "Yak", "Lemur", "Puma", "Goat", "Llama", "Pika", "Hare", "Mule", "Fox", "Tahr"];

/// A client never hears that a player has left, so it keeps only so many names.
const MAX_REMEMBERED: usize = 4096;

type Name = Text<32>;

/// The channels that names travel on.
#[derive(Clone, Copy, Debug)]
pub struct Names {
    up: Channel<Name>,
    down: Channel<(ClientId, Name)>,
}

/// The server's side. A client is named once, and only those that have given a name, even an empty one, hear others'.
#[derive(Debug)]
pub struct Register {
    channels: Names,
    /// By order of arrival.
    entries: BTreeMap<u64, Entry>,
    arrivals: u64,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    client: ClientId,
    name: Name,
    /// The first entry that this client has not been sent.
    untold: u64,
}

/// A client's side.
#[derive(Debug)]
pub struct Roster {
    channels: Names,
    unsent: Option<Name>,
    given: BTreeMap<ClientId, Name>,
    /// The oldest first.
    order: VecDeque<ClientId>,
}

/// Such as "Teal Gecko".
pub fn usual_name(ClientId(id): ClientId) -> String {
    format!("{} {}", COLOURS[(id % 11) as usize].0, ANIMALS[(id % 13) as usize])
}

/// As `0xRRGGBB`.
pub fn colour(ClientId(id): ClientId) -> u32 {
    COLOURS[(id % 11) as usize].1
}

impl Names {
    pub(crate) fn declare(protocol: &mut Protocol<impl Value>) -> Result<Self, net::Error> {
        Ok(Self {
            up: protocol.add_channel("my name", Direction::ToServer, Delivery::Ordered)?,
            down: protocol.add_channel("names", Direction::ToClient, Delivery::Ordered)?,
        })
    }
}

impl Register {
    /// With nobody in it.
    pub fn new(channels: Names) -> Self {
        Self { channels, entries: BTreeMap::new(), arrivals: 0 }
    }

    /// Call it in every frame.
    pub fn update(&mut self, server: &mut Server<impl Value>) {
        for (client, name) in server.receive(self.channels.up) {
            if self.entries.values().all(|entry| entry.client != client) {
                self.entries.insert(self.arrivals, Entry { client, name: tidy(&name), untold: 0 });
                self.arrivals += 1;
            }
        }
        self.entries.retain(|_, entry| server.is_connected(entry.client));
        let behind = self.entries.iter().filter(|(_, entry)| entry.untold < self.arrivals);
        for (number, listener) in behind.map(|(number, entry)| (*number, *entry)).collect::<Vec<_>>() {
            let mut send =
                |entry: &Entry| server.send(self.channels.down, listener.client, &(entry.client, entry.name));
            let refused = self.entries.range(listener.untold..).find(|(_, entry)| send(entry).is_err());
            let untold = refused.map_or(self.arrivals, |(number, _)| *number);
            self.entries.insert(number, Entry { untold, ..listener });
        }
    }
}

impl Roster {
    /// For a player of this name, of which 32 bytes are kept.
    pub fn new(channels: Names, name: &str) -> Self {
        Self { channels, unsent: Some(tidy(name)), given: BTreeMap::new(), order: VecDeque::new() }
    }

    /// Call it in every frame.
    pub fn update(&mut self, client: &mut Client<impl Value>) {
        self.unsent.take_if(|name| client.id().is_some() && client.send(self.channels.up, name).is_ok());
        for (player, name) in client.receive(self.channels.down) {
            if self.given.insert(player, name).is_none() {
                self.order.push_back(player);
            }
            if self.order.len() > MAX_REMEMBERED
                && let Some(oldest) = self.order.pop_front()
            {
                self.given.remove(&oldest);
            }
        }
    }

    /// What a player has called itself, or else its usual name.
    pub fn name(&self, player: ClientId) -> String {
        self.given.get(&player).filter(|name| !name.is_empty()).map_or_else(|| usual_name(player), Name::to_string)
    }
}

/// Without what would break a line, or turn the text around it.
fn tidy(name: &str) -> Name {
    let is_harmless = |c: &char| !c.is_control() && !matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    Name::truncated(name.chars().filter(is_harmless).collect::<String>().trim())
}
