//! Stands in for the sockets, alike for both contenders.

use std::collections::VecDeque;
use std::ops::Range;

/// Clients' answers take from one snapshot up to this many, so round trips are 50, 100 and 150 ms.
const LONGEST_TRIP: usize = 3;

/// Packets, each with its client and channel, copied end to end.
#[derive(Default)]
pub struct Sack {
    packets: Vec<(usize, usize, Range<usize>)>,
    bytes: Vec<u8>,
}

/// What goes down arrives at once, and what goes up takes the whole round trip.
pub struct Post {
    pub down: Sack,
    /// The first is due.
    up: VecDeque<Sack>,
}

impl Sack {
    pub fn push(&mut self, client: usize, channel: usize, packet: &[u8]) {
        self.packets.push((client, channel, self.bytes.len()..self.bytes.len() + packet.len()));
        self.bytes.extend_from_slice(packet);
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, usize, &[u8])> {
        self.packets.iter().map(|(client, channel, range)| (*client, *channel, &self.bytes[range.clone()]))
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    pub fn clear(&mut self) {
        self.packets.clear();
        self.bytes.clear();
    }
}

impl Post {
    pub fn new() -> Self {
        Self { down: Sack::default(), up: (0..LONGEST_TRIP).map(|_| Sack::default()).collect() }
    }

    pub fn send_up(&mut self, client: usize, channel: usize, packet: &[u8]) {
        self.up[client % LONGEST_TRIP].push(client, channel, packet);
    }

    /// What has come up for this snapshot. Call it once for each.
    pub fn collect(&mut self) -> Sack {
        self.up.push_back(Sack::default());
        self.up.pop_front().unwrap_or_default()
    }
}
