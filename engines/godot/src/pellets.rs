//! An arena's spatial hash and its field of pellets.

use std::collections::BTreeMap;

use godot::global::Error;
use godot::prelude::*;
use surefoot::arena::{Arena, Circle, Grid, MassRules, Revision, Scatter};
use surefoot::collide::Bounds2d;

use crate::placement::Across;
use crate::report::{logged, report};
use crate::revision::Sources;
use crate::settings::{SurefootArenaSettings, read};

/// A spatial hash of circles under ids of your own, for thousands of them.
#[derive(GodotClass)]
#[class(no_init)]
struct SurefootGrid {
    grid: Grid<i64>,
    arena: Arena,
}

#[godot_api]
impl SurefootGrid {
    /// An empty grid for an arena, or null if the settings are refused.
    #[func]
    fn create(settings: Gd<SurefootArenaSettings>) -> Option<Gd<Self>> {
        let arena =
            logged(read(Some(&settings), &mut Sources::default()).and_then(|settings| Ok(Arena::new(&settings)?)))?;
        Some(Gd::from_object(Self { grid: arena.grid(), arena }))
    }

    /// Registers or moves a circle. Returns whether it is new.
    #[func]
    fn place(&mut self, id: i64, position: Vector2, radius: f32) -> bool {
        self.grid.place(id, Circle::new(position.across(), radius))
    }

    /// Removes a circle. Returns whether it was there.
    #[func]
    fn forget(&mut self, id: i64) -> bool {
        self.grid.forget(id).is_some()
    }

    /// The ids of the circles that touch this one.
    #[func]
    fn overlapping(&self, position: Vector2, radius: f32) -> PackedInt64Array {
        self.grid.overlapping(Circle::new(position.across(), radius)).map(|(id, _)| id).collect()
    }

    /// The ids of the circles that touch a rectangle.
    #[func]
    fn within(&self, area: Rect2) -> PackedInt64Array {
        self.grid.within(rect(area)).map(|(id, _)| id).collect()
    }

    /// A place in the arena where a circle of this radius touches none of the grid's, or null if none is found. The same
    /// seed gives the same place.
    #[func]
    fn find_room(&self, seed: i64, radius: f32) -> Variant {
        let place =
            self.arena.spawn_point(seed as u64, radius, |circle| self.grid.overlapping(circle).next().is_none());
        place.map(|place| place.across().to_variant()).unwrap_or_default()
    }
}

/// A field of pellets, laid out from a seed. In a match only the server lays and removes them, and sends each client
/// `write_changes` on an ordered channel of bytes.
#[derive(GodotClass)]
#[class(no_init)]
struct SurefootPellets {
    scatter: Scatter,
    arena: Arena,
    rules: MassRules,
    /// What each has been sent, and what was last written for it.
    clients: BTreeMap<i64, [Revision; 2]>,
}

#[godot_api]
impl SurefootPellets {
    /// An empty field for an arena, or null if the settings are refused.
    #[func]
    fn create(settings: Gd<SurefootArenaSettings>) -> Option<Gd<Self>> {
        let made = read(Some(&settings), &mut Sources::default()).and_then(|settings| {
            Ok(Self {
                scatter: Scatter::new(&settings)?,
                arena: Arena::new(&settings)?,
                rules: MassRules::new(&settings)?,
                clients: BTreeMap::new(),
            })
        });
        logged(made).map(Gd::from_object)
    }

    /// Lays every missing pellet, and returns how many.
    #[func]
    fn fill(&mut self) -> u32 {
        self.scatter.fill(&self.arena)
    }

    /// Lays up to the settings' `refills_per_tick`, and returns how many.
    #[func]
    fn refill(&mut self) -> u32 {
        self.scatter.refill(&self.arena)
    }

    /// Starts a new field beside the old one, whose pellets stay until they are eaten or `remove_old` takes them.
    #[func]
    fn reseed(&mut self, seed: i64) {
        self.scatter.reseed(seed as u32);
    }

    /// Removes the pellets of earlier seeds, and returns how many.
    #[func]
    fn remove_old(&mut self) -> u32 {
        self.scatter.remove_old()
    }

    /// Removes the pellets that a piece of this mass can eat from here, and returns their mass.
    #[func]
    fn eat(&mut self, position: Vector2, mass: f32) -> f32 {
        let eater = surefoot::arena::Piece::new(position.across(), mass);
        let near = self
            .scatter
            .grid()
            .overlapping(self.rules.circle(&eater))
            .map(|(pellet, _)| (pellet, self.scatter.piece(pellet)));
        let meals: Vec<_> = near.filter(|(_, meal)| self.rules.can_eat(&eater, meal)).collect();
        meals.iter().filter(|(pellet, _)| self.scatter.remove(*pellet)).fold(0.0, |mass, (_, meal)| mass + meal.mass)
    }

    /// How many there are.
    #[func]
    fn size(&self) -> i64 {
        self.scatter.len() as i64
    }

    /// Where the pellets that touch a rectangle lie.
    #[func]
    fn within(&self, area: Rect2) -> PackedVector2Array {
        self.scatter.grid().within(rect(area)).map(|(_, circle)| circle.centre.across()).collect()
    }

    /// The changes that a client lacks, which for a new one is the whole field. They are empty if there are none. Call
    /// `mark_sent` once they are on their way.
    #[func]
    fn write_changes(&mut self, client: i64, #[opt(default = 1000)] most_bytes: u32) -> PackedByteArray {
        let ([sent, written], mut bytes) = (self.clients.entry(client).or_default(), Vec::new());
        if *sent != self.scatter.revision() {
            *written = self.scatter.write_changes(*sent, most_bytes as usize, &mut bytes);
        }
        bytes.into()
    }

    /// Says that a client will get what `write_changes` last gave for it.
    #[func]
    fn mark_sent(&mut self, client: i64) {
        self.clients.entry(client).and_modify(|[sent, written]| *sent = *written);
    }

    /// Call it when a client leaves.
    #[func]
    fn forget_client(&mut self, client: i64) {
        self.clients.remove(&client);
    }

    /// Takes in what the server's `write_changes` gave.
    #[func]
    fn apply(&mut self, bytes: PackedByteArray) -> Error {
        report(self.scatter.apply(bytes.as_slice()).map_err(Into::into))
    }
}

fn rect(area: Rect2) -> Bounds2d {
    Bounds2d::around(area.center().across(), area.size.across().abs())
}
