//! The client's tick. Each other side of it is in a file of its own.

mod clock;
mod connection;
mod entities;
mod fade;
mod inputs;
mod messages;
mod own;
mod owned;
mod prediction;
mod replica;
mod replicas;
mod samples;
mod session;
mod stepping;

use std::fmt;
use std::time::Duration;

use surefoot_wire::Value;

pub use self::connection::Status;
use self::session::Session;
use crate::allowance::Allowance;
use crate::events::Events;
use crate::limits::MAX_TICKS_PER_FRAME;
use crate::messages::Mailbox;
use crate::uptime::Uptime;
use crate::{ClientEvent, ClientStats, Diagnosis, Direction, Protocol, Settings, Tick};

/// How many seconds' worth of messages go up at once.
const UPLOAD_BURST_SECONDS: f64 = 0.1;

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
    mailbox: Mailbox,
    upload: Allowance,
    /// Messages follow inputs, which gathers them by tick.
    may_send_messages: bool,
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
            mailbox: Mailbox::new(&protocol.rules, Direction::ToClient, protocol.settings().max_datagram),
            upload: Allowance::new(protocol.settings().upload_budget.into(), UPLOAD_BURST_SECONDS),
            may_send_messages: false,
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
            session.chart.advance(uptime);
        }
        if !session.is_tick_due(&rules.settings) || self.ticks_this_frame == MAX_TICKS_PER_FRAME {
            self.ticks_this_frame = 0;
            return false;
        }
        self.ticks_this_frame += 1;

        let clamped = session.inputs.push(codec, &sample(Tick(session.inputs.newest().0 + 1)));
        if let Some(clamped) = clamped.filter(|_| !self.input_out_of_range) {
            self.events.push(ClientEvent::InputOutOfRange { message: codec.codec.explain(clamped) });
        }
        self.input_out_of_range = clamped.is_some();
        self.stats.out_of_range += u64::from(clamped.is_some());
        true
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
        ClientStats { datagrams_lost, messages: self.mailbox.stats, events_dropped: self.events.dropped, ..self.stats }
    }

    /// What is wrong with the connection, and how to fix it. There is none before the handshake.
    pub fn diagnose(&self) -> Option<Diagnosis> {
        self.session.as_ref().map(|session| session.chart.diagnose())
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
