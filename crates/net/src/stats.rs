use std::ops::AddAssign;
use std::time::Duration;

use crate::Cause;
use crate::packet::Dropped;

const MAX_NEW_CORRECTIONS: u64 = 256;

/// Whole datagrams, before a transport adds its overhead.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    /// Datagrams that were dropped because their client sent more than a correct one does.
    pub throttled: u64,
}

/// Messages, on all channels together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MessageStats {
    /// Messages that were queued.
    pub sent: u64,
    /// Messages that were not, because the queue was full.
    pub refused: u64,
    /// Pieces that were sent again.
    pub resent: u64,
    /// The bytes of the datagrams that carried messages or acknowledged them.
    pub bytes_sent: u64,
    /// Messages that the game was given.
    pub received: u64,
    /// Messages that it was not given, because they did not decode or were not valid.
    pub invalid: u64,
    /// Unreliable messages that were given up: incomplete for too long, or with no room to wait in.
    pub dropped: u64,
}

/// Where the bits of snapshots went. The four sums add up to all snapshot datagrams.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

/// What a [`Server`](crate::Server) has done since it started, for one client or for all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ServerStats {
    /// Sent is down, and received is up.
    pub traffic: Traffic,
    /// Where the bits of snapshots went.
    pub snapshot_bits: SnapshotBits,
    /// How many records [`SnapshotBits::updates`] counts.
    pub entity_updates: u64,
    /// Snapshots that were built.
    pub snapshots: u64,
    /// Times that the budget kept a record out of a snapshot.
    pub deferred: u64,
    /// The longest that a change waited for the budget.
    pub longest_wait: Duration,
    /// Snapshots that overdrew the budget with what may not wait.
    pub over_budget: u64,
    /// Snapshot datagrams that were never acknowledged.
    pub datagrams_lost: u64,
    /// Messages.
    pub messages: MessageStats,
    /// Predicted spawns for which there was no room.
    pub spawns_refused: u64,
    /// Inputs that arrived and were run.
    pub inputs_run: u64,
    /// Inputs that did not come within the wait, and were guessed.
    pub inputs_guessed: u64,
    /// Ticks that ended with a client's characters waiting for an input.
    pub ticks_waited: u64,
    /// Those that clients say they have made, in which a client can lie.
    pub corrections: Corrections,
    /// Captures of an entity in which a field was outside its declared range.
    pub out_of_range: u64,
    /// Events that were dropped because nobody polled them.
    pub events_dropped: u64,
}

/// Corrections, by [`Cause`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClientStats {
    /// Sent is up, and received is down.
    pub traffic: Traffic,
    /// Snapshot datagrams that have not arrived, though a later one has. One that is merely late stops counting.
    pub datagrams_lost: u64,
    /// States of entities, its own and others', that were decoded from snapshots.
    pub states_received: u64,
    /// Steps of an owned entity through a tick for the first time.
    pub predicted_ticks: u64,
    /// Steps that were run again after a correction.
    pub replayed_ticks: u64,
    /// Predictions that were compared with the server's state.
    pub predictions_checked: u64,
    /// Those that differed.
    pub corrections: Corrections,
    /// Predicted spawns that the server made too.
    pub spawns_confirmed: u64,
    /// Those of them that it made differently, because their spawner needed a correction. That one correction is counted.
    pub spawns_adjusted: u64,
    /// Predicted spawns that it did not make.
    pub spawns_rejected: u64,
    /// Messages.
    pub messages: MessageStats,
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
            Err(Dropped::Throttled) => self.throttled += 1,
        }
    }
}

impl Corrections {
    /// All corrections, whatever their cause.
    pub fn total(&self) -> u64 {
        self.late_input + self.interference + self.unexplained
    }

    /// Takes in a client's totals. No report adds more than a correct client could, so a lie cannot overflow a sum.
    pub(crate) fn catch_up(&mut self, reported: Self) {
        let raise = |known: &mut u64, reported: u64| *known = reported.clamp(*known, *known + MAX_NEW_CORRECTIONS);
        raise(&mut self.late_input, reported.late_input);
        raise(&mut self.interference, reported.interference);
        raise(&mut self.unexplained, reported.unexplained);
    }

    pub(crate) fn count(&mut self, cause: Cause) {
        match cause {
            Cause::LateInput => self.late_input += 1,
            Cause::Interference => self.interference += 1,
            Cause::Unexplained => self.unexplained += 1,
        }
    }
}

/// Naming every field makes a new one a compile error until it is summed too.
macro_rules! sum {
    ($($type:ident { $($field:ident),* $(; $largest:ident)? })*) => {$(
        impl AddAssign for $type {
            fn add_assign(&mut self, Self { $($field,)* $($largest)? }: Self) {
                $(self.$field += $field;)*
                $(self.$largest = self.$largest.max($largest);)?
            }
        }
    )*};
}

sum! {
    Traffic { datagrams_sent, bytes_sent, datagrams_received, bytes_received, malformed, stale, throttled }
    MessageStats { sent, refused, resent, bytes_sent, received, invalid, dropped }
    Corrections { late_input, interference, unexplained }
    SnapshotBits { headers, owner_state, updates, life_cycle }
    ServerStats {
        traffic, snapshot_bits, entity_updates, snapshots, deferred, over_budget, datagrams_lost, messages,
        spawns_refused, inputs_run, inputs_guessed, ticks_waited, corrections, out_of_range, events_dropped; longest_wait
    }
}
