//! Surefoot's server, with real clients.

use std::time::Duration;

use anyhow::Result;
use surefoot::net::{Client, ClientId, Entity, Kind, Protocol, Reach, Server, Settings};

use super::post::{Post, Sack};
use super::race::{Contender, Sights};
use super::workload::{Body, RADIUS, SNAPSHOT_RATE, Workload};

/// Nothing this far off is within interest, even just before a refresh.
const OUT_OF_SIGHT: f32 = 1.5 * RADIUS;

pub struct Ours {
    server: Server<()>,
    clients: Vec<Client<()>>,
    kind: Kind<Body>,
    entities: Vec<Entity>,
    now: Duration,
}

impl Ours {
    pub fn new(workload: &Workload) -> Result<Self> {
        let mut settings = Settings::default();
        (settings.tick_rate, settings.ticks_per_snapshot, settings.budget) = (SNAPSHOT_RATE, 1, u32::MAX);
        settings.reach = if workload.case.has_interest { Reach::Grid } else { Reach::Everything };
        settings.interest_radius = RADIUS;
        let mut protocol = Protocol::new(settings)?;
        let kind = protocol.add_kind("body")?;
        let mut server = Server::new(&protocol);
        let entities = workload.bodies.iter().map(|body| server.spawn(kind, None, body)).collect::<Result<_, _>>()?;
        (0..workload.case.clients).try_for_each(|client| server.connect(id(client)))?;
        let clients = (0..workload.case.clients).map(|_| Client::new(&protocol)).collect();
        Ok(Self { server, clients, kind, entities, now: Duration::ZERO })
    }

    /// What the server's interest let each client have in the last snapshot.
    pub fn sights(&self, workload: &Workload) -> Sights {
        let sight = |client: usize| {
            let eye = workload.bodies[client].position;
            let is_near = |body: &Body| body.position.distance_squared(eye) < OUT_OF_SIGHT * OUT_OF_SIGHT;
            (0..self.entities.len())
                .filter(|&body| !workload.case.has_interest || is_near(&workload.bodies[body]))
                .filter(|&body| self.server.is_relevant(id(client), self.entities[body]))
                .collect()
        };
        (0..self.clients.len()).map(sight).collect()
    }
}

impl Contender for Ours {
    fn name(&self) -> &'static str {
        "surefoot"
    }

    fn serve(&mut self, workload: &Workload, up: &Sack, down: &mut Sack) -> Result<()> {
        let Workload { case, bodies, .. } = workload;
        up.iter().for_each(|(client, _, datagram)| self.server.handle_datagram(self.now, id(client), datagram));
        self.now += Duration::from_secs(1) / SNAPSHOT_RATE;
        while self.server.poll_event().is_some() {}
        while self.server.next_tick(self.now) {
            if case.is_moving {
                self.entities
                    .iter()
                    .zip(bodies)
                    .try_for_each(|(&entity, body)| self.server.set(self.kind, entity, body))?;
            }
            for (client, body) in bodies[..case.clients].iter().enumerate().filter(|_| case.has_interest) {
                // This fails for a client that has yet to join.
                self.server.set_viewpoint(id(client), Some(body.position)).ok();
            }
        }
        for client in 0..case.clients {
            while let Some(datagram) = self.server.poll_datagram(id(client)) {
                down.push(client, 0, datagram);
            }
        }
        Ok(())
    }

    fn receive(&mut self, post: &mut Post) -> u64 {
        let decoded = |clients: &[Client<()>]| clients.iter().map(|client| client.stats().states_received).sum::<u64>();
        let before = decoded(&self.clients);
        post.down.iter().for_each(|(client, _, datagram)| self.clients[client].handle_datagram(self.now, datagram));
        for (number, client) in self.clients.iter_mut().enumerate() {
            while client.next_tick(self.now, |_| ()) {}
            while client.poll_event().is_some() {}
            while let Some(datagram) = client.poll_datagram(self.now) {
                post.send_up(number, 0, datagram);
            }
        }
        decoded(&self.clients) - before
    }
}

fn id(client: usize) -> ClientId {
    ClientId(client as u64)
}
