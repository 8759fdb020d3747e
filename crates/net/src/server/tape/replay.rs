use std::fmt;

use surefoot_wire::Value;

use super::entry;
use super::hashes::{Culprit, Hashes, UNKNOWN};
use super::reel::Reel;
use crate::recording::{DivergedValues, Divergence, Malformed, RecordedMessages, Recording, RecordingError};
use crate::server::Server;
use crate::server::world::{Live, World};
use crate::{Protocol, Tick};

/// Simulates a [`Recording`] again, and compares every tick with what the server had.
///
/// In each tick, make the same calls of [`Server::step`] as the game does, in the same order, and change nothing else. All
/// that the game did between them is in the recording.
pub struct Replay<I> {
    recording: Recording,
    server: Server<I>,
    messages: RecordedMessages,
    hashes: Hashes,
    next_block: usize,
    /// Of the present block, after the open one.
    ticks_left: u8,
    /// Whether the server's entities follow from ticks that were simulated.
    is_under_way: bool,
    verified: u64,
    /// It is reported at the next full state, which has the values.
    divergence: Option<(Tick, Culprit)>,
}

impl<I: Value> Replay<I> {
    /// Fails if the tick rate, the space, the input or a kind is not as it was. Other [`differences`](Self::differences)
    /// are allowed, so that it can find the first tick that they alter.
    pub fn new(protocol: &Protocol<I>, recording: Recording) -> Result<Self, RecordingError> {
        let (rules, header) = (&protocol.rules, &recording.header);
        let is_vital = |name: &&str| ["tick rate", "space", "input schema"].contains(name) || name.starts_with("kind ");
        let has_kinds = header.kinds.len() <= rules.codecs.len();
        if let Some(name) = rules.terms.unlike(&header.terms).find(is_vital).or((!has_kinds).then_some("a kind")) {
            return Err(RecordingError::Incompatible(format!("{} differs", name.escape_debug())));
        }
        let (mut server, messages) = (Server::new(protocol), RecordedMessages::new(rules, header));
        server.tape.reel = Some(Box::default());
        let (hashes, (next_block, ticks_left, is_under_way, verified, divergence)) =
            (Hashes::new(rules, header.kinds.len()), Default::default());
        Ok(Self { recording, server, messages, hashes, next_block, ticks_left, is_under_way, verified, divergence })
    }

    /// What it simulates.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// The names of all that a handshake would find changed since the recording, such as "simulation revision".
    pub fn differences(&self) -> impl Iterator<Item = &str> {
        self.server.protocol.rules.terms.unlike(&self.recording.header.terms)
    }

    /// Makes the next tick the one after the last full state at or before `tick`.
    pub fn seek(&mut self, tick: Tick) {
        (self.next_block, self.ticks_left) = (self.recording.full_state_before(tick), 0);
        (self.is_under_way, self.divergence, self.server.stepped_kinds) = (false, None, None);
        self.messages.clear();
    }

    /// Checks the open tick, and opens the next. Returns `false` after the last.
    ///
    /// After a tick that differs, it goes on to the next full state, and there returns [`RecordingError::Diverged`].
    pub fn next_tick(&mut self) -> Result<bool, RecordingError> {
        if self.server.stepped_kinds.take().is_some() {
            self.end_tick()?;
        }
        if self.ticks_left == 0 && !self.load_block()? {
            return self.divergence.take().map_or(Ok(false), |(tick, culprit)| Err(self.explain(tick, culprit, None)));
        }
        let last = self.server.tick;
        self.open_tick().map(|()| true).map_err(|Malformed| RecordingError::Damaged(last))
    }

    /// The server to step, and to read entities from. It has no connections, and its own `next_tick` does nothing.
    pub fn server(&mut self) -> &mut Server<I> {
        &mut self.server
    }

    /// Those that the server broadcast or [recorded](Server::record), through the open tick.
    pub fn messages(&mut self) -> &mut RecordedMessages {
        &mut self.messages
    }

    /// How many ticks have been simulated and found to be the same.
    pub fn verified_ticks(&self) -> u64 {
        self.verified
    }

    fn open_tick(&mut self) -> Result<(), Malformed> {
        self.server.play_reel();
        let Server { tape, peers, protocol, tick, stepped_kinds, .. } = &mut self.server;
        let mut input = tape.reel.as_mut().and_then(|reel| reel.take(entry::OPEN_TICK)).ok_or(Malformed)?;
        (tick.0, *stepped_kinds, self.ticks_left) = (tick.0 + 1, Some(0), self.ticks_left - 1);
        peers.players_mut().try_for_each(|player| player.inputs.read_due(&protocol.input, *tick, &mut input))?;
        self.server.play_reel();
        self.messages.deliver_through(self.server.tick)
    }

    fn end_tick(&mut self) -> Result<(), RecordingError> {
        let Server { tape, world, protocol, tick, .. } = &mut self.server;
        let damaged = || RecordingError::Damaged(Tick(tick.0 - 1));
        let reel = tape.reel.as_mut().filter(|reel| !reel.is_malformed).ok_or_else(damaged)?;
        if let Some(kind) = reel.peek().and_then(|kind| protocol.rules.kind_names.get(usize::from(kind))) {
            return Err(RecordingError::NotStepped { kind: kind.clone(), tick: *tick });
        }
        let mut input = reel.take(entry::END_TICK).ok_or_else(damaged)?;
        let culprit = self.hashes.compare(world, &mut input).map_err(|Malformed| damaged())?;
        self.divergence = self.divergence.or(culprit.map(|culprit| (*tick, culprit)));
        self.verified += u64::from(self.divergence.is_none());
        Ok(())
    }

    /// Returns whether there is another.
    fn load_block(&mut self) -> Result<bool, RecordingError> {
        let Some(mut block) = self.recording.block(self.next_block)? else { return Ok(false) };
        let (start, has_full_state) = (block.start, block.has_full_state);
        let damaged = |Malformed| RecordingError::Damaged(start);
        self.messages.load(&mut block).map_err(damaged)?;
        let mut reel = Box::new(Reel::new(block.steps));
        self.server.tick = start;
        let simulated =
            has_full_state.then(|| self.server.read_full_state(&mut reel.take(entry::FULL_STATE).ok_or(Malformed)?));
        let simulated = simulated.transpose().map_err(damaged)?;
        (self.server.tape.reel, self.next_block, self.ticks_left) = (Some(reel), self.next_block + 1, block.ticks);
        let Some(simulated) = simulated else { return Ok(true) };

        self.hashes.restart();
        if !std::mem::replace(&mut self.is_under_way, true) {
            return Ok(true);
        }
        let seen = first_difference(&self.server.world, &simulated);
        match self.divergence.take().or(seen.map(|culprit| (start, culprit))) {
            Some((tick, UNKNOWN)) => Err(self.explain(tick, seen.unwrap_or(UNKNOWN), Some(&simulated))),
            Some((tick, culprit)) => Err(self.explain(tick, culprit, Some(&simulated))),
            None => Ok(true),
        }
    }

    /// `simulated` is what it had come to at the full state that the server has just been given.
    fn explain(&self, tick: Tick, (kind, word): Culprit, simulated: Option<&World>) -> RecordingError {
        let rules = &self.server.protocol.rules;
        let schema = rules.codecs.get(kind).map(|codec| codec.schema());
        let values = self.server.world.iter().filter(|live| live.kind == kind).find_map(|recorded| {
            let (word, mut words) = (word?, recorded.words.clone());
            words[word] = *simulated?.get(recorded.entity)?.words.get(word)?;
            let difference = schema?.first_difference(&recorded.words, &words)?;
            let (tick, entity) = (self.server.tick, recorded.entity);
            Some(DivergedValues { tick, entity, recorded: difference.left, simulated: difference.right })
        });
        let field = schema.zip(word).and_then(|(schema, word)| schema.names().nth(word)).map(str::to_owned);
        RecordingError::Diverged(Box::new(Divergence {
            tick,
            kind: rules.kind_names.get(kind).cloned(),
            field,
            values,
        }))
    }
}

fn first_difference(recorded: &World, simulated: &World) -> Option<Culprit> {
    let differs = |live: &Live, other: &World| match other.get(live.entity).filter(|twin| twin.kind == live.kind) {
        Some(twin) => Some((live.kind, Some(live.words.iter().zip(&twin.words).position(|(one, two)| one != two)?))),
        None => Some((live.kind, None)),
    };
    let in_recorded = recorded.iter().filter_map(|live| differs(live, simulated));
    in_recorded.chain(simulated.iter().filter_map(|live| differs(live, recorded))).min()
}

impl<I> fmt::Debug for Replay<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay")
            .field("recording", &self.recording)
            .field("server", &self.server)
            .finish_non_exhaustive()
    }
}
