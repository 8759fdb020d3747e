use std::collections::BTreeMap;

use godot::global::Error;
use godot::prelude::*;
use surefoot::arena::{MassRules, Pellet, Revision, Scatter};
use surefoot::wire::Wire;

use super::{Room, rect};
use crate::placement::Across;
use crate::report::{logged, report};
use crate::revision::Sources;
use crate::settings::{SurefootArenaSettings, read};

/// A field of pellets, laid out from a seed. In a match only the server lays and removes them, and sends each client
/// `write_changes` on an ordered channel of bytes. A pellet's id is a `Vector3i`, which is the same on every end.
#[derive(GodotClass)]
#[class(no_init)]
struct SurefootPellets {
    scatter: Scatter,
    room: Room,
    last_eaten: Vec<Pellet>,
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
                room: Room::new(&settings)?,
                last_eaten: Vec::new(),
                rules: MassRules::new(&settings)?,
                clients: BTreeMap::new(),
            })
        });
        logged(made).map(Gd::from_object)
    }

    /// Has `fill` and `refill` keep out of the bodies of a `SurefootWorld2D` that are on these layers. Null ends that.
    #[func]
    fn set_world(&mut self, world: Variant, #[opt(default = -1)] mask: i64) -> Error {
        report(self.room.set_world(&world, mask))
    }

    /// Lays every missing pellet, and returns how many.
    #[func]
    fn fill(&mut self) -> u32 {
        logged(self.room.with_walls(|walls| self.scatter.fill(walls))).unwrap_or_default()
    }

    /// Lays up to the settings' `refills_per_tick`, and returns how many.
    #[func]
    fn refill(&mut self) -> u32 {
        logged(self.room.with_walls(|walls| self.scatter.refill(walls))).unwrap_or_default()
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
        self.last_eaten = meals.iter().map(|(pellet, _)| *pellet).collect();
        meals.iter().filter(|(pellet, _)| self.scatter.remove(*pellet)).fold(0.0, |mass, (_, meal)| mass + meal.mass)
    }

    /// The ids of those that the last `eat` removed.
    #[func]
    fn get_last_eaten(&self) -> Array<Vector3i> {
        self.last_eaten.iter().copied().map(id_of).collect()
    }

    /// Where the pellet with this id lies, or lay.
    #[func]
    fn get_position(&self, id: Vector3i) -> Vector2 {
        self.scatter.piece(pellet_of(id)).position.across()
    }

    /// Takes a pellet away. Returns whether it was there.
    #[func]
    fn remove(&mut self, id: Vector3i) -> bool {
        self.scatter.remove(pellet_of(id))
    }

    /// Adds a pellet that another end laid, under the id that it has there. `apply` does that for a whole field.
    #[func]
    fn adopt(&mut self, id: Vector3i) -> Error {
        report(self.scatter.adopt(pellet_of(id)).map_err(Into::into))
    }

    /// How many there are.
    #[func]
    fn size(&self) -> i64 {
        self.scatter.len() as i64
    }

    /// The ids of the pellets that touch a rectangle.
    #[func]
    fn within(&self, area: Rect2) -> Array<Vector3i> {
        self.scatter.grid().within(rect(area)).map(|(pellet, _)| id_of(pellet)).collect()
    }

    /// Where those lie, in the same order.
    #[func]
    fn positions_within(&self, area: Rect2) -> PackedVector2Array {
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

fn id_of(pellet: Pellet) -> Vector3i {
    let mut words = [0; 3];
    pellet.store(&mut words);
    Vector3i::from_array(words.map(u32::cast_signed))
}

fn pellet_of(id: Vector3i) -> Pellet {
    Pellet::load(&id.to_array().map(i32::cast_unsigned))
}
