//! Rolling, bumpy hills of 500,000 triangles: too many for the processor's caches.

use anyhow::Result;
use surefoot::collide::{Shape, Solid};
use surefoot::glam::Vec3;
use surefoot::level::{Level, Spawn};

use super::CHARACTERS;

const SQUARES_A_SIDE: u32 = 500;
/// The side of a square, in metres.
const SQUARE: f32 = 0.5;
/// Heights in metres, and radians per metre along X and Z. Where the waves add up, a slope passes the limit.
const WAVES: [[f32; 3]; 4] = [[6.0, 0.043, 0.031], [2.0, 0.13, 0.17], [0.5, 0.61, 0.47], [0.08, 2.3, 2.9]];
/// Enough to keep a capsule clear of any slope at its start.
const DROP: f32 = 0.3;

pub fn generate() -> Result<Level> {
    let row = SQUARES_A_SIDE + 1;
    let vertices = grid(row).map(|[x, z]| surface(x as f32 / SQUARES_A_SIDE as f32, z as f32 / SQUARES_A_SIDE as f32));
    let corners = grid(SQUARES_A_SIDE).map(|[x, z]| z * row + x);
    let triangles = corners.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]);

    let starts_a_side = CHARACTERS.isqrt() as u32;
    let starts = grid(starts_a_side).map(|cell| cell.map(|index| (index + 1) as f32 / (starts_a_side + 1) as f32));
    let spawns = starts.map(|[u, v]| Spawn::new(surface(u, v) + Vec3::Y * DROP, 0.0));
    Ok(Level::from_solids([("terrain", Solid::new(Shape::mesh(vertices, triangles)?))], spawns)?)
}

fn grid(side: u32) -> impl Iterator<Item = [u32; 2]> {
    (0..side * side).map(move |index| [index % side, index / side])
}

/// The point at these fractions of the way across.
fn surface(u: f32, v: f32) -> Vec3 {
    let [x, z] = [u, v].map(|fraction| (fraction - 0.5) * SQUARES_A_SIDE as f32 * SQUARE);
    let height = WAVES.iter().map(|[height, along_x, along_z]| height * (x * along_x).sin() * (z * along_z).cos());
    Vec3::new(x, height.sum(), z)
}
