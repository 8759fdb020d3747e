//! The level, tiled until everyone has a spawn, and the rules that all ends share.

use anyhow::{Result, ensure};
use surefoot::Players;
use surefoot::collide::World;
use surefoot::glam::{Vec3, vec3};
use surefoot::level::Level;
use surefoot::motion::{Character, Command, FirstPerson, FirstPersonSettings, Ladder, Rulebook, Surface, Swim};
use surefoot::net::{ClientId, Protocol, Settings, Step};

use super::TICK_RATE;
use crate::heap::Usage;

/// How many others a player should see.
const SEEN: usize = 100;
/// An entity is sent until it is a tenth beyond the radius, which half of those in that ring are.
const LINGERING: f32 = 1.05;
/// A player this many metres below the level has fallen out.
const FALL: f32 = 1.0;

pub struct Venue {
    pub protocol: Protocol<Command>,
    pub players: Players<FirstPerson>,
    pub triangles: usize,
    /// What the world takes.
    pub heap: Usage,
    /// For each client. Neighbours in this list are on different tiles, so ids say nothing about places.
    homes: Vec<Vec3>,
    lowest: f32,
}

impl Venue {
    pub fn new(tile: &Level, players: u32) -> Result<Self> {
        let (spawns, players, bounds) = (tile.spawns(), players as usize, tile.bounds());
        ensure!(!spawns.is_empty(), "the level has nowhere to stand");
        let offsets = lay_out(players.div_ceil(spawns.len()), bounds.max - bounds.min);
        let home = |player: usize| offsets[player % offsets.len()] + spawns[player / offsets.len()].position;
        let homes: Vec<_> = (0..players).map(home).collect();

        let solids = offsets
            .iter()
            .flat_map(|&offset| tile.solids().map(move |(_, solid)| solid.clone().at(solid.pose().position + offset)));
        let mut heap = Usage::default();
        let world = heap.watch(|| World::new(solids))?;

        let (mut settings, whole) = (Settings::default(), world.bounds().unwrap_or(bounds));
        let size = settings.space.size.max(1.1 * (whole.max - whole.min).max_element());
        settings.space = settings.space.centred_on(whole.min.midpoint(whole.max)).with_size(size);
        (settings.tick_rate, settings.max_clients) = (TICK_RATE, players);
        settings.interest_radius = radius_for(&homes).unwrap_or(size);

        let mut protocol = Protocol::new(settings)?;
        let players = Players::new(&mut protocol, controller()?, world)?;
        let triangles = tile.triangle_count() * offsets.len();
        Ok(Self { protocol, players, triangles, heap, homes, lowest: bounds.min.y - FALL })
    }

    pub fn clients(&self) -> impl ExactSizeIterator<Item = ClientId> + use<> {
        (0..self.homes.len()).map(|index| ClientId(index as u64))
    }

    pub fn radius(&self) -> f32 {
        self.protocol.settings().interest_radius
    }

    pub fn home(&self, client: ClientId) -> Vec3 {
        self.homes[client.0 as usize]
    }

    /// Sends home a player who has fallen out, which keeps the density steady. Returns whether it had.
    pub fn rescue(&self, character: &mut Character, step: &Step) -> bool {
        let has_fallen = character.position.y < self.lowest;
        if has_fallen {
            *character = Character::at(self.home(step.owner));
            step.teleport();
        }
        has_fallen
    }
}

fn controller() -> Result<FirstPerson> {
    let mut rulebook = Rulebook::default();
    rulebook.add_surface("ice", Surface::with(|ice| ice.friction = 0.1))?;
    rulebook.add_mode("ladder", Ladder::default())?;
    rulebook.add_mode("swim", Swim::default())?;
    Ok(FirstPerson::new(FirstPersonSettings::default(), TICK_RATE)?.with_rulebook(rulebook))
}

/// Side by side, in rows that make about a square.
fn lay_out(tiles: usize, size: Vec3) -> Vec<Vec3> {
    let columns = (tiles as f32).sqrt().ceil() as usize;
    (0..tiles).map(|tile| size * vec3((tile % columns) as f32, 0.0, (tile / columns) as f32)).collect()
}

/// The radius at which a player has `SEEN` others on average, those at the edges included; none if there are too few.
fn radius_for(homes: &[Vec3]) -> Option<f32> {
    let viewers = &homes[..homes.len().min(1000)];
    let mut distances: Vec<_> = viewers.iter().flat_map(|from| homes.iter().map(|to| from.distance(*to))).collect();
    let rank = viewers.len() * (SEEN + 1);
    (rank < distances.len()).then(|| *distances.select_nth_unstable_by(rank, f32::total_cmp).1 / LINGERING)
}
