use std::fmt;

use surefoot_wire::Value;

use super::track::{Scene, Shown, peek_tick, read_frame, to_word};
use super::{Block, Malformed, RecordedMessages, Recording, RecordingError, require};
use crate::protocol::Rules;
use crate::rows::ZEROS;
use crate::{ClientId, Entity, Kind, Protocol, Tick};

/// Shows any moment of a [`Recording`] as a client is shown others: quantised, blended, and without `owner_only` fields.
///
/// It simulates nothing, and finds kinds and fields by their names. So it works after the game's movement or its schemas
/// have changed: a field that the recording lacks is zero.
pub struct Playback {
    recording: Recording,
    rules: Rules,
    /// By the recording's kind: this protocol's, with the word of each recorded field.
    kinds: Vec<Option<(usize, Vec<Option<usize>>)>>,
    messages: RecordedMessages,
    tick: f64,
    /// The frames on either side of that. Past the last, both are the same.
    before: (Tick, Scene),
    after: (Tick, Scene),
    /// The block that `after` is from, with its number and how much of its track has been read.
    place: Option<(Block, usize, usize)>,
}

impl Playback {
    /// Starts at the recording's start.
    pub fn new<I>(protocol: &Protocol<I>, recording: Recording) -> Result<Self, RecordingError> {
        let rules = protocol.rules.clone();
        let kinds = recording.header.kinds.iter().map(|theirs| {
            let ours = rules.kind_names.iter().position(|name| *name == theirs.name)?;
            let word = |(field, _): &(String, f32)| rules.codecs[ours].schema().names().position(|name| name == field);
            Some((ours, theirs.fields.iter().map(word).collect()))
        });
        let (kinds, messages) = (kinds.collect(), RecordedMessages::new(&rules, &recording.header));
        let (before, after) = Default::default();
        let mut playback = Self { recording, rules, kinds, messages, tick: 0.0, before, after, place: None };
        playback.seek(0.0).map(|()| playback)
    }

    /// What it plays.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// The moment that it shows, in ticks.
    pub fn tick(&self) -> f64 {
        self.tick
    }

    /// Goes to a moment, in ticks, or to the nearest that was recorded. Call it in every frame to play at any speed.
    ///
    /// Going back, or past a second ahead, starts again at the full state before that moment.
    pub fn seek(&mut self, tick: f64) -> Result<(), RecordingError> {
        let [start, end] = [self.recording.start(), self.recording.end()].map(|Tick(tick)| tick as f64);
        let tick = if tick.is_nan() { self.tick } else { tick }.clamp(start, end);
        let is_near = (self.tick..=self.tick + f64::from(self.recording.tick_rate())).contains(&tick);
        self.tick = tick;
        let outcome = if is_near && self.place.is_some() { Ok(()) } else { self.restart() };
        outcome
            .and_then(|()| self.advance())
            .inspect_err(|_| (self.place, self.before, self.after) = Default::default())
    }

    /// Every entity of `kind`, with its state.
    pub fn entities<T: Value>(&self, kind: Kind<T>) -> impl Iterator<Item = (Entity, T)> {
        self.before.1.iter().flatten().filter_map(move |shown| Some((shown.entity, self.view(kind, shown.entity)?)))
    }

    /// The state of an entity, if it is there and is of `kind`.
    pub fn view<T: Value>(&self, kind: Kind<T>, entity: Entity) -> Option<T> {
        let (kind, shown) = (self.rules.index_of(kind)?, find(&self.before.1, entity)?);
        self.kinds[shown.kind].as_ref().filter(|(ours, _)| *ours == kind)?;
        let codec = &self.rules.codecs[kind];
        let [words, next] = [&mut { ZEROS }[..codec.schema().words()], &mut { ZEROS }[..codec.schema().words()]];
        self.fill(shown, words);
        let [from, to] = [self.before.0, self.after.0].map(|Tick(tick)| tick as f64);
        let glides = |later: &&Shown| to > from && later.jumped != Some(self.after.0) && later.kind == shown.kind;
        if let Some(later) = find(&self.after.1, entity).filter(glides) {
            self.fill(later, next);
            codec.blend(words, next, ((self.tick - from) / (to - from)) as f32);
        }
        Some(T::from_words(words))
    }

    /// The client that owned an entity.
    pub fn owner(&self, entity: Entity) -> Option<ClientId> {
        find(&self.before.1, entity)?.owner
    }

    /// Those that the server broadcast or [recorded](crate::Server::record), up to this moment.
    pub fn messages(&mut self) -> &mut RecordedMessages {
        &mut self.messages
    }

    fn fill(&self, shown: &Shown, words: &mut [u32]) {
        let Some((ours, places)) = &self.kinds[shown.kind] else { return };
        let fields = &self.recording.header.kinds[shown.kind].fields;
        for ((place, &value), (_, step)) in places.iter().zip(&shown.values).zip(fields) {
            place.iter().for_each(|&place| words[place] = to_word(value, *step));
        }
        self.rules.codecs[*ours].zero_non_finite(words);
    }

    fn restart(&mut self) -> Result<(), RecordingError> {
        self.messages.clear();
        self.load(self.recording.full_state_before(Tick(self.tick as u64)))?;
        self.read_frame().map(drop)
    }

    fn advance(&mut self) -> Result<(), RecordingError> {
        while self.after.0.0 as f64 <= self.tick {
            let next = self.place.as_ref().and_then(|(block, _, read)| peek_tick(block.start, &block.track[*read..]));
            if next.is_none_or(|Tick(next)| next as f64 > self.tick) {
                self.before.clone_from(&self.after);
            }
            if !self.read_frame()? {
                break;
            }
        }
        // The first tick after a full state brings what a viewer needs in order to start there.
        let first = self.place.as_ref().map_or(0, |(block, ..)| block.start.0 + 1);
        let through = Tick((self.tick as u64).max(first));
        self.messages.deliver_through(through).map_err(|Malformed| RecordingError::Damaged(self.before.0))
    }

    /// Returns whether there is such a block.
    fn load(&mut self, number: usize) -> Result<bool, RecordingError> {
        let Some(mut block) = self.recording.block(number)? else { return Ok(false) };
        self.messages.load(&mut block).map_err(|Malformed| RecordingError::Damaged(block.start))?;
        if block.has_full_state {
            self.after = (block.start, Scene::new());
        }
        self.place = Some((block, number, 0));
        Ok(true)
    }

    /// Moves `after` on, and returns whether it could.
    fn read_frame(&mut self) -> Result<bool, RecordingError> {
        if let Some(&(ref block, number, read)) = self.place.as_ref()
            && read == block.track.len()
            && !self.load(number + 1)?
        {
            return Ok(false);
        }
        let Some((block, _, read)) = &mut self.place else { return Ok(false) };
        let (mut bytes, (last, scene)) = (&block.track[*read..], &mut self.after);
        let is_first = block.has_full_state && *read == 0;
        let tick = read_frame(&self.recording.header, block.start, scene, &mut bytes).and_then(|tick| {
            require(tick <= block.end() && if is_first { tick == block.start } else { tick > *last }).map(|()| tick)
        });
        *last = tick.map_err(|Malformed| RecordingError::Damaged(block.start))?;
        *read = block.track.len() - bytes.len();
        Ok(true)
    }
}

fn find(scene: &Scene, entity: Entity) -> Option<&Shown> {
    scene.get(usize::from(entity.index))?.as_ref().filter(|shown| shown.entity == entity)
}

impl fmt::Debug for Playback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback").field("recording", &self.recording).field("tick", &self.tick).finish_non_exhaustive()
    }
}
