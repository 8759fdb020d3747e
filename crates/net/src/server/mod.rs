//! The server's tick. Its connections and entities are in files of their own.

mod baselines;
mod connections;
mod entities;
mod inputs;
mod outbox;
mod peer;
mod snapshot;
mod world;

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use surefoot_wire::Value;

use self::inputs::InputBatch;
use self::outbox::Outbox;
use self::peer::Peer;
use self::snapshot::SnapshotBuilder;
use self::world::World;
use crate::events::Events;
use crate::ids::Frame;
use crate::limits::MAX_TICKS_PER_FRAME;
use crate::uptime::{MAX_GAP, Uptime};
use crate::{ClientId, Kind, Protocol, ServerEvent, ServerStats, Settings, Step, Tick};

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
    /// The next snapshot to be captured.
    next_frame: Frame,
    world: World,
    peers: BTreeMap<ClientId, Peer>,
    batch: InputBatch,
    outbox: Outbox,
    events: Events<ServerEvent>,
    stats: ServerStats,
}

impl<I: Value> Server<I> {
    /// A server with no clients or entities. Its clock starts with the first call that is given the time.
    pub fn new(protocol: &Protocol<I>) -> Self {
        let settings = protocol.settings();
        Self {
            protocol: protocol.clone(),
            uptime: Uptime::default(),
            clock_origin: settings.start_tick.0 as f64,
            tick: settings.start_tick,
            stepped_kinds: None,
            ticks_this_frame: 0,
            next_frame: Frame(settings.start_tick.0 / settings.snapshot_ticks() + 1),
            world: World::default(),
            peers: BTreeMap::new(),
            batch: InputBatch::new(settings, protocol.input.neutral.len()),
            outbox: Outbox::default(),
            events: Events::new(),
            stats: ServerStats::default(),
        }
    }

    /// Ends the open tick, and opens the next if it is due. Call it until it returns `false`, which it does after at
    /// most 8 ticks.
    pub fn next_tick(&mut self, now: Duration) -> bool {
        if self.stepped_kinds.take().is_some() && self.tick.0.is_multiple_of(self.settings().snapshot_ticks()) {
            self.send_snapshot();
        }
        let due = self.advance_clock(now) >= (self.tick.0 + 1) as f64;
        if !due || self.ticks_this_frame == MAX_TICKS_PER_FRAME {
            self.ticks_this_frame = 0;
            return false;
        }
        self.ticks_this_frame += 1;
        self.tick.0 += 1;
        self.stepped_kinds = Some(0);
        self.drop_silent_clients();
        self.choose_inputs();
        true
    }

    /// Runs `step` on each owned entity of `kind`, for each of its owner's inputs that is due. That is usually one:
    /// none while an input is missing, and several when it has come.
    ///
    /// Call it in every tick, for each kind that clients predict. A second call in one tick does nothing.
    pub fn step<T: Value>(&mut self, kind: Kind<T>, mut step: impl FnMut(&mut T, &I, &Step)) {
        let Protocol { rules, input } = &self.protocol;
        let (Some(kind), Some(stepped)) = (rules.index_of(kind), &mut self.stepped_kinds) else { return };
        if std::mem::replace(stepped, *stepped | 1 << kind) & 1 << kind != 0 {
            return;
        }
        for (&owner, player) in self.peers.iter().filter_map(|(id, peer)| Some((id, peer.player()?))) {
            for &entity in &player.owned {
                let Some(live) = self.world.get_mut(entity).filter(|live| live.identity.kind == kind) else { continue };
                for (tick, codes) in player.inputs.due() {
                    // Through words every time, as on the client, so that nothing outside the schema can carry over.
                    let mut state = T::from_words(&live.words);
                    step(&mut state, &input.decode(codes), &Step::new(&rules.settings, tick, entity, owner));
                    state.to_words(&mut live.words);
                    live.dirty = true;
                }
            }
        }
    }

    /// The open tick, or else the last one.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The oldest event that has not been polled.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.events.pop()
    }

    /// The counters so far.
    pub fn stats(&self) -> ServerStats {
        ServerStats { events_dropped: self.events.dropped, ..self.stats }
    }

    /// The settings of the protocol.
    pub fn settings(&self) -> &Settings {
        self.protocol.settings()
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
        let Protocol { rules, input } = &self.protocol;
        for player in self.peers.values_mut().filter_map(Peer::player_mut) {
            player.inputs.advance(&rules.settings, input, self.tick, self.next_frame, &mut self.stats);
        }
    }

    fn send_snapshot(&mut self) {
        let (rules, frame) = (&self.protocol.rules, self.next_frame);
        self.next_frame.0 += 1;
        self.world.capture(rules, frame, |entity, explanation| {
            self.stats.out_of_range += 1;
            if let Some(explanation) = explanation {
                self.events.push(ServerEvent::OutOfRange(entity, explanation));
            }
        });
        self.outbox.start_snapshot();
        for (&client, peer) in &mut self.peers {
            if let Some(player) = peer.player_mut() {
                SnapshotBuilder::new(rules, &self.world, frame, client, player)
                    .build(&mut self.outbox, &mut self.stats);
            }
        }
    }
}

impl<I> fmt::Debug for Server<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("tick", &self.tick).field("clients", &self.peers.len()).finish_non_exhaustive()
    }
}
