//! Builds one client's datagrams from the shared capture. It changes nothing that another client's build reads.

use std::time::Duration;

use surefoot_wire::BitWriter;

use super::capture::{Capture, Captured};
use super::deltas::{Delta, Deltas, age};
use super::outbox::Outbox;
use super::peer::Player;
use super::selection::Selection;
use super::standing::Standing;
use super::tracked::{Phase, TrackedList};
use crate::ids::Frame;
use crate::limits::MAX_DATAGRAMS_PER_SNAPSHOT;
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

/// Writes records.
pub(super) struct Scribe<'a> {
    pub(super) rules: &'a Rules,
    pub(super) capture: &'a Capture,
    pub(super) deltas: &'a mut Deltas,
}

impl Scribe<'_> {
    /// Queues at least one datagram, since even an empty one keeps the client's clock.
    pub(super) fn build(mut self, selection: &Selection, player: &mut Player, now: Duration, outbox: &mut Outbox) {
        let (settings, frame) = (&self.rules.settings, self.capture.frame);
        let patience = settings.lead_ticks() / settings.snapshot_ticks();
        player.sent.forget_before(Frame(frame.0.saturating_sub(patience)), &mut player.chart.now.lost);
        let mut places = &selection.places[..];
        self.deltas.prepare(self.rules, self.capture, &player.tracked, places);
        for number in 0..MAX_DATAGRAMS_PER_SNAPSHOT {
            let size = outbox.push(|bytes| {
                let out = &mut BitWriter::new(bytes);
                let receipts_end = self.write_header(player, number == 0, selection.is_starved, out);
                let (done, written) = (selection.places.len() - places.len(), places);
                let count = self.write_records(player, done, places, out);
                places = &places[count..];
                let indices = written[..count].iter().map(|&place| player.tracked.tags[usize::from(place)].index);
                player.sent.note_datagram(frame, receipts_end, indices, now);
            });
            player.budget.snapshots -= size as f64;
            if places.is_empty() {
                return;
            }
        }
        (player.cut_at, player.budget.held_back) = (player.tracked.tags[usize::from(places[0])].index, true);
        player.stats.deferred += places.len() as u64;
    }

    /// Returns the end of the receipts that it holds.
    fn write_header(&self, player: &Player, with_receipts: bool, starved: bool, out: &mut BitWriter<'_>) -> u64 {
        let Player { inputs, sent, standing, .. } = player;
        let (input_run, input_received, margin) = (standing.input_run, inputs.newest, inputs.margin);
        let (sequence, frame) = (sent.last_sent + 1, self.capture.frame);
        SnapshotHeader { sequence, frame, input_run, input_received, has_gap: inputs.has_gap(), margin, starved }
            .write(&self.rules.settings, out);
        if !with_receipts {
            Receipts::default().write(input_run, out);
            return 0;
        }
        standing.receipts.write(input_run, out);
        standing.receipts_end
    }

    /// Writes as many as fit, and returns how many that is. Earlier datagrams have `done` some already.
    fn write_records(&mut self, player: &mut Player, done: usize, places: &[u16], out: &mut BitWriter<'_>) -> usize {
        let Player { tracked: list, standing, stats, budget, .. } = player;
        let (frame, room) = (self.capture.frame, budget.max_datagram * 8 - RecordStream::END_BITS);
        let index = |record: usize| list.tags[usize::from(places[record])].index;
        let mut stream = RecordStream::start(frame, places.len(), index, out);
        let (first, mut written) = (out.bits_written(), 0);
        // Most records are updates, so only the rest are counted one by one.
        let (mut owner_bits, mut life_cycle_bits, mut exceptions) = (0, 0, 0);
        loop {
            let (rest, tags) = ((done + written, &places[written..]), &mut list.tags[..]);
            let note = |place: u16, bits| tags[usize::from(place)].note_sent(bits);
            written += self.deltas.write_usual(rest, &mut stream, room, out, note);

            let Some(place) = places.get(written).copied().map(usize::from) else { break };
            let (delta, start) = (self.deltas.get(self.rules, self.capture, done + written), out.bits_written());
            let mut account = Account::Update;
            if !fits(out, room, |out| account = self.write_any(list, place, &delta, standing, &mut stream, out)) {
                break;
            }
            let bits = out.bits_written() - start;
            list.tags[place].note_sent(bits);
            written += 1;
            match account {
                Account::Update => {}
                Account::OwnerState => (owner_bits, exceptions) = (owner_bits + bits, exceptions + 1),
                Account::LifeCycle => (life_cycle_bits, exceptions) = (life_cycle_bits + bits, exceptions + 1),
            }
        }
        let record_bits = out.bits_written() - first;
        RecordStream::write_end(out);
        let sums = &mut stats.snapshot_bits;
        sums.headers += (out.bits_written().next_multiple_of(8) - record_bits) as u64;
        sums.owner_state += owner_bits as u64;
        sums.life_cycle += life_cycle_bits as u64;
        sums.updates += (record_bits - owner_bits - life_cycle_bits) as u64;
        stats.entity_updates += (written - exceptions) as u64;
        written
    }

    fn write_any(
        &self,
        list: &TrackedList,
        place: usize,
        delta: &Delta,
        standing: &Standing,
        stream: &mut RecordStream,
        out: &mut BitWriter<'_>,
    ) -> Account {
        let (Self { rules, capture, .. }, tag, index) = (self, list.tags[place], list.tags[place].index);
        if delta.is_plain() {
            stream.write(&RecordHead { index, body: Body::Delta(list.acked[place].newest(), Marks::default()) }, out);
            self.deltas.write(delta, out);
            return Account::Update;
        }
        let Some(captured) = tag.is_present().then(|| capture.at(index)).flatten() else {
            stream.write(&RecordHead { index, body: Body::Removed(list.at(place).removal()) }, out);
            return Account::LifeCycle;
        };
        let (is_own, baseline) = (tag.phase == Phase::Owned, list.acked[place].newest());
        // Coming into interest counts as a jump, which also hides when the last real one was.
        let entered =
            (baseline == Frame::NEVER).then(|| list.details[place].since).filter(|&since| since > captured.renewed);
        let marks =
            marks(capture.frame, captured, is_own.then_some(standing), baseline, entered.unwrap_or(Frame::NEVER));
        let age = age(capture.frame, baseline);
        let body = if age > 0 {
            Body::Delta(baseline, marks)
        } else {
            let (generation, origin) = (captured.entity.generation, captured.origin.filter(|_| is_own));
            Body::Whole(Identity { generation, kind: captured.kind, owner: captured.owner, origin }, marks)
        };
        stream.write(&RecordHead { index, body }, out);
        if is_own {
            let row = capture.row(captured, true, capture.frame);
            let old = if age > 0 { capture.row(captured, true, baseline) } else { &ZEROS[..row.len()] };
            rules.layout(captured.kind, true).write(old, row, out);
            return Account::OwnerState;
        }
        self.deltas.write(delta, out);
        if baseline == Frame::NEVER || marks.resting { Account::LifeCycle } else { Account::Update }
    }
}

/// `owner` is the client, if the entity is its own.
fn marks(frame: Frame, captured: &Captured, owner: Option<&Standing>, baseline: Frame, entered: Frame) -> Marks {
    let unseen = |stamp: Frame| if stamp > baseline { stamp } else { Frame::NEVER };
    let teleported = unseen(captured.teleports.newest().max(entered));
    let Some(owner) = owner else {
        return Marks { resting: captured.changes.newest() < frame, teleported, ..Marks::default() };
    };
    let (interfered, guessed) = (unseen(captured.interfered), unseen(owner.guessed));
    Marks { resting: false, teleported, interfered, guessed, behind: owner.behind(captured.entity) }
}
