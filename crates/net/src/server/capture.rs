//! The entities as of the newest snapshot, and before it. All clients' datagrams are built from this alone, so the game
//! can go on changing the world while some of them wait for their turn.

use glam::Vec3;
use surefoot_wire::{Clamped, Throttle, Value};

use super::history::{History, Row};
use super::index_set::IndexSet;
use super::prefetch::prefetch;
use super::relevance::HYSTERESIS;
use super::world::{Live, World};
use crate::frame_set::FrameSet;
use crate::ids::{Frame, Lineage};
use crate::limits::BASELINES;
use crate::protocol::Rules;
use crate::rows::{Scratch, ZEROS};
use crate::{ClientId, Entity, Kind};

#[derive(Debug)]
pub(super) struct Captured {
    pub(super) entity: Entity,
    pub(super) kind: usize,
    pub(super) owner: Option<ClientId>,
    pub(super) origin: Option<Lineage>,
    pub(super) priority: f32,
    /// Its first snapshot, and its first with this owner.
    pub(super) born: Frame,
    pub(super) renewed: Frame,
    /// The snapshots in which the codes changed. Comparing values instead would miss a change and its undoing.
    pub(super) changes: FrameSet,
    pub(super) teleports: FrameSet,
    pub(super) interfered: Frame,
    words: Row,
    shared: Row,
    /// If there is an owner to send them to.
    exact: Option<Row>,
    throttle: Option<Box<Throttle>>,
    out_of_range: bool,
}

/// The rows of one kind.
#[derive(Debug)]
struct Tables {
    /// Of the newest snapshot only, for interest rules.
    words: History,
    shared: History,
    exact: History,
}

#[derive(Debug)]
pub(crate) struct Capture {
    pub(super) frame: Frame,
    entities: Vec<Option<Captured>>,
    tables: Vec<Tables>,
    /// By index, and apart from the rest because every client reads them: the newest change, or `NEVER` if no entity
    /// is there, and the position.
    changed: Vec<Frame>,
    positions: Vec<Option<Vec3>>,
    /// The entities that changed in this snapshot, and those that vanished.
    pub(super) stirred: IndexSet,
    pub(super) vanished: IndexSet,
    /// Those that appeared, jumped or changed owner in it, as a set and as a list.
    pub(super) arrived: IndexSet,
    pub(super) arrivals: Vec<u16>,
    /// Whether anything appeared, moved or vanished in it.
    pub(super) has_moved: bool,
    codes: Box<Scratch>,
}

impl Capture {
    pub(super) fn new(rules: &Rules, frame: Frame) -> Self {
        let tables = rules.codecs.iter().map(|codec| Tables {
            words: History::new(1, codec.exact().columns()),
            shared: History::new(rules.settings.history_frames() as usize, codec.shared().columns()),
            exact: History::new(BASELINES, codec.exact().columns()),
        });
        Self {
            frame,
            entities: Vec::new(),
            tables: tables.collect(),
            changed: Vec::new(),
            positions: Vec::new(),
            stirred: IndexSet::default(),
            vanished: IndexSet::default(),
            arrived: IndexSet::default(),
            arrivals: Vec::new(),
            has_moved: false,
            codes: Box::new(ZEROS),
        }
    }

    /// How many indices have ever been in use.
    pub(super) fn slots(&self) -> usize {
        self.entities.len()
    }

    #[inline]
    pub(super) fn at(&self, index: u16) -> Option<&Captured> {
        self.entities.get(usize::from(index))?.as_ref()
    }

    #[inline]
    pub(super) fn get(&self, entity: Entity) -> Option<&Captured> {
        self.at(entity.index).filter(|captured| captured.entity == entity)
    }

    #[inline]
    pub(super) fn prefetch(&self, index: u16) {
        prefetch(&self.entities[usize::from(index)]);
    }

    /// The snapshot of an entity's newest change, or `NEVER` if there is no entity.
    #[inline]
    pub(super) fn changed(&self, index: u16) -> Frame {
        self.changed[usize::from(index)]
    }

    #[inline]
    pub(super) fn position(&self, index: u16) -> Option<Vec3> {
        self.positions[usize::from(index)]
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = u16> + Clone {
        (0..=u16::MAX).zip(&self.changed).filter(|&(_, &changed)| changed != Frame::NEVER).map(|(index, _)| index)
    }

    /// The first snapshot whose codes are still kept.
    pub(super) fn oldest(&self, captured: &Captured) -> Frame {
        captured.born.max(Frame((self.frame.0 + 1).saturating_sub(self.tables[captured.kind].shared.frames())))
    }

    /// What the entity's owner, or else anyone, is sent of it in snapshot `frame`.
    #[inline]
    pub(super) fn row(&self, captured: &Captured, for_owner: bool, frame: Frame) -> &[u32] {
        let tables = &self.tables[captured.kind];
        match captured.exact.filter(|_| for_owner) {
            Some(exact) => tables.exact.get(exact, frame),
            None => tables.shared.get(captured.shared, frame),
        }
    }

    pub(crate) fn state<T: Value>(&self, rules: &Rules, kind: Kind<T>, entity: Entity) -> Option<T> {
        let captured = self.get(entity).filter(|captured| Some(captured.kind) == rules.index_of(kind))?;
        Some(T::from_words(self.tables[captured.kind].words.get(captured.words, self.frame)))
    }

    /// Those of a client's entities that it sees from. What it can spawn at will must not let it see round corners.
    pub(crate) fn viewers(&self, owned: &[Entity]) -> impl Iterator<Item = Entity> {
        owned.iter().copied().filter(|&entity| self.get(entity).is_some_and(|captured| captured.origin.is_none()))
    }

    /// Takes the next snapshot, quantising each entity once for all clients. `report` gets each entity that is out of
    /// range, with an explanation if it was in range before.
    pub(super) fn take(&mut self, rules: &Rules, world: &mut World, mut report: impl FnMut(Entity, Option<String>)) {
        (self.frame, self.has_moved) = (world.next_frame(), false);
        self.entities.resize_with(world.slots(), || None);
        self.changed.resize(world.slots(), Frame::NEVER);
        self.positions.resize(world.slots(), None);
        for set in [&mut self.stirred, &mut self.vanished, &mut self.arrived] {
            set.reserve(world.slots());
            set.clear();
        }
        self.arrivals.clear();
        world.end_frame(|index, live| match live {
            Some(live) => self.follow(rules, live, &mut report),
            None => {
                self.forget(index);
                false
            }
        });
    }

    fn forget(&mut self, index: u16) {
        let place = usize::from(index);
        let Some(captured) = self.entities[place].take() else { return };
        let tables = &mut self.tables[captured.kind];
        tables.words.remove(captured.words);
        tables.shared.remove(captured.shared);
        captured.exact.into_iter().for_each(|row| tables.exact.remove(row));
        (self.changed[place], self.positions[place], self.has_moved) = (Frame::NEVER, None, true);
        self.vanished.insert(index);
    }

    /// Returns whether the entity needs the next capture even if nothing touches it.
    #[inline]
    fn follow(&mut self, rules: &Rules, live: &mut Live, report: &mut impl FnMut(Entity, Option<String>)) -> bool {
        let (frame, index, codec) = (self.frame, live.entity.index, &rules.codecs[live.kind]);
        let (place, tables) = (usize::from(index), &mut self.tables[live.kind]);
        // A slot rests between two entities, so a capture has seen the last one go.
        let captured = self.entities[place].get_or_insert_with(|| Captured::new(rules, tables, live, frame));
        captured.follow(tables, live, frame);
        if let Some(exact) = captured.exact {
            let row = tables.exact.get_mut(exact, frame);
            row.copy_from_slice(&live.words);
            codec.hide_from_owner(row);
        }

        let (was_at, was_out_of_range) = (self.positions[place], captured.out_of_range);
        let codes = &mut self.codes[..codec.shared().columns()];
        if std::mem::take(&mut live.dirty) {
            tables.words.get_mut(captured.words, frame).copy_from_slice(&live.words);
            self.positions[place] = codec.position(&live.words);
            if let Some(clamped) = captured.quantise(rules, &tables.shared, live, frame, codes) {
                report(live.entity, (!was_out_of_range).then(|| codec.explain(clamped)));
            }
        } else {
            codes.copy_from_slice(tables.shared.get(captured.shared, Frame(frame.0 - 1)));
        }
        tables.shared.get_mut(captured.shared, frame).copy_from_slice(codes);

        let changed = captured.changes.newest();
        self.changed[place] = changed;
        self.stirred.insert_if(changed == frame, index);
        let has_leapt = match (was_at, self.positions[place]) {
            (Some(from), Some(to)) => from.distance(to) > rules.settings.interest_radius * HYSTERESIS,
            (from, to) => from.is_some() != to.is_some(),
        };
        self.has_moved |= captured.born == frame || was_at != self.positions[place];
        if has_leapt || live.renewed == frame || live.teleported == frame {
            self.arrived.insert(index);
            self.arrivals.push(index);
        }
        // After this long at rest, every frame of the ring has the same row.
        live.dirty || live.owner.is_some() || frame.since(changed) < tables.shared.frames()
    }
}

impl Captured {
    #[cold]
    fn new(rules: &Rules, tables: &mut Tables, live: &Live, frame: Frame) -> Self {
        let mut changes = FrameSet::default();
        changes.insert(frame);
        Self {
            entity: live.entity,
            kind: live.kind,
            owner: None,
            origin: None,
            priority: live.priority,
            born: frame,
            renewed: frame,
            changes,
            teleports: FrameSet::default(),
            interfered: Frame::NEVER,
            words: tables.words.add(),
            shared: tables.shared.add(),
            exact: None,
            throttle: Throttle::new(&rules.codecs[live.kind]).map(Box::new),
            out_of_range: false,
        }
    }

    /// Takes over all but the state.
    #[inline]
    fn follow(&mut self, tables: &mut Tables, live: &Live, frame: Frame) {
        (self.owner, self.origin, self.priority) = (live.owner, live.origin, live.priority);
        (self.renewed, self.interfered) = (live.renewed, live.interfered);
        if live.teleported == frame {
            self.teleports.insert(frame);
        }
        match (self.exact, live.owner) {
            (None, Some(_)) => self.exact = Some(tables.exact.add()),
            (Some(row), None) => {
                tables.exact.remove(row);
                self.exact = None;
            }
            _ => {}
        }
    }

    /// Fills `codes` with what others get in snapshot `frame`.
    #[inline]
    fn quantise(
        &mut self,
        rules: &Rules,
        shared: &History,
        live: &mut Live,
        frame: Frame,
        codes: &mut [u32],
    ) -> Option<Clamped> {
        let (codec, before) = (&rules.codecs[self.kind], shared.get(self.shared, Frame(frame.0 - 1)));
        let clamped = codec.quantise(&live.words, codes);
        self.out_of_range = clamped.is_some();
        if let Some(throttle) = &mut self.throttle {
            let is_fresh = self.born == frame || live.teleported == frame;
            live.dirty =
                throttle.apply(codec, frame.0 as f64 / rules.settings.snapshot_rate(), before, codes, is_fresh);
        }
        // A loop, since the first column has mostly changed and a call to compare memory would cost more.
        if before.iter().zip(&*codes).any(|(old, new)| old != new) {
            self.changes.insert(frame);
        }
        clamped
    }
}
