use std::collections::BTreeMap;
use std::time::Duration;

use surefoot_wire::Value;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Client, ClientId, Conditions, Error, Link, Server};

/// A transport in memory, with a [`Link`] each way for every client.
///
/// With bad conditions and virtual time it plays repeatable matches as fast as they compute.
#[derive(Debug)]
pub struct SimulatedNetwork {
    up: Conditions,
    down: Conditions,
    seed: u64,
    /// Up and down.
    links: BTreeMap<ClientId, [Link; 2]>,
}

impl SimulatedNetwork {
    /// A network that treats datagrams to the server as `up` says, and those from it as `down` says.
    pub fn new(up: Conditions, down: Conditions, seed: u64) -> Result<Self, Error> {
        let mut network = Self { up, down, seed, links: BTreeMap::new() };
        network.set_conditions(up, down)?;
        Ok(network)
    }

    /// Changes the conditions of every link, for what is sent from now on.
    pub fn set_conditions(&mut self, up: Conditions, down: Conditions) -> Result<(), Error> {
        up.validate()?;
        down.validate()?;
        (self.up, self.down) = (up, down);
        for [up_link, down_link] in self.links.values_mut() {
            up_link.set_conditions(up)?;
            down_link.set_conditions(down)?;
        }
        Ok(())
    }

    /// Takes the datagrams that the server and one client have to send, and delivers those that are due between them.
    ///
    /// Call it for each client in every frame, after [`Server::connect`] with the same `id`.
    pub fn exchange(
        &mut self,
        now: Duration,
        server: &mut Server<impl Value>,
        id: ClientId,
        client: &mut Client<impl Value>,
    ) {
        let [up, down] = self.links.entry(id).or_insert_with(|| {
            let seed = xxh3_64_with_seed(&id.0.to_le_bytes(), self.seed);
            [Link::unchecked(self.up, seed), Link::unchecked(self.down, !seed)]
        });
        while let Some(datagram) = server.poll_datagram(id) {
            down.send(now, datagram);
        }
        while let Some(datagram) = client.poll_datagram(now) {
            up.send(now, datagram);
        }
        while let Some(datagram) = up.receive(now) {
            server.handle_datagram(now, id, datagram);
        }
        while let Some(datagram) = down.receive(now) {
            client.handle_datagram(now, datagram);
        }
    }

    /// Forgets the links of a client that has left, with what is on them.
    pub fn remove(&mut self, id: ClientId) {
        self.links.remove(&id);
    }
}
