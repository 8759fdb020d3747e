use std::collections::VecDeque;

use crate::ClientId;

/// Snapshots that may pile up unpolled before they are dropped, as a network would drop them.
const MAX_BACKLOG: u32 = 16;

/// Datagrams that wait for `poll_datagram`, end to end in one buffer.
#[derive(Debug, Default)]
pub(super) struct Outbox {
    bytes: Vec<u8>,
    /// The receiver of each datagram, and where it starts and ends.
    datagrams: VecDeque<(ClientId, usize, usize)>,
    backlog: u32,
}

impl Outbox {
    /// Queues what `write` appends to the buffer.
    pub(super) fn push(&mut self, client: ClientId, write: impl FnOnce(&mut Vec<u8>)) {
        if self.datagrams.is_empty() {
            self.bytes.clear();
            self.backlog = 0;
        }
        let start = self.bytes.len();
        write(&mut self.bytes);
        self.datagrams.push_back((client, start, self.bytes.len()));
    }

    pub(super) fn pop(&mut self) -> Option<(ClientId, &[u8])> {
        self.datagrams.pop_front().map(|(client, start, end)| (client, &self.bytes[start..end]))
    }

    pub(super) fn start_snapshot(&mut self) {
        self.backlog = (self.backlog + 1).min(MAX_BACKLOG);
        if self.backlog == MAX_BACKLOG {
            self.datagrams.clear();
        }
    }
}
