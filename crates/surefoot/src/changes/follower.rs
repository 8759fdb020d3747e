//! How far one client has got with the changes.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use surefoot_collide::SolidId;
use surefoot_net::{Error, Tick};

use super::ChangeError;
use super::change::Change;
use super::journal::{Entry, Journal, Place};

/// Moves cannot be dropped once they are queued, so a slow client is given no more than this at a time.
const MAX_BYTES_UNDER_WAY: usize = 32 << 10;

#[derive(Clone, Debug)]
pub(super) struct Follower {
    /// All before this place in the journal has been taken into `outbox`.
    pub(super) place: Place,
    /// Not acknowledged. The first `sent` are with the netcode.
    outbox: VecDeque<Arc<Entry>>,
    sent: usize,
    /// The last change to each solid that it has acknowledged.
    pub(super) known: BTreeMap<SolidId, Arc<Entry>>,
    /// The datagrams that have come from it. Fewer mean a new connection under the same id.
    pub(super) heard: u64,
}

impl Follower {
    pub(super) fn new() -> Result<Self, ChangeError> {
        let change = Change::<(), (), ()>::Begin;
        let (topic, tick, bytes) = (change.topic(), Tick(0), change.encode(Tick(0))?);
        let begin = Entry { topic, tick, bytes, before: None, after: None, is_doomed: false };
        Ok(Self { place: 0, outbox: [Arc::new(begin)].into(), sent: 0, known: BTreeMap::new(), heard: 0 })
    }

    /// Whether the client has acknowledged every change.
    pub(super) fn is_up_to_date(&self, journal: &Journal) -> bool {
        self.outbox.is_empty() && self.place == journal.end
    }

    /// All that it may not have, when `pending` messages are unacknowledged. Also those that were acknowledged too
    /// lately to be `known`, which are marked `true`.
    pub(super) fn outstanding<'a>(
        &'a self,
        journal: &'a Journal,
        pending: usize,
    ) -> impl Iterator<Item = (&'a Entry, bool)> {
        let acknowledged = self.sent.saturating_sub(pending);
        let entries = self.outbox.iter().chain(journal.read_from(self.place));
        entries.enumerate().map(move |(index, entry)| (&**entry, index < acknowledged))
    }

    pub(super) fn note_pending(&mut self, pending: usize) {
        let acknowledged = self.sent.saturating_sub(pending);
        self.sent -= acknowledged;
        for entry in self.outbox.drain(..acknowledged) {
            match entry.topic.solid() {
                Some(solid) if entry.is_doomed => drop(self.known.remove(&solid)),
                Some(solid) => drop(self.known.insert(solid, entry)),
                None => {}
            }
        }
    }

    /// It reads on only when all that it read before is sent. So a slow client skips the moves that were superseded
    /// meanwhile, and yet hears of every solid in each round.
    pub(super) fn send(
        &mut self,
        journal: &Journal,
        mut post: impl FnMut(&Vec<u8>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut under_way: usize = self.outbox.range(..self.sent).map(|entry| entry.bytes.len()).sum();
        while under_way < MAX_BYTES_UNDER_WAY {
            if self.sent == self.outbox.len() {
                self.outbox.extend(journal.read_from(self.place).cloned());
                self.place = journal.end;
            }
            let Some(Entry { bytes, .. }) = self.outbox.get(self.sent).map(Arc::as_ref) else { break };
            match post(bytes) {
                Err(Error::QueueFull { .. }) => break,
                outcome => outcome?,
            }
            (self.sent, under_way) = (self.sent + 1, under_way + bytes.len());
        }
        Ok(())
    }
}
