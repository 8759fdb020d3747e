//! The side of the server that a transport uses.

use std::time::Duration;

use surefoot_wire::{BitReader, BitWriter, Value};

use super::Server;
use super::inputs::InputQueue;
use super::peer::{Peer, Player, Stage};
use super::prefetch::prefetch;
use crate::error::check_room;
use crate::packet::{Acks, Dropped, Hello, PacketType, Welcome, open, read_corrections, require, write_refusal};
use crate::{Client, ClientId, Departure, Error, MessageStats, Protocol, ServerEvent, Settings, Tick};

/// Clients that have left, whose last messages still wait to be received.
const MAX_DEPARTED: usize = 64;

impl<I: Value> Server<I> {
    /// Opens a connection. [`ServerEvent::Joined`] follows once the client has passed the handshake.
    pub fn connect(&mut self, client: ClientId) -> Result<(), Error> {
        self.connect_limited(client, self.settings().max_datagram)
    }

    /// Like [`connect`](Self::connect), for a transport that carries at most `max_datagram` bytes to this client, from
    /// 256. It fails if the state of some kind would not fit.
    pub fn connect_limited(&mut self, client: ClientId, max_datagram: usize) -> Result<(), Error> {
        if self.is_connected(client) {
            return Err(Error::AlreadyConnected(client));
        }
        check_room("clients", self.peers.len(), self.settings().max_clients)?;
        let max_datagram = max_datagram.min(self.settings().max_datagram);
        self.protocol.rules.check_all_fit(max_datagram)?;
        self.peers.insert(client, Peer::new(self.protocol.settings(), max_datagram, self.uptime.elapsed()));
        Ok(())
    }

    /// Changes [`Settings::max_clients`]. Those who are connected stay.
    pub fn set_max_clients(&mut self, max_clients: usize) -> Result<(), Error> {
        let settings = Settings { max_clients, ..*self.settings() };
        settings.validate().map(|()| self.protocol.rules.settings = settings)
    }

    /// Closes a connection, if it is open. Messages that are still [`pending`](Self::pending) for the client are lost.
    pub fn disconnect(&mut self, client: ClientId) {
        self.close(client, Departure::Disconnected);
    }

    fn close(&mut self, client: ClientId, departure: Departure) {
        let Some(peer) = self.peers.remove(client) else { return };
        self.stats += peer.stats();
        let Stage::Playing(player) = peer.stage else { return };
        let Player { owned, mut mailbox, turn, .. } = *player;
        self.turns.give_back(turn);
        self.estates.extend((!owned.is_empty()).then_some((client, owned)));
        self.events.announce(ServerEvent::Left { client, departure });
        self.note(|recorder, _| recorder.leave(client));
        if mailbox.has_unread() {
            mailbox.stats = MessageStats::default();
            self.departed.drain(..(self.departed.len() + 1).saturating_sub(MAX_DEPARTED));
            self.departed.push_back((client, mailbox));
        }
    }

    /// Whether a connection is open. A transport should close its own when this turns `false`.
    pub fn is_connected(&self, client: ClientId) -> bool {
        self.peers.get(client).is_some()
    }

    /// The clients that have joined, in the order of their ids.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.peers.iter().filter(|(_, peer)| peer.player().is_some()).map(|(client, _)| client)
    }

    /// Takes a datagram from `client`. One that makes no sense is counted, and changes nothing else.
    pub fn handle_datagram(&mut self, now: Duration, client: ClientId, datagram: &[u8]) {
        let clock = self.advance_clock(now);
        let Some(place) = self.peers.place_of(client) else {
            return self.stats.traffic.count_received(datagram, Err(Dropped::Stale));
        };
        let outcome = self.read_datagram(client, place, clock, datagram);
        self.peers.as_mut_slice()[place].traffic.count_received(datagram, outcome);
    }

    /// The next datagram to send to `client`. Call it after each frame's ticks, until it returns `None`.
    pub fn poll_datagram(&mut self, client: ClientId) -> Option<&[u8]> {
        let Peer { outbox, traffic, .. } = self.peers.get_mut(client)?;
        outbox.pop().inspect(|datagram| traffic.count_sent(datagram))
    }

    /// Trades datagrams with a client in this process, such as the host of a listen server. Call it in every frame, after
    /// [`connect`](Self::connect) with an `id` that no other transport uses.
    pub fn exchange_locally(&mut self, now: Duration, id: ClientId, client: &mut Client<impl Value>) {
        while let Some(datagram) = client.poll_datagram(now) {
            self.handle_datagram(now, id, datagram);
        }
        while let Some(datagram) = self.poll_datagram(id) {
            client.handle_datagram(now, datagram);
        }
    }

    pub(super) fn drop_silent_clients(&mut self) {
        let Some(deadline) = self.uptime.elapsed().checked_sub(self.settings().timeout) else { return };
        let silent = self.peers.iter().filter(|(_, peer)| peer.last_heard < deadline).map(|(client, _)| client);
        for client in silent.collect::<Vec<_>>() {
            self.close(client, Departure::TimedOut);
        }
    }

    pub(super) fn despawn_estates(&mut self) {
        std::mem::take(&mut self.estates)
            .into_iter()
            .flat_map(|(_, owned)| owned)
            .for_each(|entity| _ = self.despawn(entity));
    }

    /// `place` is the client's among the peers.
    fn read_datagram(&mut self, client: ClientId, place: usize, clock: f64, datagram: &[u8]) -> Result<(), Dropped> {
        let (peer, now) = (&mut self.peers.as_mut_slice()[place], self.uptime.elapsed());
        if let Some(Player { inputs, sent, chart, tracked, receipts, .. }) = peer.player() {
            prefetch(sent);
            prefetch(inputs);
            prefetch(&chart.now);
            prefetch(tracked);
            prefetch(receipts);
        }
        if !peer.datagrams.admit(now, 1) {
            return Err(Dropped::Throttled);
        }
        let mut input = open(datagram)?;
        match PacketType::read(&mut input)? {
            PacketType::Hello => self.handle_hello(client, place, clock, Hello::read(input)?),
            PacketType::Inputs => self.handle_inputs(client, place, clock, input),
            PacketType::Messages => {
                let player = peer.player_mut().ok_or(Dropped::Malformed)?;
                if !player.upload.admit(now, datagram.len()) {
                    return Err(Dropped::Throttled);
                }
                player.mailbox.read(&self.protocol.rules, now, input)
            }
            _ => Err(Dropped::Malformed),
        }
    }

    fn handle_hello(&mut self, client: ClientId, place: usize, clock: f64, hello: Hello) -> Result<(), Dropped> {
        let peer = &mut self.peers.as_mut_slice()[place];
        if peer.player().is_some() || peer.answered.replace(self.tick) == Some(self.tick) {
            return Err(Dropped::Stale);
        }
        let terms = &self.protocol.rules.terms;
        if let Stage::Unheard = peer.stage {
            peer.stage = Stage::Welcomed;
            if let Some(mismatch) = terms.compare(&hello.terms) {
                peer.stage = Stage::Refused;
                self.events.announce(ServerEvent::Refused { client, mismatch });
            }
        }
        peer.outbox.age();
        peer.outbox.push(|bytes| match peer.stage {
            Stage::Refused => write_refusal(terms, peer.max_datagram, &mut BitWriter::new(bytes)),
            _ => Welcome { stamp: hello.stamp, client, clock }.write(&mut BitWriter::new(bytes)),
        });
        Ok(())
    }

    fn handle_inputs(
        &mut self,
        client: ClientId,
        place: usize,
        clock: f64,
        mut input: BitReader<'_>,
    ) -> Result<(), Dropped> {
        let (Protocol { rules, input: codec }, now) = (&self.protocol, self.uptime.elapsed());
        let peer = &mut self.peers.as_mut_slice()[place];
        require(matches!(peer.stage, Stage::Welcomed | Stage::Playing(_)))?;
        let (corrections, has_leapt) = (read_corrections(&mut input)?, input.read_bool()?);
        let acks = Acks::read(peer.player().map_or(0, |player| player.sent.last_sent), &mut input)?;
        if let Some(player) = peer.player() {
            player.inputs.prefetch(Tick(player.inputs.newest.0 + 1));
            if acks.sequences().next().is_some_and(|newest| player.sent.is_news(newest)) {
                player.prefetch_records();
            }
        }
        self.batch.read(&rules.settings, codec, self.tick, input)?;

        peer.last_heard = now;
        if let Stage::Welcomed = peer.stage {
            let inputs = InputQueue::new(&rules.settings, &codec.neutral, self.tick, &self.batch);
            let turn = self.turns.take(&rules.settings);
            peer.stage = Stage::Playing(Box::new(Player::new(rules, client, inputs, turn, peer.max_datagram)));
            self.events.announce(ServerEvent::Joined { client });
            self.note(|recorder, server| recorder.join(server, client));
        }
        let Some(player) = self.peers.as_mut_slice()[place].player_mut() else { return Ok(()) };
        if let Some(corrections) = corrections {
            player.stats.corrections.catch_up(corrections);
            player.chart.now.diverged = player.stats.corrections.unexplained;
        }
        if player.inputs.receive(&self.batch, clock) {
            player.chart.note_margin(player.inputs.margin / f64::from(self.protocol.settings().tick_rate), has_leapt);
        }
        for sequence in acks.sequences() {
            if let Some((datagram, indices)) = player.sent.acknowledge(sequence, now) {
                indices.into_iter().for_each(|run| player.tracked.acknowledge(datagram.frame, run));
                player.receipts.acknowledge(datagram.receipts_end);
            }
        }
        Ok(())
    }
}
