//! The side of the client that sends and receives messages.

use surefoot_wire::Value;

use super::Client;
use crate::{Channel, Direction, Error};

impl<I: Value> Client<I> {
    /// Queues a message for the server. It leaves with the others after a tick, once the client has joined.
    pub fn send<M>(&mut self, channel: Channel<M>, message: &M) -> Result<(), Error> {
        let rules = &self.protocol.rules;
        let (index, bytes) = channel.encode(rules, Direction::ToServer, message)?;
        if self.status.is_over() {
            return Err(Error::Disconnected);
        }
        let full = || Error::QueueFull { channel: rules.channels[index].name.clone(), clients: Vec::new() };
        self.mailbox.send(rules, index, &bytes).then_some(()).ok_or_else(full)
    }

    /// Takes the valid messages that have arrived.
    pub fn receive<M>(&mut self, channel: Channel<M>) -> Vec<M> {
        std::iter::from_fn(|| self.mailbox.take(&self.protocol.rules, channel)).collect()
    }

    /// How many of the latest messages are still queued: from the oldest that the server has not acknowledged, or on an
    /// unreliable channel that has not been sent.
    pub fn pending<M>(&self, channel: Channel<M>) -> usize {
        self.mailbox.pending(&self.protocol.rules, channel)
    }
}
