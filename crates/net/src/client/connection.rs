//! The side of the client that a transport uses.

use std::fmt;
use std::time::Duration;

use surefoot_wire::{BitReader, BitWriter, Value};

use super::Client;
use super::owned::News;
use super::session::Session;
use crate::messages::Timing;
use crate::packet::{Dropped, Hello, PacketType, Welcome, open, require};
use crate::terms::PeerTerms;
use crate::{ClientId, Mismatch};

/// The longest that a client keeps silent, whether it is saying hello or waiting between ticks.
const RESEND_INTERVAL: Duration = Duration::from_millis(100);

/// Where a [`Client`] stands with its server. The last three are final: to try again, make a new client.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The handshake is under way.
    Connecting,
    /// The handshake matched, and ticks run.
    Playing,
    /// The server's protocol differs.
    Refused(Mismatch),
    /// The server was silent for [`Settings::timeout`](crate::Settings::timeout).
    TimedOut,
    /// [`Client::disconnect`] was called, by the game or by its transport.
    Disconnected,
}

impl Status {
    /// Whether the connection has ended, for whatever reason.
    pub fn is_over(&self) -> bool {
        !matches!(self, Self::Connecting | Self::Playing)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Connecting => f.write_str("connecting"),
            Self::Playing => f.write_str("playing"),
            Self::Refused(mismatch) => write!(f, "refused, because {mismatch}"),
            Self::TimedOut => f.write_str("timed out"),
            Self::Disconnected => f.write_str("disconnected"),
        }
    }
}

impl<I: Value> Client<I> {
    /// Where the client stands with its server.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The server's name for this client, after the handshake.
    pub fn id(&self) -> Option<ClientId> {
        self.session.as_ref().map(|session| session.replicas.me)
    }

    /// The smoothed time for a datagram to reach the server and for one to come back, after the handshake.
    pub fn round_trip(&self) -> Option<Duration> {
        let seconds = self.session.as_ref()?.clock.round_trip_seconds();
        Some(Duration::try_from_secs_f64(seconds).unwrap_or_default())
    }

    /// Ends the connection, and despawns every entity. Telling the server is the transport's job.
    pub fn disconnect(&mut self) {
        self.end(Status::Disconnected);
    }

    /// Takes a datagram from the server. One that makes no sense is counted, and changes nothing else.
    pub fn handle_datagram(&mut self, now: Duration, datagram: &[u8]) {
        let uptime = self.uptime.advance(now);
        let outcome = open(datagram).and_then(|input| self.read_datagram(uptime, input));
        if outcome.is_ok() {
            self.last_heard = uptime;
        }
        self.stats.traffic.count_received(datagram, outcome);
    }

    /// The next datagram for the server. Call it after each frame's ticks, until it returns `None`.
    pub fn poll_datagram(&mut self, now: Duration) -> Option<&[u8]> {
        let uptime = self.uptime.advance(now);
        self.datagram.clear();
        if self.status.is_over() || !(self.write_inputs(uptime) || self.write_messages(uptime)) {
            return None;
        }
        self.stats.traffic.count_sent(&self.datagram);
        Some(&self.datagram)
    }

    /// Or a hello, before the handshake. Returns whether either was due.
    fn write_inputs(&mut self, uptime: Duration) -> bool {
        let has_news = self.session.as_ref().is_some_and(|session| session.inputs.has_unsent());
        if !has_news && self.last_sent.is_some_and(|sent| uptime - sent < RESEND_INTERVAL) {
            return false;
        }
        self.last_sent = Some(uptime);
        self.may_send_messages = self.session.as_ref().is_some_and(Session::has_joined);
        let (rules, mut out) = (&self.protocol.rules, BitWriter::new(&mut self.datagram));
        match &mut self.session {
            Some(session) => {
                session.write_inputs(&self.protocol, self.stats.corrections, rules.settings.to_ticks(uptime), &mut out)
            }
            None => Hello::write(uptime.as_micros() as u64, &rules.terms, rules.settings.max_datagram, &mut out),
        }
        true
    }

    /// Returns whether any were due.
    fn write_messages(&mut self, now: Duration) -> bool {
        let (rules, timing) = (&self.protocol.rules, Timing { now, round_trip: self.round_trip().unwrap_or_default() });
        let has_pieces =
            self.may_send_messages && self.upload.is_open(now) && self.mailbox.has_pieces_due(rules, timing);
        self.may_send_messages &= has_pieces || self.mailbox.owes_acks(now);
        if self.may_send_messages {
            let size = self.mailbox.write(rules, timing, has_pieces, &mut self.datagram);
            self.upload.spend(if has_pieces { size } else { 0 });
        }
        self.may_send_messages
    }

    pub(super) fn end(&mut self, status: Status) {
        if !self.status.is_over() {
            self.status = status;
            if let Some(session) = &mut self.session {
                session.owned.clear(&mut News { events: &mut self.events, stats: &mut self.stats });
                session.replicas.clear(&mut self.events);
            }
        }
    }

    fn read_datagram(&mut self, uptime: Duration, mut input: BitReader<'_>) -> Result<(), Dropped> {
        let rules = &self.protocol.rules;
        let now = rules.settings.to_ticks(uptime);
        match (PacketType::read(&mut input)?, &mut self.session) {
            (PacketType::Hello | PacketType::Inputs, _) => Err(Dropped::Malformed),
            _ if self.status.is_over() => Err(Dropped::Stale),
            (PacketType::Snapshot, Some(session)) => session.handle_snapshot(
                rules,
                now,
                input,
                &mut News { events: &mut self.events, stats: &mut self.stats },
            ),
            (PacketType::Messages, Some(_)) => self.mailbox.read(rules, uptime, input),
            (PacketType::Welcome, None) => {
                let welcome = Welcome::read(input)?;
                let sent = Duration::from_micros(welcome.stamp);
                require(sent <= uptime)?;
                self.session = Some(Session::new(&self.protocol, welcome, rules.settings.to_ticks(sent), now));
                self.status = Status::Playing;
                Ok(())
            }
            (PacketType::Refusal, None) => {
                let terms = PeerTerms::read(&mut input)?;
                input.finish()?;
                self.status = Status::Refused(rules.terms.compare(&terms).ok_or(Dropped::Malformed)?);
                Ok(())
            }
            _ => Err(Dropped::Stale),
        }
    }
}
