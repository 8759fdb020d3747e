//! A workload and Surefoot's default character, in the terms that the peers need.

use std::collections::HashMap;

use surefoot::glam::Vec3;
use surefoot::motion::FirstPersonSettings;

use crate::movement::wishes::Wish;
use crate::movement::workload::Workload;
use crate::movement::{CHARACTERS, TICK_RATE};

pub const TICK_SECONDS: f32 = 1.0 / TICK_RATE as f32;

pub struct Scene {
    /// The middle of the level. The peers work relative to it, since their tolerances suit places near the origin.
    pub origin: Vec3,
    /// Relative to `origin`, and shared between triangles so that the peers can tell which edges are inner ones.
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub starts: Vec<Vec3>,
    pub character: FirstPersonSettings,
}

impl Scene {
    pub fn of(workload: &Workload) -> Self {
        let bounds = workload.level.bounds();
        let origin = bounds.min.midpoint(bounds.max).round();
        let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |corner: Vec3| {
            *numbers.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                vertices.push((corner - origin).to_array());
                vertices.len() as u32 - 1
            })
        };
        let corners = workload.level.solids().flat_map(|(_, solid)| solid.triangles());
        let triangles = corners.map(|corners| corners.map(&mut number)).collect();
        let starts = (0..CHARACTERS).map(|character| workload.start(character)).collect();
        Self { origin, vertices, triangles, starts, character: FirstPersonSettings::default() }
    }
}

/// The least that a game must add to a peer: full speed at once, a jump, and gravity. Ours also pays for the rest.
pub fn velocity(
    character: &FirstPersonSettings,
    wish: Wish,
    grounded: bool,
    rising: f32,
    gravity_on_ground: bool,
) -> Vec3 {
    let pull = character.gravity * TICK_SECONDS;
    let vertical = match (grounded, wish.jump) {
        (false, _) => rising - pull,
        (true, true) => (2.0 * character.gravity * character.jump_height).sqrt() - pull / 2.0,
        (true, false) if gravity_on_ground => -pull,
        (true, false) => 0.0,
    };
    let (left, forward) = wish.yaw.to_radians().sin_cos();
    Vec3::new(-left * character.run_speed, vertical, -forward * character.run_speed)
}
