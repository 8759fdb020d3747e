use std::collections::VecDeque;
use std::ops::Range;

use super::prefetch::prefetch;

/// Snapshots that may pile up unpolled before they are dropped, as a network would drop them.
const MAX_BACKLOG: u32 = 16;

/// One client's datagrams that wait for `poll_datagram`, end to end in one buffer.
#[derive(Debug, Default)]
pub(super) struct Outbox {
    bytes: Vec<u8>,
    datagrams: VecDeque<Range<usize>>,
    backlog: u32,
}

impl Outbox {
    /// Queues what `write` appends to the buffer, and returns its size.
    pub(super) fn push(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> usize {
        if self.datagrams.is_empty() {
            self.bytes.clear();
            self.backlog = 0;
        }
        let start = self.bytes.len();
        write(&mut self.bytes);
        self.datagrams.push_back(start..self.bytes.len());
        self.bytes.len() - start
    }

    pub(super) fn pop(&mut self) -> Option<&[u8]> {
        self.datagrams.pop_front().map(|range| &self.bytes[range])
    }

    /// The next snapshot will mostly overwrite the last.
    pub(super) fn prefetch(&self) {
        prefetch(&self.bytes[..]);
    }

    /// Call it before each snapshot or answer to a hello.
    pub(super) fn age(&mut self) {
        self.backlog = (self.backlog + 1).min(MAX_BACKLOG);
        if self.backlog == MAX_BACKLOG {
            self.datagrams.clear();
        }
    }
}
