//! The side of the server that sends and receives messages.

use std::time::Duration;

use surefoot_wire::Value;

use super::Server;
use super::outbox::Outbox;
use super::peer::{Peer, Player};
use crate::limits::MAX_DATAGRAMS_PER_SNAPSHOT;
use crate::messages::Timing;
use crate::protocol::Rules;
use crate::{Channel, ClientId, Direction, Error};

impl<I: Value> Server<I> {
    /// Queues a message for a client that has joined. It leaves with the others at the end of a tick.
    pub fn send<M>(&mut self, channel: Channel<M>, client: ClientId, message: &M) -> Result<(), Error> {
        self.player(client)?;
        let players = self.peers.get_mut(client).and_then(Peer::player_mut);
        post(&self.protocol.rules, channel, players.into_iter(), message)
    }

    /// Queues a message for every client that has joined. [`Error::QueueFull`] lists those that it could not go to.
    pub fn broadcast<M>(&mut self, channel: Channel<M>, message: &M) -> Result<(), Error> {
        self.record(channel, message)?;
        post(&self.protocol.rules, channel, self.peers.players_mut(), message)
    }

    /// Takes the valid messages that have arrived, each with its sender, who may have left since.
    pub fn receive<M>(&mut self, channel: Channel<M>) -> Vec<(ClientId, M)> {
        let (rules, mut messages) = (&self.protocol.rules, Vec::new());
        for (client, mailbox) in &mut self.departed {
            messages.extend(std::iter::from_fn(|| Some((*client, mailbox.take(rules, channel)?))));
            self.stats.messages += std::mem::take(&mut mailbox.stats);
        }
        self.departed.retain(|(_, mailbox)| mailbox.has_unread());
        for player in self.peers.players_mut() {
            messages.extend(std::iter::from_fn(|| Some((player.id, player.mailbox.take(rules, channel)?))));
        }
        messages
    }

    /// How many of the latest messages to a client are still queued: from the oldest that it has not acknowledged, or on
    /// an unreliable channel that has not been sent.
    pub fn pending<M>(&self, channel: Channel<M>, client: ClientId) -> usize {
        self.player(client).map_or(0, |player| player.mailbox.pending(&self.protocol.rules, channel))
    }
}

fn post<'a, M>(
    rules: &Rules,
    channel: Channel<M>,
    players: impl Iterator<Item = &'a mut Player>,
    message: &M,
) -> Result<(), Error> {
    let (index, bytes) = channel.encode(rules, Direction::ToClient, message)?;
    let clients: Vec<_> =
        players.filter_map(|player| (!player.mailbox.send(rules, index, &bytes)).then_some(player.id)).collect();
    if clients.is_empty() {
        Ok(())
    } else {
        Err(Error::QueueFull { channel: rules.channels[index].name.clone(), clients })
    }
}

impl Player {
    pub(super) fn send_messages(&mut self, rules: &Rules, now: Duration, is_snapshot: bool, outbox: &mut Outbox) {
        if self.mailbox.is_quiet() {
            return;
        }
        let timing = Timing { now, round_trip: self.sent.likely_round_trip() };
        for _ in 0..MAX_DATAGRAMS_PER_SNAPSHOT {
            let (has_pieces, has_credit) = (self.mailbox.has_pieces_due(rules, timing), self.budget.messages > 0.0);
            self.budget.held_back |= has_pieces && !has_credit;
            // Bare acknowledgements are overhead, as headers are. Charged to messages, they could keep them all out.
            let account = if has_pieces && has_credit {
                &mut self.budget.messages
            } else if self.mailbox.owes_acks(now) && (is_snapshot || self.budget.snapshots > 0.0) {
                &mut self.budget.snapshots
            } else {
                return;
            };
            *account -= outbox.push(|bytes| _ = self.mailbox.write(rules, timing, has_credit, bytes)) as f64;
        }
    }
}
