//! Builds one client's datagrams from the shared capture. It changes nothing that another client's build reads.

use std::time::Duration;

use surefoot_wire::{BitWriter, Layout};

use super::outbox::Outbox;
use super::peer::Player;
use super::selection::Selection;
use super::tracked::{Phase, Tracked};
use super::world::{Live, World};
use crate::ServerStats;
use crate::ids::Frame;
use crate::limits::{BASELINES, MAX_DATAGRAMS_PER_SNAPSHOT};
use crate::packet::{Body, Identity, Marks, Receipts, RecordHead, RecordStream, SnapshotHeader, fits};
use crate::protocol::Rules;
use crate::rows::ZEROS;

/// Which counter a record's bits go to.
#[derive(Clone, Copy)]
enum Account {
    OwnerState,
    Update,
    LifeCycle,
}

struct Record<'a> {
    head: RecordHead,
    /// The layout, the baseline and the row.
    state: Option<(&'a Layout, &'a [u32], &'a [u32])>,
    account: Account,
}

/// One snapshot on its way to one client.
pub(super) struct SnapshotBuilder<'a> {
    rules: &'a Rules,
    world: &'a World,
    player: &'a mut Player,
    now: Duration,
}

impl<'a> SnapshotBuilder<'a> {
    pub(super) fn new(rules: &'a Rules, world: &'a World, player: &'a mut Player, now: Duration) -> Self {
        let patience = rules.settings.lead_ticks() / rules.settings.snapshot_ticks();
        player.sent.forget_before(Frame(world.captured.0.saturating_sub(patience)), &mut player.chart.now.lost);
        Self { rules, world, player, now }
    }

    /// Queues at least one datagram, since even an empty one keeps the client's clock.
    pub(super) fn build(mut self, selection: &Selection, outbox: &mut Outbox) {
        let mut places = &selection.places[..];
        for number in 0..MAX_DATAGRAMS_PER_SNAPSHOT {
            let size = outbox.push(|bytes| {
                let out = &mut BitWriter::new(bytes);
                let receipts_end = self.write_header(number == 0, selection.is_starved, out);
                self.write_records(&mut places, out);
                self.player.sent.note_datagram(self.world.captured, receipts_end, self.now);
            });
            self.player.budget.snapshots -= size as f64;
            if places.is_empty() {
                return;
            }
        }
        (self.player.cut_at, self.player.budget.held_back) = (self.player.tracked.0[places[0]].entity.index, true);
        self.player.stats.deferred += places.len() as u64;
    }

    /// Returns the end of the receipts that it holds.
    fn write_header(&mut self, with_receipts: bool, starved: bool, out: &mut BitWriter<'_>) -> u64 {
        let Player { inputs, sent, receipts, owned, .. } = &mut *self.player;
        let (input_run, input_received, margin) = (inputs.last_run(), inputs.newest, inputs.margin);
        let (sequence, frame) = (sent.last_sent + 1, self.world.captured);
        SnapshotHeader { sequence, frame, input_run, input_received, has_gap: inputs.has_gap(), margin, starved }
            .write(&self.rules.settings, out);
        if !with_receipts {
            Receipts::default().write(input_run, out);
            return 0;
        }
        // A spawn that is still owed ticks may spawn more in them.
        let owned_now = owned.iter().filter_map(|&entity| self.world.get(entity));
        let behind = owned_now.map(|live| inputs.behind(live.owed)).max().unwrap_or(0);
        receipts.write(Receipts::most(self.rules.settings.max_datagram), input_run, behind, owned, out)
    }

    /// Writes as many as fit, and takes them off `places`.
    fn write_records(&mut self, places: &mut &[usize], out: &mut BitWriter<'_>) {
        let (room, mut stream) = (self.rules.settings.max_datagram * 8 - 1, RecordStream::new(self.world.captured));
        let mut record_bits = 0;
        while let Some((&place, rest)) = places.split_first() {
            if let Some(record) = self.record(&self.player.tracked.0[place]) {
                let start = out.bits_written();
                if !fits(out, room, |out| record.write(&mut stream, out)) {
                    break;
                }
                let (bits, tracked) = (out.bits_written() - start, &mut self.player.tracked.0[place]);
                (tracked.priority, tracked.waited, tracked.bits, tracked.is_told) = (0.0, 0, bits as u16, true);
                record.account.charge(bits, &mut self.player.stats);
                record_bits += bits;
                self.player.sent.note_record(record.head.index);
            }
            *places = rest;
        }
        RecordStream::write_end(out);
        self.player.stats.snapshot_bits.headers += (out.bits_written().next_multiple_of(8) - record_bits) as u64;
    }

    fn record(&self, tracked: &Tracked) -> Option<Record<'a>> {
        if let Phase::Leaving(removal) = tracked.phase {
            let head = RecordHead { index: tracked.entity.index, body: Body::Removed(removal) };
            return Some(Record { head, state: None, account: Account::LifeCycle });
        }
        let (live, frame, baseline) = (self.world.get(tracked.entity)?, self.world.captured, tracked.baseline());
        let exact = live.exact.as_ref().filter(|_| live.owner == Some(self.player.id));
        let (is_own, marks) = (exact.is_some(), self.marks(live, exact.is_some(), tracked));
        let (rows, layout) = (exact.unwrap_or(&live.shared), self.rules.layout(live.kind, is_own));
        let (body, old) = if baseline != Frame::NEVER && frame.since(baseline) < BASELINES as u64 {
            (Body::Delta(baseline, marks), rows.row(baseline.0))
        } else {
            let (generation, origin) = (live.entity.generation, live.origin.filter(|_| is_own));
            let identity = Identity { generation, kind: live.kind, owner: live.owner, origin };
            (Body::Whole(identity, marks), &ZEROS[..layout.columns()])
        };
        let account = match (is_own, baseline == Frame::NEVER || marks.resting) {
            (true, _) => Account::OwnerState,
            (false, true) => Account::LifeCycle,
            (false, false) => Account::Update,
        };
        let head = RecordHead { index: live.entity.index, body };
        Some(Record { head, state: Some((layout, old, rows.row(frame.0))), account })
    }

    fn marks(&self, live: &Live, is_own: bool, tracked: &Tracked) -> Marks {
        let unseen = |stamp: Frame| if stamp > tracked.baseline() { stamp } else { Frame::NEVER };
        // Coming into interest counts as a jump, which also hides when the last real one was.
        let entered = if tracked.since > live.renewed { tracked.since } else { Frame::NEVER };
        let (teleported, inputs) = (unseen(live.teleports.newest().max(entered)), &self.player.inputs);
        if !is_own {
            return Marks { resting: live.changes.newest() < self.world.captured, teleported, ..Marks::default() };
        }
        let (interfered, guessed) = (unseen(live.interfered), unseen(inputs.guessed));
        Marks { resting: false, teleported, interfered, guessed, behind: inputs.behind(live.owed) }
    }
}

impl Record<'_> {
    fn write(&self, stream: &mut RecordStream, out: &mut BitWriter<'_>) {
        stream.write(&self.head, out);
        if let Some((layout, baseline, row)) = self.state {
            layout.write(baseline, row, out);
        }
    }
}

impl Account {
    fn charge(self, bits: usize, stats: &mut ServerStats) {
        let sums = &mut stats.snapshot_bits;
        *match self {
            Self::OwnerState => &mut sums.owner_state,
            Self::Update => &mut sums.updates,
            Self::LifeCycle => &mut sums.life_cycle,
        } += bits as u64;
        stats.entity_updates += u64::from(matches!(self, Self::Update));
    }
}
