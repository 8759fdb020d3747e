//! The client's tick. Its connection and its view of entities are in files of their own.

mod clock;
mod connection;
mod entities;
mod inputs;
mod prediction;
mod replicas;
mod samples;
mod session;

use std::fmt;
use std::time::Duration;

use surefoot_wire::{Difference, Value};

pub use self::connection::Status;
use self::prediction::{Prediction, Verdict};
use self::replicas::Replica;
use self::session::Session;
use crate::events::Events;
use crate::limits::MAX_TICKS_PER_FRAME;
use crate::uptime::Uptime;
use crate::{ClientEvent, ClientStats, Correction, Kind, Protocol, Settings, Step, Tick};

/// One player's end of a match, which sends inputs of type `I`.
///
/// In each frame: hand it the datagrams that came, run `while client.next_tick(now, sample) { ... }`, send its
/// datagrams, poll its events, and draw its [`entities`](Self::entities). `now` is the time since any fixed moment.
pub struct Client<I> {
    protocol: Protocol<I>,
    status: Status,
    session: Option<Session>,
    uptime: Uptime,
    last_heard: Duration,
    last_sent: Option<Duration>,
    ticks_this_frame: u32,
    input_out_of_range: bool,
    datagram: Vec<u8>,
    events: Events<ClientEvent>,
    stats: ClientStats,
}

impl<I: Value> Client<I> {
    /// A client that is about to greet a server.
    pub fn new(protocol: &Protocol<I>) -> Self {
        Self {
            protocol: protocol.clone(),
            status: Status::Connecting,
            session: None,
            uptime: Uptime::default(),
            last_heard: Duration::ZERO,
            last_sent: None,
            ticks_this_frame: 0,
            input_out_of_range: false,
            datagram: Vec::with_capacity(protocol.settings().max_datagram),
            events: Events::new(),
            stats: ClientStats::default(),
        }
    }

    /// Opens the next tick if it is due, with the input that `sample` gives for it. Call it in every frame until it
    /// returns `false`, which it does after at most 8 ticks.
    pub fn next_tick(&mut self, now: Duration, sample: impl FnOnce(Tick) -> I) -> bool {
        let uptime = self.uptime.advance(now);
        if uptime - self.last_heard > self.settings().timeout {
            self.end(Status::TimedOut);
        }
        let Protocol { rules, input: codec } = &self.protocol;
        let Some(session) = self.session.as_mut().filter(|_| self.status == Status::Playing) else { return false };
        if self.ticks_this_frame == 0 {
            session.start_frame(&rules.settings, rules.settings.to_ticks(uptime), &mut self.events);
        }
        if !session.is_tick_due(&rules.settings) || self.ticks_this_frame == MAX_TICKS_PER_FRAME {
            self.ticks_this_frame = 0;
            return false;
        }
        self.ticks_this_frame += 1;

        let clamped = session.inputs.push(codec, &sample(Tick(session.inputs.newest().0 + 1)));
        if let Some(clamped) = clamped.filter(|_| !self.input_out_of_range) {
            self.events.push(ClientEvent::InputOutOfRange(codec.codec.explain(clamped)));
        }
        self.input_out_of_range = clamped.is_some();
        self.stats.out_of_range += u64::from(clamped.is_some());
        true
    }

    /// Predicts this client's entities of `kind` through the open tick, with the same `step` as the server runs. If
    /// the server's newest state shows a prediction to be wrong, the ticks since are replayed first.
    ///
    /// Call it in every tick, for each kind that the server steps.
    pub fn step<T: Value>(&mut self, kind: Kind<T>, mut step: impl FnMut(&mut T, &I, &Step)) {
        let Protocol { rules, input: codec } = &self.protocol;
        let (Some(kind), Some(session)) = (rules.index_of(kind), &mut self.session) else { return };
        let me = session.replicas.me;
        for replica in session.replicas.mine_mut().filter(|replica| replica.identity.kind == kind) {
            let Replica { entity, samples, testimony, prediction, .. } = replica;
            let (frame, tick, state) = (samples.newest_frame(), testimony.input_run, samples.newest_row());
            let prediction =
                prediction.get_or_insert_with(|| Prediction::new(rules.settings.input_slots(), frame, tick, state));

            let verdict = prediction.reconcile(&rules.codecs[kind], frame, state, testimony);
            self.stats.predictions_checked += u64::from(!matches!(verdict, Verdict::Untested));
            if let Verdict::Wrong(cause, Difference { field, left: predicted, right: actual, .. }) = verdict {
                self.stats.corrections.count(cause);
                self.events.push(ClientEvent::Corrected(Correction {
                    entity: *entity,
                    tick,
                    cause,
                    field,
                    predicted,
                    actual,
                }));
            }

            while let Some(codes) = session.inputs.get(prediction.next_tick()) {
                let context = Step::new(&rules.settings, prediction.next_tick(), *entity, me);
                let (words, is_replay) = prediction.advance();
                let mut state = T::from_words(words);
                step(&mut state, &codec.decode(codes), &Step { is_replay, ..context });
                state.to_words(words);
                self.stats.replayed_ticks += u64::from(is_replay);
                self.stats.predicted_ticks += u64::from(!is_replay);
            }
        }
    }

    /// The newest tick that has an input. It is ahead of the server's by the trip there and a margin.
    pub fn tick(&self) -> Tick {
        self.session.as_ref().map_or(Tick(0), |session| session.inputs.newest())
    }

    /// The oldest event that has not been polled.
    pub fn poll_event(&mut self) -> Option<ClientEvent> {
        self.events.pop()
    }

    /// The counters so far.
    pub fn stats(&self) -> ClientStats {
        let datagrams_lost = self.session.as_ref().map_or(0, |session| session.received.lost());
        ClientStats { datagrams_lost, events_dropped: self.events.dropped, ..self.stats }
    }

    /// The settings of the protocol.
    pub fn settings(&self) -> &Settings {
        self.protocol.settings()
    }
}

impl<I> fmt::Debug for Client<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("status", &self.status).finish_non_exhaustive()
    }
}
