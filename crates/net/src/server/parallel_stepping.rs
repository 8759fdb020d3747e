//! Runs the game's step on several threads, and what the steps ask for afterwards, in the order that one thread would.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use surefoot_wire::Value;

use super::Server;
use super::peer::Peer;
use super::stepping::{Progress, step_once};
use crate::step::{Deeds, Stage};
use crate::{Kind, Step, Tick};

/// Fewer slots than this would not pay for waking a thread.
const SLOTS_PER_TASK: usize = 32;

impl<I: Value> Server<I> {
    /// Like [`step`](Self::step) and with the same outcome, on rayon's threads. Needs the feature `parallel`.
    ///
    /// Each entity's steps come in order, but those of different entities in any, so none may depend on another's.
    pub fn step_in_parallel<T: Value>(&mut self, kind: Kind<T>, step: impl Fn(&mut T, &I, &Step) + Sync) {
        let Some(kind) = self.begin_steps(kind) else { return };
        let (protocol, peers, stopped) = (&self.protocol, &self.peers, Mutex::new(BTreeMap::new()));
        let slots = self.world.slots_mut().par_iter_mut().with_min_len(SLOTS_PER_TASK);
        slots.for_each_init(Stage::default, |stage, slot| {
            // A new spawn is left for later, as those are that these steps make.
            let Some(live) = slot.as_mut().filter(|live| live.kind == kind && live.owed.is_none()) else { return };
            let Some(owner) = live.owner.and_then(|owner| peers.get(owner)).and_then(Peer::player) else { return };
            for tick in owner.inputs.due(None).map(Tick) {
                let deeds = step_once(protocol, stage, owner, live, tick, &step);
                if deeds != Deeds::default() {
                    let mut stopped = stopped.lock().unwrap_or_else(PoisonError::into_inner);
                    stopped.insert(live.entity, Progress::Until(tick, deeds));
                    return;
                }
            }
        });
        let mut stopped = stopped.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.step_in_order(kind, step, |live| match live.owed {
            Some(_) => Progress::None,
            None => stopped.remove(&live.entity).unwrap_or(Progress::All),
        });
    }
}
