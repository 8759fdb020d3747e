//! The side of the server that a transport uses.

use std::time::Duration;

use surefoot_wire::{BitReader, BitWriter, Value};

use super::Server;
use super::baselines::Baselines;
use super::inputs::InputQueue;
use super::peer::{Peer, Player, Stage};
use crate::error::check_room;
use crate::packet::{Acks, Dropped, Hello, PacketType, Welcome, require, write_refusal};
use crate::{ClientId, Error, Protocol, ServerEvent};

impl<I: Value> Server<I> {
    /// Opens a connection. [`ServerEvent::Joined`] follows once the client has passed the handshake.
    pub fn connect(&mut self, client: ClientId) -> Result<(), Error> {
        if self.is_connected(client) {
            return Err(Error::AlreadyConnected(client));
        }
        check_room("clients", self.peers.len(), self.settings().max_clients)?;
        self.peers.insert(client, Peer { stage: Stage::Unheard, last_heard: self.uptime.elapsed(), answered: None });
        Ok(())
    }

    /// Closes a connection, if it is open, and despawns the entities that the client owned.
    pub fn disconnect(&mut self, client: ClientId) {
        if let Some(Peer { stage: Stage::Playing(player), .. }) = self.peers.remove(&client) {
            for entity in player.owned {
                self.world.despawn(entity, self.next_frame);
            }
            self.events.push(ServerEvent::Left(client));
        }
    }

    /// Whether a connection is open. A transport should close its own when this turns `false`.
    pub fn is_connected(&self, client: ClientId) -> bool {
        self.peers.contains_key(&client)
    }

    /// The clients that have joined, in the order of their ids.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.peers.iter().filter_map(|(&client, peer)| peer.player().map(|_| client))
    }

    /// Takes a datagram from `client`. One that makes no sense is counted, and changes nothing else.
    pub fn handle_datagram(&mut self, now: Duration, client: ClientId, datagram: &[u8]) {
        let clock = self.advance_clock(now);
        let mut input = BitReader::new(datagram);
        let outcome = PacketType::read(&mut input).and_then(|packet| match packet {
            PacketType::Hello => self.handle_hello(client, clock, Hello::read(input)?),
            PacketType::Inputs => self.handle_inputs(client, clock, input),
            _ => Err(Dropped::Malformed),
        });
        self.stats.traffic.count_received(datagram, outcome);
    }

    /// The next datagram to send, and to whom. Call it until it returns `None`.
    pub fn poll_datagram(&mut self) -> Option<(ClientId, &[u8])> {
        self.outbox.pop().inspect(|(_, datagram)| self.stats.traffic.count_sent(datagram))
    }

    pub(super) fn drop_silent_clients(&mut self) {
        let Some(deadline) = self.uptime.elapsed().checked_sub(self.settings().timeout) else { return };
        let silent = self.peers.iter().filter(|(_, peer)| peer.last_heard < deadline).map(|(&client, _)| client);
        for client in silent.collect::<Vec<_>>() {
            self.disconnect(client);
        }
    }

    fn handle_hello(&mut self, client: ClientId, clock: f64, hello: Hello) -> Result<(), Dropped> {
        let peer = self.peers.get_mut(&client).ok_or(Dropped::Stale)?;
        if peer.player().is_some() || peer.answered.replace(self.tick) == Some(self.tick) {
            return Err(Dropped::Stale);
        }
        let terms = &self.protocol.rules.terms;
        if let Stage::Unheard = peer.stage {
            peer.stage = Stage::Welcomed;
            if let Some(mismatch) = terms.compare(&hello.terms) {
                peer.stage = Stage::Refused;
                self.events.push(ServerEvent::Refused(client, mismatch));
            }
        }
        self.outbox.push(client, |bytes| match peer.stage {
            Stage::Refused => write_refusal(terms, &mut BitWriter::new(bytes)),
            _ => Welcome { stamp: hello.stamp, client, clock }.write(&mut BitWriter::new(bytes)),
        });
        Ok(())
    }

    fn handle_inputs(&mut self, client: ClientId, clock: f64, mut input: BitReader<'_>) -> Result<(), Dropped> {
        let Protocol { rules, input: codec } = &self.protocol;
        let peer = self.peers.get_mut(&client).ok_or(Dropped::Stale)?;
        require(matches!(peer.stage, Stage::Welcomed | Stage::Playing(_)))?;
        let acks = Acks::read(peer.player().map_or(0, |player| player.baselines.last_sent), &mut input)?;
        self.batch.read(&rules.settings, codec, self.tick, input)?;

        peer.last_heard = self.uptime.elapsed();
        if let Stage::Welcomed = peer.stage {
            let inputs = InputQueue::new(&rules.settings, &codec.neutral, self.tick, &self.batch);
            let player = Player { inputs, baselines: Baselines::default(), owned: Vec::new(), first_slot: 0 };
            peer.stage = Stage::Playing(Box::new(player));
            self.events.push(ServerEvent::Joined(client));
        }
        if let Some(player) = peer.player_mut() {
            player.inputs.receive(&self.batch, clock);
            acks.sequences().for_each(|sequence| player.baselines.acknowledge(sequence));
        }
        Ok(())
    }
}
