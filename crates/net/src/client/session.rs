//! What a client has once the server has welcomed it.

use surefoot_wire::{BitReader, BitWriter, Value};

use super::clock::Clock;
use super::inputs::InputHistory;
use super::replicas::Replicas;
use crate::events::Events;
use crate::ids::Frame;
use crate::packet::{Dropped, PacketType, ReceivedDatagrams, SnapshotHeader, Welcome};
use crate::protocol::Rules;
use crate::{ClientEvent, Protocol, Settings};

#[derive(Debug)]
pub(super) struct Session {
    pub(super) clock: Clock,
    pub(super) inputs: InputHistory,
    pub(super) replicas: Replicas,
    pub(super) received: ReceivedDatagrams,
    newest_frame: Frame,
    /// The newest snapshot since the last frame, and the uptime when it came. Those that queued up behind a slow
    /// frame would only mislead the clock.
    untimed: Option<(SnapshotHeader, f64)>,
}

impl Session {
    /// `sent` and `now` are uptimes in ticks: of the hello, and of its answer.
    pub(super) fn new<I: Value>(protocol: &Protocol<I>, welcome: Welcome, sent: f64, now: f64) -> Self {
        let settings = protocol.settings();
        let clock = Clock::new(settings, sent, welcome.clock, now);
        let newest_frame = Frame(welcome.clock as u64 / settings.snapshot_ticks());
        let first_tick = (clock.input as u64).min(furthest_tick(settings, newest_frame)).saturating_sub(1);
        Self {
            inputs: InputHistory::new(settings, protocol.input.neutral.len(), first_tick),
            clock,
            replicas: Replicas::new(welcome.client),
            received: ReceivedDatagrams::new(),
            newest_frame,
            untimed: None,
        }
    }

    pub(super) fn handle_snapshot(
        &mut self,
        rules: &Rules,
        now: f64,
        mut input: BitReader<'_>,
        events: &mut Events<ClientEvent>,
    ) -> Result<(), Dropped> {
        let header = SnapshotHeader::read(&rules.settings, self.received.newest(), self.newest_frame, &mut input)?;
        if !self.received.is_new(header.sequence) {
            return Err(Dropped::Stale);
        }
        let decoded = self.replicas.decode(rules, header.frame, input);
        if decoded != Err(Dropped::Malformed) {
            self.received.insert(header.sequence, decoded.is_ok());
        }
        decoded?;
        self.replicas.store(&header, events);
        if header.frame > self.newest_frame {
            self.newest_frame = header.frame;
            self.untimed = Some((header, now));
        }
        Ok(())
    }

    /// Brings the clocks, and the entities that are shown, up to uptime `now`.
    pub(super) fn start_frame(&mut self, settings: &Settings, now: f64, events: &mut Events<ClientEvent>) {
        if let Some((header, arrived)) = self.untimed.take() {
            self.clock.note_snapshot(header.tick(settings) as f64, arrived);
            if let Some(sent) = self.inputs.acknowledge(header.input_received) {
                self.clock.note_input(sent, header.input_received.0 as f64 - header.margin);
            }
            self.inputs.skip_through(header.input_run);
        }
        self.clock.advance(now, (self.newest_frame.0 * settings.snapshot_ticks()) as f64);
        self.replicas.advance(self.view_frame(settings), events);
    }

    pub(super) fn is_tick_due(&self, settings: &Settings) -> bool {
        let next = self.inputs.newest().0 + 1;
        next as f64 <= self.clock.input && next <= furthest_tick(settings, self.newest_frame)
    }

    /// The moment at which others are shown, in snapshots.
    pub(super) fn view_frame(&self, settings: &Settings) -> f64 {
        self.clock.view / f64::from(settings.ticks_per_snapshot)
    }

    pub(super) fn write_inputs<I: Value>(&mut self, protocol: &Protocol<I>, now: f64, out: &mut BitWriter<'_>) {
        let settings = protocol.settings();
        PacketType::Inputs.write(out);
        self.received.write_acks(out);
        // An older input would arrive after the server had stopped waiting for it.
        let repeats = settings.wait_ticks() + self.clock.margin() as u64;
        self.inputs.write(&protocol.input, repeats, now, settings.max_datagram * 8, out);
    }
}

/// Without news, prediction stops here. So the server always has room for the inputs, and replays stay bounded.
fn furthest_tick(settings: &Settings, newest: Frame) -> u64 {
    newest.0 * settings.snapshot_ticks() + settings.lead_ticks()
}
