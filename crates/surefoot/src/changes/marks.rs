//! What is written or read without `&mut Players`. A clone starts with the same marks, and then has its own.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use surefoot_collide::SolidId;
use surefoot_net::Tick;

use super::Stage;

/// For each of the world's solids, whether it has a path or was ever given a change. Its clones follow it.
#[derive(Clone, Debug)]
pub(crate) struct ChangedSolids(Arc<[AtomicBool]>);

#[derive(Debug)]
pub(crate) struct Marks {
    stepped: AtomicU64,
    /// The recording's full state after which the journal was last recorded, plus 1, and the place that this reached.
    recorded: [AtomicU64; 2],
    pub(crate) changed: ChangedSolids,
}

impl ChangedSolids {
    pub(crate) fn contains(&self, solid: SolidId) -> bool {
        self.0.get(solid.number() as usize).is_none_or(|changed| changed.load(Relaxed))
    }

    /// Returns whether it is one of the world's, and had not changed before.
    pub(super) fn insert(&self, solid: SolidId) -> bool {
        self.0.get(solid.number() as usize).is_some_and(|changed| !changed.swap(true, Relaxed))
    }
}

impl Marks {
    pub(super) fn new(scene: &impl Stage, stepped: Tick) -> Self {
        let changed = scene.paths_of_world().map(AtomicBool::new).collect();
        Self { stepped: stepped.0.into(), recorded: Default::default(), changed: ChangedSolids(changed) }
    }

    pub(super) fn stepped(&self) -> Tick {
        Tick(self.stepped.load(Relaxed))
    }

    /// Returns the place that was reached before, unless the full state is a new one.
    pub(super) fn note_recorded(&self, full_state: Tick, place: u64) -> Option<u64> {
        let is_same = self.recorded[0].swap(full_state.0 + 1, Relaxed) == full_state.0 + 1;
        Some(self.recorded[1].swap(place, Relaxed)).filter(|_| is_same)
    }

    pub(super) fn note_stepped(&self, tick: Tick) {
        self.stepped.store(tick.0, Relaxed);
    }
}

impl Clone for Marks {
    fn clone(&self) -> Self {
        let changed = self.changed.0.iter().map(|changed| changed.load(Relaxed).into()).collect();
        Self { stepped: self.stepped().0.into(), recorded: Default::default(), changed: ChangedSolids(changed) }
    }
}
