use crate::Cause;
use crate::packet::Dropped;

/// Whole datagrams, before a transport adds its overhead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Datagrams that `poll_datagram` gave out.
    pub datagrams_sent: u64,
    /// Their bytes.
    pub bytes_sent: u64,
    /// Datagrams that `handle_datagram` was given.
    pub datagrams_received: u64,
    /// Their bytes.
    pub bytes_received: u64,
    /// Datagrams that were dropped because no correct peer could have sent them.
    pub malformed: u64,
    /// Datagrams that were dropped as duplicates, or as too late to matter.
    pub stale: u64,
}

/// Where the bits of snapshots went. The four sums add up to all snapshot datagrams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnapshotBits {
    /// Datagram headers and padding.
    pub headers: u64,
    /// The exact state of entities, sent to their owners.
    pub owner_state: u64,
    /// Records of other entities that changed, with their ids and masks.
    pub updates: u64,
    /// Records that say that an entity appeared, came to rest or is gone.
    pub life_cycle: u64,
}

/// What a [`Server`](crate::Server) has done since it started, summed over all clients.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerStats {
    /// Sent is down, and received is up.
    pub traffic: Traffic,
    /// Where the bits of snapshots went.
    pub snapshot_bits: SnapshotBits,
    /// How many records [`SnapshotBits::updates`] counts.
    pub entity_updates: u64,
    /// Inputs that arrived and were run.
    pub inputs_run: u64,
    /// Inputs that did not come within the wait, and were guessed.
    pub inputs_guessed: u64,
    /// Ticks that ended with a client's characters waiting for an input.
    pub ticks_waited: u64,
    /// Captures of an entity in which a field was outside its declared range.
    pub out_of_range: u64,
    /// Events that were dropped because nobody polled them.
    pub events_dropped: u64,
}

/// Corrections, by [`Cause`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Corrections {
    /// See [`Cause::LateInput`].
    pub late_input: u64,
    /// See [`Cause::Interference`].
    pub interference: u64,
    /// See [`Cause::Unexplained`].
    pub unexplained: u64,
}

/// What a [`Client`](crate::Client) has done since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientStats {
    /// Sent is up, and received is down.
    pub traffic: Traffic,
    /// Snapshot datagrams that have not arrived, though a later one has. One that is merely late stops counting.
    pub datagrams_lost: u64,
    /// Steps of an owned entity through a tick for the first time.
    pub predicted_ticks: u64,
    /// Steps that were run again after a correction.
    pub replayed_ticks: u64,
    /// Predictions that were compared with the server's state.
    pub predictions_checked: u64,
    /// Those that differed.
    pub corrections: Corrections,
    /// Inputs in which a field was outside its declared range.
    pub out_of_range: u64,
    /// Events that were dropped because nobody polled them.
    pub events_dropped: u64,
}

impl ServerStats {
    /// The mean size of a record of another entity that changed, in bytes; 0 before there is one.
    pub fn bytes_per_entity_update(&self) -> f64 {
        self.snapshot_bits.updates as f64 / 8.0 / self.entity_updates.max(1) as f64
    }
}

impl Traffic {
    pub(crate) fn count_sent(&mut self, datagram: &[u8]) {
        self.datagrams_sent += 1;
        self.bytes_sent += datagram.len() as u64;
    }

    pub(crate) fn count_received(&mut self, datagram: &[u8], outcome: Result<(), Dropped>) {
        self.datagrams_received += 1;
        self.bytes_received += datagram.len() as u64;
        match outcome {
            Ok(()) => {}
            Err(Dropped::Malformed) => self.malformed += 1,
            Err(Dropped::Stale) => self.stale += 1,
        }
    }
}

impl Corrections {
    /// All corrections, whatever their cause.
    pub fn total(&self) -> u64 {
        self.late_input + self.interference + self.unexplained
    }

    pub(crate) fn count(&mut self, cause: Cause) {
        match cause {
            Cause::LateInput => self.late_input += 1,
            Cause::Interference => self.interference += 1,
            Cause::Unexplained => self.unexplained += 1,
        }
    }
}
