use std::cell::RefCell;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use surefoot_wire::Value;

use crate::effects::Ledger;
use crate::ids::Lineage;
use crate::limits::MAX_OWNED;
use crate::protocol::Rules;
use crate::{ClientId, Effect, Entity, Kind, Tick};

/// What a game's step is told besides the state and the input, and what it can do besides changing the state.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// The tick that the input belongs to. Ask the world about this tick and no other: a client replays old ticks,
    /// and the server runs a late input after its tick.
    pub tick: Tick,
    /// The length of a tick, in seconds.
    pub dt: f32,
    /// The entity that is being stepped. A predicted spawn has another id on its client until it is confirmed, so keep
    /// this out of its state.
    pub entity: Entity,
    /// The client whose input this is.
    pub owner: ClientId,
    /// Whether this client has run the tick before. Change the state alike either way, and leave effects to
    /// [`once`](Self::once).
    pub is_replay: bool,
    lineage: Lineage,
    stage: &'a Stage,
    deeds: &'a RefCell<Deeds>,
    rules: &'a Rules,
}

/// Who is stepped.
#[derive(Clone, Copy)]
pub(crate) struct Actor {
    pub(crate) entity: Entity,
    pub(crate) owner: ClientId,
    pub(crate) lineage: Lineage,
}

/// What one step did besides changing its state.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Deeds {
    pub(crate) spawns: Vec<Spawn>,
    pub(crate) despawned: bool,
    pub(crate) teleported: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Spawn {
    pub(crate) kind: usize,
    pub(crate) lineage: Lineage,
    pub(crate) words: Vec<u32>,
}

/// Runs steps, on either end.
#[derive(Debug, Default)]
pub(crate) struct Stage {
    /// A server runs each tick once, and needs none. Engines want a client to be `Sync`, so this is no `RefCell`.
    ledger: Option<Mutex<Ledger>>,
}

impl Step<'_> {
    /// Lets an effect through the first time that the entity's step asks for it in about this tick, however often the
    /// tick is replayed. If a replay shows that it never happened, the same [`Effect`] comes back in
    /// [`ClientEvent::Cancelled`](crate::ClientEvent::Cancelled). On the server it always gives one.
    ///
    /// The answer differs between the ends, so the state must not depend on it.
    pub fn once(&self, key: u32) -> Option<Effect> {
        let effect = Effect { entity: self.entity, tick: self.tick, key };
        let ledger = self.stage.ledger.as_ref().map(|ledger| ledger.lock().unwrap_or_else(PoisonError::into_inner));
        ledger.is_none_or(|mut ledger| ledger.claim(self.lineage, effect, self.is_replay)).then_some(effect)
    }

    /// Adds an entity of the same owner, which is stepped from the next tick on. The owner shows it at once, and later
    /// gets [`ClientEvent::Confirmed`](crate::ClientEvent::Confirmed) or `Rejected`. The server rejects it if the match
    /// or the owner has no room.
    pub fn spawn<T: Value>(&self, kind: Kind<T>, state: &T) {
        let spawns = &mut self.deeds.borrow_mut().spawns;
        if let Some(kind) = self.rules.index_of(kind).filter(|_| spawns.len() < MAX_OWNED) {
            let mut words = vec![0; self.rules.codecs[kind].schema().words()];
            state.to_words(&mut words);
            spawns.push(Spawn { kind, lineage: self.lineage.child(self.tick, spawns.len()), words });
        }
    }

    /// Removes the entity after this step. If the server disagrees, it comes back.
    pub fn despawn(&self) {
        self.deeds.borrow_mut().despawned = true;
    }

    /// Says that the entity did not pass through the space between its last position and this one.
    pub fn teleport(&self) {
        self.deeds.borrow_mut().teleported = true;
    }
}

impl Stage {
    pub(crate) fn with_ledger(ledger: Ledger) -> Self {
        Self { ledger: Some(ledger.into()) }
    }

    pub(crate) fn ledger(&mut self) -> Option<&mut Ledger> {
        self.ledger.as_mut().map(|ledger| ledger.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// Steps `words` through `tick`. Going through words every time keeps anything outside the schema from carrying over.
    #[inline]
    pub(crate) fn run<T: Value>(
        &self,
        rules: &Rules,
        Actor { entity, owner, lineage }: Actor,
        (tick, is_replay): (Tick, bool),
        words: &mut [u32],
        step: impl FnOnce(&mut T, &Step),
    ) -> Deeds {
        let (mut state, dt) = (T::from_words(words), 1.0 / rules.settings.tick_rate as f32);
        let deeds = RefCell::default();
        step(&mut state, &Step { tick, dt, entity, owner, is_replay, lineage, stage: self, deeds: &deeds, rules });
        state.to_words(words);
        deeds.into_inner()
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Step").field("tick", &self.tick).field("entity", &self.entity).finish_non_exhaustive()
    }
}
