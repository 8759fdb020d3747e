//! Spawn points, and the search for them in a level that has none.
//!
//! A capsule walks a lattice outward from points sampled on gentle faces, which divides the ground into connected
//! floors. The floors where players would be are kept, and spawns are spread over their open parts.

mod floors;
mod ranking;
mod spread;
mod walker;

use glam::Vec3;
use surefoot_collide::World;

use self::floors::Floors;
use self::walker::Walker;
use crate::draft::NamedSolid;
use crate::error::Fault;

/// Where a player starts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// The player's feet, in metres.
    pub position: Vec3,
    /// The way the player faces, in degrees to the left of -Z.
    pub yaw: f32,
}

impl Spawn {
    /// A spawn with the feet at `position`, facing `yaw` degrees to the left of -Z.
    pub fn new(position: impl Into<Vec3>, yaw: f32) -> Self {
        Self { position: position.into(), yaw }
    }
}

pub(crate) fn find(world: &World, solids: &[NamedSolid]) -> Result<Vec<Spawn>, Fault> {
    let walker = Walker::new(world, triangles(solids).count());
    let floors = Floors::survey(solids, &walker);
    walker.check_work()?;
    let spawns = spread::over(&floors, &ranking::main_floors(solids, &floors), &walker);
    walker.check_work().map(|()| spawns)
}

fn triangles(solids: &[NamedSolid]) -> impl Iterator<Item = [Vec3; 3]> {
    solids.iter().filter(|(_, solid)| !solid.is_trigger()).flat_map(|(_, solid)| solid.triangles())
}
