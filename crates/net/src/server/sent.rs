//! The snapshot datagrams that are on their way to one client, and what each holds.

use std::collections::VecDeque;
use std::time::Duration;

use super::prefetch::prefetch;
use crate::diagnosis::Rate;
use crate::ids::Frame;
use crate::limits::MAX_UNACKNOWLEDGED;

/// Stands in for the round trip until it has been measured.
const ASSUMED_ROUND_TRIP: Duration = Duration::from_millis(250);
/// A new sample of the round trip weighs one part in this many.
const SMOOTHING: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct SentDatagram {
    pub(super) frame: Frame,
    /// It has the receipts before this one, counting all that there ever were.
    pub(super) receipts_end: u64,
    /// Where its records end, counting all that were ever sent.
    records_end: u64,
    sent: Duration,
    acknowledged: bool,
}

#[derive(Debug, Default)]
pub(super) struct SentDatagrams {
    /// The latest, up to sequence number `last_sent`.
    datagrams: VecDeque<SentDatagram>,
    pub(super) last_sent: u64,
    /// The entity index of each record in `datagrams`.
    records: VecDeque<u16>,
    records_forgotten: u64,
    pub(super) round_trip: Option<Duration>,
    newest_acknowledged: u64,
}

impl SentDatagrams {
    /// Notes a datagram that has records of these entity `indices`.
    pub(super) fn note_datagram(
        &mut self,
        frame: Frame,
        receipts_end: u64,
        indices: impl Iterator<Item = u16>,
        now: Duration,
    ) {
        self.records.extend(indices);
        let records_end = self.records_forgotten + self.records.len() as u64;
        self.datagrams.push_back(SentDatagram { frame, receipts_end, records_end, sent: now, acknowledged: false });
        self.last_sent += 1;
    }

    /// Forgets the datagrams that are settled, or older than `oldest` and so given up for lost.
    pub(super) fn forget_before(&mut self, oldest: Frame, lost: &mut Rate) {
        while let Some(first) = self.datagrams.front()
            && (first.acknowledged || first.frame < oldest || self.datagrams.len() > MAX_UNACKNOWLEDGED)
        {
            lost.count(!first.acknowledged);
            self.records.drain(..(first.records_end - self.records_forgotten) as usize);
            self.records_forgotten = first.records_end;
            self.datagrams.pop_front();
        }
    }

    /// If this is the datagram's first acknowledgement, returns it and the entity index of each of its records, in
    /// two runs.
    pub(super) fn acknowledge(&mut self, sequence: u64, now: Duration) -> Option<(SentDatagram, [&[u16]; 2])> {
        let place = (self.datagrams.len() as u64 + sequence).checked_sub(self.last_sent + 1)? as usize;
        if std::mem::replace(&mut self.datagrams[place].acknowledged, true) {
            return None;
        }
        let datagram = self.datagrams[place];
        if self.is_news(sequence) {
            let sample = now - datagram.sent;
            self.round_trip =
                Some(self.round_trip.map_or(sample, |mean| (mean * (SMOOTHING - 1) + sample) / SMOOTHING));
            self.newest_acknowledged = sequence;
        }
        let start = place.checked_sub(1).map_or(self.records_forgotten, |before| self.datagrams[before].records_end);
        let [start, end] = [start, datagram.records_end].map(|place| (place - self.records_forgotten) as usize);
        let (front, back) = self.records.as_slices();
        let [start_behind, end_behind] = [start, end].map(|place| place.saturating_sub(front.len()));
        Some((datagram, [&front[start.min(front.len())..end.min(front.len())], &back[start_behind..end_behind]]))
    }

    /// Whether a datagram is newer than any that has been acknowledged.
    pub(super) fn is_news(&self, sequence: u64) -> bool {
        sequence > self.newest_acknowledged
    }

    /// Returns how many records it remembers.
    pub(super) fn prefetch(&self) -> usize {
        let (datagrams, records) = (self.datagrams.as_slices(), self.records.as_slices());
        [datagrams.0, datagrams.1].into_iter().for_each(prefetch);
        [records.0, records.1].into_iter().for_each(prefetch);
        self.records.len()
    }

    pub(super) fn likely_round_trip(&self) -> Duration {
        self.round_trip.unwrap_or(ASSUMED_ROUND_TRIP)
    }
}
