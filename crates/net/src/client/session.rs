//! What a client has once the server has welcomed it.

use surefoot_wire::{BitReader, BitWriter, Value};

use super::clock::Clock;
use super::inputs::InputHistory;
use super::owned::{News, Owned};
use super::replicas::Replicas;
use crate::diagnosis::{Chart, Rate};
use crate::effects::Ledger;
use crate::events::Events;
use crate::frame_set::FrameSet;
use crate::ids::Frame;
use crate::packet::{CorrectionsReport, Dropped, PacketType, Receipts, ReceivedDatagrams, SnapshotHeader, Welcome};
use crate::protocol::Rules;
use crate::step::Stage;
use crate::{ClientEvent, Corrections, Protocol, Settings};

#[derive(Debug)]
pub(super) struct Session {
    pub(super) clock: Clock,
    pub(super) inputs: InputHistory,
    pub(super) replicas: Replicas,
    pub(super) owned: Owned,
    pub(super) stage: Stage,
    pub(super) received: ReceivedDatagrams,
    /// The snapshots of which a datagram has been stored.
    pub(super) frames: FrameSet,
    /// The newest snapshot whose first datagram has come.
    watched: Frame,
    pub(super) chart: Chart,
    report: CorrectionsReport,
    receipts: Receipts,
    /// The newest snapshot since the last frame, and the uptime when it came. Those that queued up behind a slow
    /// frame would only mislead the clock.
    untimed: Option<(SnapshotHeader, f64)>,
}

impl Session {
    /// `sent` and `now` are uptimes in ticks: of the hello, and of its answer.
    pub(super) fn new<I: Value>(protocol: &Protocol<I>, welcome: Welcome, sent: f64, now: f64) -> Self {
        let settings = protocol.settings();
        let (clock, mut frames) = (Clock::new(settings, sent, welcome.clock, now), FrameSet::default());
        frames.insert(Frame(welcome.clock as u64 / settings.snapshot_ticks()));
        let first_tick = (clock.input as u64).min(furthest_tick(settings, frames)).saturating_sub(1);
        Self {
            inputs: InputHistory::new(settings, protocol.input.neutral.len(), first_tick),
            clock,
            replicas: Replicas::new(welcome.client),
            owned: Owned::default(),
            stage: Stage::with_ledger(Ledger::new(settings)),
            received: ReceivedDatagrams::new(),
            frames,
            watched: Frame::NEVER,
            chart: Chart::default(),
            report: CorrectionsReport::default(),
            receipts: Receipts::default(),
            untimed: None,
        }
    }

    pub(super) fn handle_snapshot(
        &mut self,
        rules: &Rules,
        now: f64,
        mut input: BitReader<'_>,
        news: &mut News,
    ) -> Result<(), Dropped> {
        let header = SnapshotHeader::read(&rules.settings, self.received.newest(), self.frames.newest(), &mut input)?;
        if !self.received.is_new(header.sequence) {
            return Err(Dropped::Stale);
        }
        self.receipts.read(header.input_run, &mut input)?;

        let decoded = self.replicas.decode(rules, header.frame, input);
        if decoded != Err(Dropped::Malformed) {
            self.received.insert(header.sequence, decoded.is_ok());
            self.chart.now.lost = Rate { bad: self.received.lost(), all: self.received.newest() };
        }
        decoded?;
        news.stats.states_received += self.replicas.states() as u64;
        self.replicas.store(rules, self.clock.moment(), &header, news.events);
        self.owned.follow(rules, &header, &self.receipts, &mut self.replicas, news);
        self.undo_the_dropped(news);
        // An entity is in one datagram of a snapshot, so one of each is watched: the first, which has the receipts.
        if self.receipts.complete_through.is_some() && header.frame > self.watched {
            if self.watched != Frame::NEVER {
                self.clock.note_gap(rules.settings.tick_of(self.watched) as f64, now);
            }
            self.watched = header.frame;
        }
        if header.frame > self.frames.newest() {
            self.chart.now.starved.count(header.starved);
            self.chart.now.missing.count(header.input_run.0 < header.tick(&rules.settings));
            self.untimed = Some((header, now));
        }
        self.frames.insert(header.frame);
        Ok(())
    }

    /// The server sends snapshots, and takes messages, only once it has had inputs.
    pub(super) fn has_joined(&self) -> bool {
        self.received.newest() > 0
    }

    /// Brings the clocks, and the entities that are shown, up to uptime `now`.
    pub(super) fn start_frame(&mut self, settings: &Settings, now: f64, events: &mut Events<ClientEvent>) {
        if let Some((header, arrived)) = self.untimed.take() {
            self.clock.note_snapshot(header.tick(settings) as f64, arrived);
            if let Some(sent) = self.inputs.acknowledge(&header) {
                self.clock.note_input(sent, header.input_received.0 as f64 - header.margin);
                self.chart.note_margin(header.margin / f64::from(settings.tick_rate), self.clock.has_leapt());
            }
            self.inputs.skip_through(header.input_run);
        }
        self.clock.advance(now, settings.tick_of(self.frames.newest()) as f64);
        self.replicas.advance(settings.to_frames(self.clock.moment().view), events);
    }

    pub(super) fn is_tick_due(&self, settings: &Settings) -> bool {
        let next = self.inputs.newest().0 + 1;
        next as f64 <= self.clock.input && next <= furthest_tick(settings, self.frames)
    }

    pub(super) fn write_inputs<I: Value>(
        &mut self,
        protocol: &Protocol<I>,
        corrections: Corrections,
        now: f64,
        out: &mut BitWriter<'_>,
    ) {
        PacketType::Inputs.write(out);
        self.report.write(corrections, out);
        out.write_bool(self.clock.has_leapt());
        self.received.write_acks(out);
        self.inputs.write(protocol, self.clock.margin() as u64, now, out);
    }
}

/// Without news, prediction stops here. So the server always has room for the inputs, and replays stay bounded.
fn furthest_tick(settings: &Settings, frames: FrameSet) -> u64 {
    settings.tick_of(frames.newest()) + settings.lead_ticks()
}
