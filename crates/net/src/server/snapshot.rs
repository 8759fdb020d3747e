//! Builds one client's datagrams from the shared capture. It changes nothing that another client's build reads.

use surefoot_wire::{BitWriter, Layout};

use super::baselines::Phase;
use super::outbox::Outbox;
use super::peer::Player;
use super::world::{Live, Slot, World};
use crate::ids::Frame;
use crate::limits::{BASELINES, MAX_DATAGRAMS_PER_SNAPSHOT};
use crate::packet::{Body, Marks, RecordHead, RecordStream, SnapshotHeader};
use crate::protocol::Rules;
use crate::rows::ZEROS;
use crate::{ClientId, ServerStats};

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
    frame: Frame,
    client: ClientId,
    player: &'a mut Player,
    /// How many entities have been considered: first the client's own, then every slot.
    visited: usize,
}

impl<'a> SnapshotBuilder<'a> {
    pub(super) fn new(
        rules: &'a Rules,
        world: &'a World,
        frame: Frame,
        client: ClientId,
        player: &'a mut Player,
    ) -> Self {
        let patience = rules.settings.lead_ticks() / rules.settings.snapshot_ticks();
        player.baselines.forget_before(Frame(frame.0.saturating_sub(patience)));
        player.baselines.phases.resize(world.slots.len(), Phase::Absent);
        Self { rules, world, frame, client, player, visited: 0 }
    }

    /// Queues at least one datagram, since even an empty one keeps the client's clock.
    pub(super) fn build(mut self, outbox: &mut Outbox, stats: &mut ServerStats) {
        for _ in 0..MAX_DATAGRAMS_PER_SNAPSHOT {
            outbox.push(self.client, |bytes| self.write_datagram(&mut BitWriter::new(bytes), stats));
            if self.next_index().is_none() {
                return;
            }
        }
        // What did not fit goes first next time, so that no entity starves.
        self.player.first_slot += self.visited.saturating_sub(self.player.owned.len());
        self.player.first_slot %= self.world.slots.len();
    }

    fn write_datagram(&mut self, out: &mut BitWriter<'_>, stats: &mut ServerStats) {
        self.header().write(&self.rules.settings, out);
        let mut stream = RecordStream::new(self.frame);
        let mut record_bits = 0;
        while let Some(index) = self.next_index() {
            if let Some(record) = self.record(index) {
                let (mark, start) = (out.mark(), out.bits_written());
                record.write(&mut stream, out);
                if out.bits_written() >= self.rules.settings.max_datagram * 8 {
                    out.rewind(mark);
                    break;
                }
                record.account.charge(out.bits_written() - start, stats);
                record_bits += out.bits_written() - start;
                self.player.baselines.note_record(record.head.index);
            }
            self.visited += 1;
        }
        RecordStream::write_end(out);
        stats.snapshot_bits.headers += (out.bits_written().next_multiple_of(8) - record_bits) as u64;
        self.player.baselines.note_datagram(self.frame);
    }

    fn header(&self) -> SnapshotHeader {
        let Player { inputs, baselines, .. } = &*self.player;
        SnapshotHeader {
            sequence: baselines.last_sent + 1,
            frame: self.frame,
            input_run: inputs.last_run(),
            input_received: inputs.newest,
            margin: inputs.margin,
        }
    }

    fn next_index(&self) -> Option<usize> {
        let slots = self.world.slots.len();
        match self.visited.checked_sub(self.player.owned.len()) {
            None => Some(self.player.owned[self.visited].index.into()),
            Some(turn) if turn >= slots => None,
            Some(turn) if self.player.first_slot + turn >= slots => Some(self.player.first_slot + turn - slots),
            Some(turn) => Some(self.player.first_slot + turn),
        }
    }

    /// Moves the slot's life cycle on, and returns what the client has to be told, if anything.
    fn record(&mut self, index: usize) -> Option<Record<'a>> {
        let (frame, phase) = (self.frame, &mut self.player.baselines.phases[index]);
        match (&self.world.slots[index], *phase) {
            (Slot::Despawned { .. }, Phase::Absent) => None,
            (Slot::Despawned { since, .. }, known) => {
                if let Phase::Present { .. } = known {
                    *phase = Phase::Leaving { since: frame };
                }
                let head = RecordHead { index: index as u16, body: Body::Despawned(*since) };
                Some(Record { head, state: None, account: Account::LifeCycle })
            }
            (Slot::Live(live), Phase::Present { generation, baseline, .. })
                if generation == live.identity.generation =>
            {
                self.live_record(index, live, baseline)
            }
            (Slot::Live(live), _) => {
                *phase = Phase::Present { generation: live.identity.generation, since: frame, baseline: Frame::NEVER };
                self.live_record(index, live, Frame::NEVER)
            }
        }
    }

    fn live_record(&self, index: usize, live: &'a Live, baseline: Frame) -> Option<Record<'a>> {
        let exact = live.exact.as_ref().filter(|_| live.identity.owner == Some(self.client));
        let owned = exact.is_some();
        // An owned entity had its turn at the start. Another is sent until the client has seen it at rest.
        let is_done = if owned { self.visited >= self.player.owned.len() } else { live.changed < baseline };
        if is_done {
            return None;
        }
        let unseen = |stamp: Frame| if stamp > baseline { stamp } else { Frame::NEVER };
        let marks = if owned {
            Marks {
                interfered: unseen(live.interfered),
                guessed: unseen(self.player.inputs.guessed),
                ..Marks::default()
            }
        } else {
            Marks { resting: live.changed < self.frame, teleported: unseen(live.teleported), ..Marks::default() }
        };
        let (rows, layout) = (exact.unwrap_or(&live.shared), self.rules.layout(live.identity.kind, owned));
        let (body, old) = if baseline != Frame::NEVER && self.frame.since(baseline) < BASELINES as u64 {
            (Body::Delta(baseline, marks), rows.row(baseline.0))
        } else {
            (Body::Whole(live.identity, marks), &ZEROS[..layout.columns()])
        };
        let account = match (owned, baseline == Frame::NEVER || marks.resting) {
            (true, _) => Account::OwnerState,
            (false, true) => Account::LifeCycle,
            (false, false) => Account::Update,
        };
        let head = RecordHead { index: index as u16, body };
        Some(Record { head, state: Some((layout, old, rows.row(self.frame.0))), account })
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
