//! What one client is known to have of each entity, and what is on its way there.

use std::collections::VecDeque;

use crate::ids::Frame;
use crate::limits::MAX_UNACKNOWLEDGED;

/// An entity's life cycle, as one client sees it. Each phase repeats its record until that is acknowledged.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Phase {
    #[default]
    Absent,
    /// Entering while `baseline` is never, and live after. Records before `since` were about something else.
    Present {
        generation: u32,
        since: Frame,
        baseline: Frame,
    },
    Leaving {
        since: Frame,
    },
}

#[derive(Debug)]
struct SentDatagram {
    frame: Frame,
    /// Where its records end, counting all that were ever sent.
    records_end: u64,
    acknowledged: bool,
}

#[derive(Debug, Default)]
pub(super) struct Baselines {
    /// By entity index.
    pub(super) phases: Vec<Phase>,
    /// The latest datagrams, up to sequence number `last_sent`.
    sent: VecDeque<SentDatagram>,
    pub(super) last_sent: u64,
    /// The entity index of each record in `sent`.
    records: VecDeque<u16>,
    records_forgotten: u64,
}

impl Baselines {
    pub(super) fn note_record(&mut self, index: u16) {
        self.records.push_back(index);
    }

    /// Closes the datagram that holds the records noted since the last one.
    pub(super) fn note_datagram(&mut self, frame: Frame) {
        let records_end = self.records_forgotten + self.records.len() as u64;
        self.sent.push_back(SentDatagram { frame, records_end, acknowledged: false });
        self.last_sent += 1;
    }

    /// Forgets the datagrams that are settled, or older than `oldest` and so given up for lost.
    pub(super) fn forget_before(&mut self, oldest: Frame) {
        while let Some(first) = self.sent.front()
            && (first.acknowledged || first.frame < oldest || self.sent.len() > MAX_UNACKNOWLEDGED)
        {
            self.records.drain(..(first.records_end - self.records_forgotten) as usize);
            self.records_forgotten = first.records_end;
            self.sent.pop_front();
        }
    }

    pub(super) fn acknowledge(&mut self, sequence: u64) {
        let Some(position) = (self.sent.len() as u64 + sequence).checked_sub(self.last_sent + 1) else { return };
        let position = position as usize;
        if std::mem::replace(&mut self.sent[position].acknowledged, true) {
            return;
        }
        let start = position.checked_sub(1).map_or(self.records_forgotten, |before| self.sent[before].records_end);
        let SentDatagram { frame, records_end, .. } = self.sent[position];
        let [start, end] = [start, records_end].map(|place| (place - self.records_forgotten) as usize);
        for &index in self.records.range(start..end) {
            let phase = &mut self.phases[usize::from(index)];
            match phase {
                Phase::Present { since, baseline, .. } if frame >= *since => *baseline = frame.max(*baseline),
                Phase::Leaving { since } if frame >= *since => *phase = Phase::Absent,
                _ => {}
            }
        }
    }
}
