//! The server's tick. Each other side of it is in a file of its own.

mod audience;
mod budget;
mod capture;
mod connections;
mod deltas;
mod dispatch;
mod entities;
mod grid;
mod history;
mod index_set;
mod inputs;
mod messages;
mod outbox;
#[cfg(feature = "parallel")]
mod parallel_stepping;
mod past;
mod peer;
mod peers;
mod prefetch;
mod receipts;
mod relevance;
mod selection;
mod sent;
mod snapshot;
mod standing;
mod stepping;
mod tape;
mod tracked;
mod turns;
mod world;

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use surefoot_wire::Value;

pub(crate) use self::capture::Capture;
use self::dispatch::{Desk, Dispatch};
use self::inputs::InputBatch;
pub use self::past::Past;
use self::peer::{Peer, Player};
use self::peers::{Peers, player_at};
use self::prefetch::prefetch;
use self::relevance::Survey;
pub use self::tape::Replay;
use self::tape::{Recorder, Tape};
use self::turns::Turns;
use self::world::World;
use crate::events::Events;
use crate::ids::Frame;
use crate::limits::MAX_TICKS_PER_FRAME;
use crate::messages::Mailbox;
use crate::step::Stage;
use crate::uptime::{MAX_GAP, Uptime};
use crate::{ClientId, Diagnosis, Entity, Error, Protocol, ServerEvent, ServerStats, Settings, Tick};

/// The authority over a match, whose clients send inputs of type `I`.
///
/// In each frame: hand it the datagrams that came, poll its events, run `while server.next_tick(now) { ... }`, and
/// send its datagrams. `now` is the time since any fixed moment.
pub struct Server<I> {
    protocol: Protocol<I>,
    uptime: Uptime,
    /// The clock, in ticks, at an uptime of zero. It falls when the server gives up on time that it cannot make up.
    clock_origin: f64,
    tick: Tick,
    /// While a tick is open, a bit for each kind that has been stepped in it.
    stepped_kinds: Option<u64>,
    ticks_this_frame: u32,
    world: World,
    capture: Capture,
    peers: Peers,
    turns: Turns,
    /// Of clients that left messages behind, oldest first.
    departed: VecDeque<(ClientId, Mailbox)>,
    /// What the clients that have just left still own.
    estates: Vec<(ClientId, Vec<Entity>)>,
    survey: Survey,
    desks: Vec<Desk>,
    batch: InputBatch,
    stage: Stage,
    tape: Tape,
    events: Events<ServerEvent>,
    /// What belongs to no client that is connected.
    stats: ServerStats,
}

impl<I: Value> Server<I> {
    /// A server with no clients or entities. Its clock starts with the first call that is given the time.
    pub fn new(protocol: &Protocol<I>) -> Self {
        let settings = protocol.settings();
        let frame = Frame(settings.start_tick.0 / settings.snapshot_ticks());
        Self {
            protocol: protocol.clone(),
            uptime: Uptime::default(),
            clock_origin: settings.start_tick.0 as f64,
            tick: settings.start_tick,
            stepped_kinds: None,
            ticks_this_frame: 0,
            world: World::new(frame),
            capture: Capture::new(&protocol.rules, frame),
            peers: Peers::default(),
            turns: Turns::new(settings),
            departed: VecDeque::new(),
            estates: Vec::new(),
            survey: Survey::default(),
            desks: Vec::new(),
            batch: InputBatch::new(settings, protocol.input.neutral.len()),
            stage: Stage::default(),
            tape: Tape::default(),
            events: Events::new(),
            stats: ServerStats::default(),
        }
    }

    /// Ends the open tick, and opens the next if it is due. Call it until it returns `false`, which it does after at
    /// most 8 ticks.
    pub fn next_tick(&mut self, now: Duration) -> bool {
        if self.tape.reel.is_some() {
            return false;
        }
        let clock = self.advance_clock(now);
        self.despawn_estates();
        if self.stepped_kinds.take().is_some() {
            self.end_tick();
            self.note(Recorder::end_tick);
        }
        if clock < (self.tick.0 + 1) as f64 || self.ticks_this_frame == MAX_TICKS_PER_FRAME {
            // Last in a frame, so that the game gets to poll for who left before their entities go.
            if std::mem::take(&mut self.ticks_this_frame) > 0 {
                self.drop_silent_clients();
            }
            return false;
        }
        self.ticks_this_frame += 1;
        self.tick.0 += 1;
        self.stepped_kinds = Some(0);
        self.choose_inputs();
        self.note(Recorder::open_tick);
        true
    }

    /// The open tick, or else the last one.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The oldest event that has not been polled.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.events.pop()
    }

    /// The counters so far, of all clients that there have been.
    pub fn stats(&self) -> ServerStats {
        let mut total = ServerStats { events_dropped: self.events.dropped, ..self.stats };
        self.peers.iter().for_each(|(_, peer)| total += peer.stats());
        total
    }

    /// The counters of one connected client.
    pub fn stats_of(&self, client: ClientId) -> Option<ServerStats> {
        self.peers.get(client).map(Peer::stats)
    }

    /// The smoothed time from sending a client a snapshot to hearing that it came, once that has happened.
    pub fn round_trip(&self, client: ClientId) -> Option<Duration> {
        self.player(client).ok()?.sent.round_trip
    }

    /// What is wrong with a client's connection, and how to fix it.
    pub fn diagnose(&self, client: ClientId) -> Option<Diagnosis> {
        Some(self.player(client).ok()?.chart.diagnose())
    }

    /// The settings of the protocol.
    pub fn settings(&self) -> &Settings {
        self.protocol.settings()
    }

    fn player(&self, client: ClientId) -> Result<&Player, Error> {
        self.peers.get(client).and_then(Peer::player).ok_or(Error::UnknownClient(client))
    }

    fn player_mut(&mut self, client: ClientId) -> Result<&mut Player, Error> {
        self.peers.get_mut(client).and_then(Peer::player_mut).ok_or(Error::UnknownClient(client))
    }

    /// Returns the clock, in ticks.
    fn advance_clock(&mut self, now: Duration) -> f64 {
        let settings = self.protocol.settings();
        let elapsed = settings.to_ticks(self.uptime.advance(now));
        let latest = self.tick.0 as f64 + settings.to_ticks(MAX_GAP) + 1.0;
        if self.clock_origin + elapsed > latest {
            self.clock_origin = latest - elapsed;
        }
        self.clock_origin + elapsed
    }

    fn choose_inputs(&mut self) {
        let (Protocol { rules, input }, frame) = (&self.protocol, self.world.next_frame());
        let peers = self.peers.as_mut_slice();
        for place in 0..peers.len() {
            if let Some(later) = player_at(peers, place + 8) {
                prefetch(&later.inputs);
                prefetch(&later.stats.inputs_run);
                prefetch(&later.chart.now.missing);
            }
            player_at(peers, place + 4).inspect(|later| later.inputs.prefetch(self.tick));
            let Some(player) = peers[place].player_mut() else { continue };
            let is_missing = player.inputs.advance(&rules.settings, input, self.tick, frame, &mut player.stats);
            player.chart.now.missing.count(is_missing);
        }
    }

    fn end_tick(&mut self) {
        let (rules, now) = (&self.protocol.rules, self.uptime.elapsed());
        let lag = self.tick.0 % rules.settings.snapshot_ticks();
        if lag == 0 {
            self.capture.take(rules, &mut self.world, |entity, explanation| {
                self.stats.out_of_range += 1;
                if let Some(explanation) = explanation {
                    self.events.announce(ServerEvent::OutOfRange { entity, message: explanation });
                }
            });
            self.survey.update(&rules.settings, &self.capture);
        }
        Dispatch { rules, world: &self.world, capture: &self.capture, survey: &self.survey, lag, now }
            .serve_all(self.peers.as_mut_slice(), &mut self.desks);
    }
}

impl<I> fmt::Debug for Server<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("tick", &self.tick).field("clients", &self.peers.len()).finish_non_exhaustive()
    }
}
