//! What an arena has beside its characters: a spatial hash and a field of pellets.

mod grid;
mod pellets;

use std::rc::{Rc, Weak};

use godot::prelude::*;
use surefoot::arena::{Arena, ArenaSettings, Solids, Walls};
use surefoot::collide::{Bounds2d, Layers, Moment};

use crate::names::layers;
use crate::placement::Across;
use crate::report::{Outcome, given};
use crate::world::{Dimension, Planar, Realm};

/// Where things can be put: inside an arena's bounds, and outside a world's bodies.
struct Room {
    arena: Arena,
    world: Option<(Weak<Realm<Planar>>, Layers)>,
}

impl Room {
    fn new(settings: &ArenaSettings) -> Outcome<Self> {
        Ok(Self { arena: Arena::new(settings)?, world: None })
    }

    fn set_world(&mut self, world: &Variant, mask: i64) -> Outcome {
        let realm = |node| Planar::realm(&node).ok_or_else(|| "set_world: it takes a SurefootWorld2D or null".into());
        let realm = (!world.is_nil()).then(|| given(world).and_then(realm)).transpose()?;
        self.world = realm.map(|realm| (Rc::downgrade(&realm), layers(mask)));
        Ok(())
    }

    fn with_walls<R>(&self, work: impl FnOnce(&dyn Walls) -> R) -> Outcome<R> {
        let Some((realm, layers)) = &self.world else { return Ok(work(&self.arena)) };
        let realm = realm.upgrade().ok_or("the world of `set_world` has been freed")?;
        realm.catch_up();
        let ledger = realm.ledger.try_borrow().map_err(|_| "the world of `set_world` is being rebuilt")?;
        Ok(work(&(&self.arena, Solids::new(ledger.scene().at(Moment(realm.tick.get())), *layers))))
    }
}

fn rect(area: Rect2) -> Bounds2d {
    Bounds2d::around(area.center().across(), area.size.across().abs())
}
