use std::collections::{BTreeMap, BTreeSet};

use godot::global::Error;
use godot::prelude::*;
use surefoot::arena::{Circle, Grid};

use super::{Room, rect};
use crate::characters::{PIECES, SurefootArenaCharacter};
use crate::placement::Across;
use crate::report::{Outcome, alive, logged, report};
use crate::revision::Sources;
use crate::settings::{SurefootArenaSettings, read};

/// A spatial hash of circles and arena characters under ids of your own, for thousands of them.
#[derive(GodotClass)]
#[class(no_init)]
struct SurefootGrid {
    /// By id and piece.
    grid: Grid<(i64, usize)>,
    /// Each id, and the character that it follows.
    members: BTreeMap<i64, Option<Gd<SurefootArenaCharacter>>>,
    room: Room,
    base: Base<RefCounted>,
}

#[godot_api]
impl SurefootGrid {
    /// `place` or `attach` has added a new id.
    #[signal]
    fn registered(id: i64);
    /// An id has gone, by `forget` or because `sync` found its character freed.
    #[signal]
    fn forgotten(id: i64);

    /// An empty grid for an arena, or null if the settings are refused.
    #[func]
    fn create(settings: Gd<SurefootArenaSettings>) -> Option<Gd<Self>> {
        let room = logged(read(Some(&settings), &mut Sources::default()).and_then(|settings| Room::new(&settings)))?;
        Some(Gd::from_init_fn(|base| Self { grid: room.arena.grid(), members: BTreeMap::new(), room, base }))
    }

    /// Has `find_room` keep out of the bodies of a `SurefootWorld2D` that are on these layers. Null ends that.
    #[func]
    fn set_world(&mut self, world: Variant, #[opt(default = -1)] mask: i64) -> Error {
        report(self.room.set_world(&world, mask))
    }

    /// Registers or moves a circle. Returns whether it is new.
    #[func(gd_self)]
    fn place(this: Gd<Self>, id: i64, position: Vector2, radius: f32) -> bool {
        Self::register(this, id, None, &[(0, Circle::new(position.across(), radius))])
    }

    /// Registers every piece of a `SurefootArenaCharacter` under one id. `sync` follows them from then on.
    #[func(gd_self)]
    fn attach(this: Gd<Self>, id: i64, character: Variant) -> Error {
        let character: Outcome<Gd<SurefootArenaCharacter>> =
            character.try_to().map_err(|_| "attach: it takes a SurefootArenaCharacter".into());
        report(character.map(|character| {
            let circles = character.bind().circles();
            Self::register(this, id, Some(character), &circles);
        }))
    }

    /// Moves every attached character's circles to where its pieces are, and forgets those that have been freed.
    #[func(gd_self)]
    fn sync(mut this: Gd<Self>) {
        let attached = |(&id, character): (&i64, &Option<_>)| Some((id, alive(character.as_ref()?)));
        let attached: Vec<_> = this.bind().members.iter().filter_map(attached).collect();
        let mut freed = Vec::new();
        for (id, character) in attached {
            match character.map(|character: Gd<SurefootArenaCharacter>| character.bind().circles()) {
                Some(circles) => this.bind_mut().put(id, &circles),
                None => freed.push(id),
            }
        }
        // Last, as listeners can change anything.
        freed.into_iter().for_each(|id| _ = Self::forget(this.clone(), id));
    }

    /// Removes an id. Returns whether it was there.
    #[func(gd_self)]
    fn forget(mut this: Gd<Self>, id: i64) -> bool {
        this.bind_mut().put(id, &[]);
        let was_there = this.bind_mut().members.remove(&id).is_some();
        was_there.then(|| this.upcast::<Object>().emit_signal("forgotten", vslice![id]));
        was_there
    }

    /// The ids that touch this circle, in rising order, without `except`.
    #[func]
    fn overlapping(&self, position: Vector2, radius: f32, #[opt(default = -1)] except: i64) -> PackedInt64Array {
        let touching = self.grid.overlapping(Circle::new(position.across(), radius));
        ids(touching.filter(|((id, _), _)| except == -1 || *id != except))
    }

    /// The ids that touch a rectangle, in rising order.
    #[func]
    fn within(&self, area: Rect2) -> PackedInt64Array {
        ids(self.grid.within(rect(area)))
    }

    /// A place in the arena where a circle of this radius touches none of the grid's, or null if none is found. The same
    /// seed gives the same place.
    #[func]
    fn find_room(&self, seed: i64, radius: f32) -> Variant {
        let place = self.room.with_walls(|walls| {
            let is_free = |circle| self.grid.overlapping(circle).next().is_none() && !walls.overlaps(circle);
            self.room.arena.spawn_point(seed as u64, radius, is_free)
        });
        logged(place).flatten().map(|place| place.across().to_variant()).unwrap_or_default()
    }
}

impl SurefootGrid {
    fn register(
        mut this: Gd<Self>,
        id: i64,
        character: Option<Gd<SurefootArenaCharacter>>,
        circles: &[(usize, Circle)],
    ) -> bool {
        this.bind_mut().put(id, circles);
        let is_new = this.bind_mut().members.insert(id, character).is_none();
        is_new.then(|| this.upcast::<Object>().emit_signal("registered", vslice![id]));
        is_new
    }

    fn put(&mut self, id: i64, circles: &[(usize, Circle)]) {
        let slots = if self.members.get(&id).is_some_and(Option::is_some) { PIECES } else { 1 };
        for slot in (0..slots).filter(|slot| circles.iter().all(|(taken, _)| taken != slot)) {
            self.grid.forget((id, slot));
        }
        circles.iter().for_each(|&(slot, circle)| _ = self.grid.place((id, slot), circle));
    }
}

fn ids(circles: impl Iterator<Item = ((i64, usize), Circle)>) -> PackedInt64Array {
    circles.map(|((id, _), _)| id).collect::<BTreeSet<_>>().into_iter().collect()
}
