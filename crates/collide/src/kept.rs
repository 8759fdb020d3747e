//! What one gather from a [`World`](crate::World) leaves for those of the next ticks.
//!
//! A query sees only the pieces that its own box meets, and treats each alike whatever else is there. So pieces from a wider
//! box give the same bits, provided that they are measured from the same point.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use crate::kernel::{Batch, Record};
use crate::region::{Point, Region};
use crate::tolerance::GATHER_ROUNDING;
use crate::{Contacts, Layers, SolidId};

/// More than this would cost every query more than it saves the gather.
pub(crate) const MOST_PIECES: usize = 64;
const MOST_SOLIDS: usize = 16;
/// It gathers for some ticks at the present speed: for more each time that this finds few items, and fewer if many.
const TICKS_AHEAD: RangeInclusive<f32> = 4.0..=24.0;
const FEW_TO_MANY: RangeInclusive<usize> = 15..=24;
/// And for this many metres to each side.
const LEEWAY: Point = Point::new(0.05, 0.4, 0.05);
/// A position further than this from the last, in metres, is taken for another character's.
const LONGEST_STEP: f32 = 0.6;

/// What must not change for kept pieces to stay right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Key {
    /// Its fingerprint.
    pub(crate) world: u64,
    pub(crate) layers: Layers,
    /// The point that the pieces are measured from.
    pub(crate) origin: Point,
}

/// In this order, what the usual tick reads lies together.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct Kept {
    key: Key,
    covered: Region,
    /// Whether `covered` has too much in it, so that nothing is kept.
    is_crowded: bool,
    has_triggers: bool,
    /// Whether queries have been told to see only some of the pieces.
    pub(crate) is_masked: bool,
    position: Point,
    ticks_ahead: f32,
    pub(crate) batch: Batch,
    /// The question to which these pieces alone gave `contacts`.
    pub(crate) asked: Question,
    /// Of the last question that was asked while this was lent, whichever pieces answered it.
    pub(crate) contacts: Contacts,
    /// Those that reach into `covered`, and whether each existed.
    solids: ArrayVec<(SolidId, bool), MOST_SOLIDS>,
    /// The places in the world's tree of those solids' fillings.
    pub(crate) fillings: ArrayVec<u32, MOST_SOLIDS>,
}

/// A capsule whose contacts are wanted, in the pieces' frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Question {
    pub(crate) feet: Point,
    /// Its radius, its height and the margin.
    pub(crate) size: Point,
}

impl Question {
    /// Equal to none.
    pub(crate) const NONE: Self = Self { feet: Point::NAN, size: Point::NAN };

    /// Holds all that the capsule can touch.
    #[inline]
    fn region(&self) -> Region {
        let [radius, height, margin] = self.size.to_array();
        let around_feet = Region { min: Point::new(-radius, 0.0, -radius), max: Point::new(radius, height, radius) };
        around_feet.grown(Point::splat(margin.abs() + GATHER_ROUNDING)).moved(self.feet)
    }
}

/// How to answer a gather.
pub(crate) enum Plan {
    Reuse,
    /// Keep what is in this box.
    Keep(Region),
    Bypass,
}

impl Kept {
    pub(crate) fn new() -> Self {
        Self {
            key: Key { world: 0, layers: Layers::NONE, origin: Point::NAN },
            covered: Region::EMPTY,
            is_crowded: false,
            has_triggers: true,
            is_masked: false,
            position: Point::INFINITY,
            ticks_ahead: *TICKS_AHEAD.start(),
            batch: Batch::with_room(MOST_PIECES),
            asked: Question::NONE,
            contacts: Contacts::default(),
            solids: ArrayVec::new(),
            fillings: ArrayVec::new(),
        }
    }

    /// For a character at `position` that needs what is in `bounds`.
    #[inline(always)]
    pub(crate) fn plan(&mut self, key: Key, position: Point, bounds: Region, exists: impl Fn(SolidId) -> bool) -> Plan {
        let last_position = std::mem::replace(&mut self.position, position);
        let is_covered = self.key == key && self.covered.contains(bounds);
        if is_covered && self.is_crowded {
            return Plan::Bypass;
        }
        let is_current = self.key == key
            && !self.is_crowded
            && self.solids.iter().all(|(solid, existed)| exists(*solid) == *existed);
        if is_covered && is_current {
            if std::mem::take(&mut self.is_masked) {
                self.batch.show(|_| true);
            }
            return Plan::Reuse;
        }
        let step = position - last_position;
        if !step.abs().cmple(Point::splat(LONGEST_STEP)).all() {
            return Plan::Bypass;
        }
        let wider = bounds.swept(Point::ZERO, step * self.ticks_ahead).grown(LEEWAY);
        // The last answer holds if the solids that gave it are unchanged, and will still be watched.
        if !(is_current && wider.contains(self.asked.region().moved(key.origin))) {
            self.asked = Question::NONE;
        }
        Plan::Keep(wider)
    }

    /// Whether it is known that none of the world's triggers reaches into `bounds`.
    #[inline(always)]
    pub(crate) fn has_no_triggers(&self, key: Key, bounds: Region) -> bool {
        !self.has_triggers && self.key == key && self.covered.contains(bounds)
    }

    /// Forgets the pieces, to keep the `items` in `covered`. Until [`finish`](Self::finish) that counts as too much.
    #[inline]
    pub(crate) fn restart(&mut self, key: Key, covered: Region, items: usize, has_triggers: bool) {
        self.has_triggers = has_triggers;
        if !FEW_TO_MANY.contains(&items) {
            let scale = if items < *FEW_TO_MANY.start() { 1.5 } else { 0.7 };
            self.ticks_ahead = (self.ticks_ahead * scale).clamp(*TICKS_AHEAD.start(), *TICKS_AHEAD.end());
        }
        (self.key, self.covered, self.is_crowded, self.is_masked) = (key, covered, true, false);
        self.batch.clear();
        self.solids.clear();
        self.fillings.clear();
    }

    /// Notes the solid of an item, and returns whether there was room.
    #[inline(always)]
    pub(crate) fn note(&mut self, item: &Record, exists: impl Fn(SolidId) -> bool) -> bool {
        let solid = item.source().solid;
        self.solids.iter().rev().any(|(known, _)| *known == solid)
            || self.solids.try_push((solid, exists(solid))).is_ok()
    }

    #[inline]
    pub(crate) fn finish(&mut self) {
        self.is_crowded = false;
    }
}
