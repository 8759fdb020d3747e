//! Remembers the effects that a client's steps have fired, so that a replay fires none of them again.

use std::collections::VecDeque;

use crate::ids::Lineage;
use crate::{Entity, Settings, Tick};

/// A replay that moves an effect by less than this has not made a new one.
const TOLERANCE_SECONDS: f64 = 0.1;
const MAX_REMEMBERED: usize = 4096;

/// A sound, a flash or the like that [`Step::once`](crate::Step::once) let through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Effect {
    /// The entity whose step fired it.
    pub entity: Entity,
    /// The tick of that step.
    pub tick: Tick,
    /// The game's own name for it.
    pub key: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    Firm,
    /// From just before a replay. The replay may find that it happened a little later.
    Movable,
    /// From the ticks of a replay, which has not come to it yet.
    Doubted,
}

#[derive(Debug)]
struct Entry {
    effect: Effect,
    lineage: Lineage,
    /// Where the latest replay has put it.
    tick: Tick,
    standing: Standing,
}

#[derive(Debug)]
pub(crate) struct Ledger {
    entries: VecDeque<Entry>,
    tolerance: u64,
    memory: u64,
}

impl Ledger {
    pub(crate) fn new(settings: &Settings) -> Self {
        let tolerance = (TOLERANCE_SECONDS * f64::from(settings.tick_rate)).round() as u64;
        Self { entries: VecDeque::new(), tolerance, memory: settings.input_slots() as u64 + tolerance }
    }

    /// Returns whether the effect is new.
    pub(crate) fn claim(&mut self, lineage: Lineage, effect: Effect, is_replay: bool) -> bool {
        let distance = |entry: &Entry| entry.tick.0.abs_diff(effect.tick.0);
        let is_same = |entry: &&mut Entry| {
            let is_open = entry.standing == Standing::Doubted || entry.standing == Standing::Movable && is_replay;
            (entry.lineage, entry.effect.key) == (lineage, effect.key)
                && distance(entry) <= if is_open { self.tolerance } else { 0 }
        };
        if let Some(entry) = self.entries.iter_mut().filter(is_same).min_by_key(|entry| distance(entry)) {
            (entry.tick, entry.standing) = (effect.tick, Standing::Firm);
            return false;
        }
        let is_forgotten = |oldest: &Entry| oldest.tick.0 + self.memory < effect.tick.0;
        while self.entries.len() >= MAX_REMEMBERED || self.entries.front().is_some_and(is_forgotten) {
            self.entries.pop_front();
        }
        self.entries.push_back(Entry { effect, lineage, tick: effect.tick, standing: Standing::Firm });
        true
    }

    /// The entity's ticks after `tick` are about to be replayed.
    pub(crate) fn doubt_after(&mut self, lineage: Lineage, tick: Tick) {
        for entry in self.entries.iter_mut().filter(|entry| entry.lineage == lineage) {
            if entry.tick > tick {
                entry.standing = Standing::Doubted;
            } else if entry.standing == Standing::Firm {
                entry.standing = Standing::Movable;
            }
        }
    }

    /// Gives up the doubted effects that the entity's steps through `tick` should have claimed.
    pub(crate) fn settle(&mut self, lineage: Lineage, tick: Tick, mut cancel: impl FnMut(Effect)) {
        self.entries.retain(|entry| {
            let is_void = entry.lineage == lineage
                && entry.standing == Standing::Doubted
                && entry.tick.0 + self.tolerance <= tick.0;
            if is_void {
                cancel(entry.effect);
            }
            !is_void
        });
    }
}
