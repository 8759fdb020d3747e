//! All that the host and its scripts share.
//!
//! Scripts never reach a character: they leave wishes here, and read what the host last posted. The lock is never held
//! while Lua or the host's own code runs, so a script may call at any time, even from within a step.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use surefoot::collide::SolidId;
use surefoot::glam::Vec3;
use surefoot::motion::TriggerEvent;

use crate::EntityId;

/// What scripts want of a character's next tick. In 2D, Z is 0.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wish {
    pub(crate) velocity: Vec3,
    /// 0 for none.
    pub(crate) jump: f32,
}

/// What scripts see of a character. In 2D, Z is 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Status {
    pub(crate) velocity: Vec3,
    pub(crate) ground: Option<SolidId>,
    /// Whether it is on a wall and on a ceiling, which only 2D characters know.
    pub(crate) touches: Option<[bool; 2]>,
}

#[derive(Debug)]
pub(crate) struct Slot {
    pub(crate) wish: Wish,
    pub(crate) status: Status,
    pub(crate) triggers: Vec<TriggerEvent>,
}

#[derive(Debug, Default)]
pub(crate) struct Posts {
    pub(crate) slots: BTreeMap<EntityId, Slot>,
    /// With the characters, as others meet them.
    pub(crate) solids: BTreeMap<SolidId, EntityId>,
}

#[derive(Debug, Default)]
pub(crate) struct Board(Mutex<Posts>);

impl Board {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Posts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A velocity holds, and a jump is for one tick.
    pub(crate) fn take_wish(&self, id: &EntityId) -> Wish {
        let mut posts = self.lock();
        posts.slots.get_mut(id).map_or_else(Wish::default, |Slot { wish, .. }| Wish {
            velocity: wish.velocity,
            jump: std::mem::take(&mut wish.jump),
        })
    }

    pub(crate) fn post(&self, id: &EntityId, status: Status, triggers: &[TriggerEvent]) {
        if let Some(slot) = self.lock().slots.get_mut(id) {
            slot.status = status;
            triggers.clone_into(&mut slot.triggers);
        }
    }
}
