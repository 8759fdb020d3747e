//! Rapier 2D's `KinematicCharacterController`, in metres with +Y up, which is what its tolerances are made for.

use anyhow::{Context, Result};
use rapier2d::control::{CharacterAutostep, CharacterLength::Absolute, KinematicCharacterController};
use rapier2d::prelude::{ColliderBuilder, Cuboid, IVector, PhysicsWorld, Pose, Vector};
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{BodyShape2d, PlatformerSettings};

use super::map::{Map, TILE};
use super::{stick, to_field};
use crate::movement::TICK_RATE;
use crate::movement::race::{Contender, Entrant, Stance};
use crate::movement::wishes::Wish;

const DT: f32 = 1.0 / TICK_RATE as f32;

#[derive(Clone, Copy)]
enum Tiles {
    Single,
    /// Into the same rectangles as Surefoot's.
    Merged,
    Voxels,
}

pub struct Configuration {
    name: &'static str,
    tiles: Tiles,
    gravity_on_ground: bool,
    normal_nudge: f32,
}

const SINGLE: Configuration =
    Configuration { name: "a box a tile", tiles: Tiles::Single, gravity_on_ground: true, normal_nudge: 1e-4 };
const MERGED: Configuration = Configuration { name: "merged boxes", tiles: Tiles::Merged, ..SINGLE };
const LIGHT: Configuration =
    Configuration { name: "merged boxes, no ground gravity", gravity_on_ground: false, ..MERGED };

pub const CONFIGURATIONS: [Configuration; 6] = [
    SINGLE,
    MERGED,
    LIGHT,
    Configuration { name: "merged boxes, no ground gravity, 5 mm nudge", normal_nudge: 5e-3, ..LIGHT },
    Configuration { name: "voxels", tiles: Tiles::Voxels, ..SINGLE },
    Configuration { name: "voxels, no ground gravity", tiles: Tiles::Voxels, ..LIGHT },
];

struct Rapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    shape: Cuboid,
    /// Each with its upward speed, and whether it is on the ground.
    characters: Vec<(Vector, f32, bool)>,
    settings: PlatformerSettings,
    gravity_on_ground: bool,
}

fn vector(point: Vec3) -> Vector {
    Vector::new(point.x, point.y)
}

pub fn enter(map: &Map, settings: &PlatformerSettings, configuration: &Configuration) -> Result<Entrant<'static>> {
    let mut world = PhysicsWorld::new();
    for collider in colliders(map, configuration.tiles)? {
        world.insert_collider(collider, None);
    }
    // Queries see a collider only after a step.
    world.step();

    let (step, slope) = (Absolute(settings.step_height / TILE), (settings.max_slope_angle + 1.0).to_radians());
    let controller = KinematicCharacterController {
        offset: Absolute(settings.skin_width / TILE),
        autostep: Some(CharacterAutostep { max_height: step, min_width: Absolute(0.1), include_dynamic_bodies: false }),
        max_slope_climb_angle: slope,
        min_slope_slide_angle: slope,
        snap_to_ground: Some(step),
        normal_nudge_factor: configuration.normal_nudge,
        ..Default::default()
    };
    let BodyShape2d::Box { size } = settings.shape else { anyhow::bail!("the character should be a box") };
    let rapier = Rapier {
        world,
        controller,
        shape: Cuboid::new(Vector::from(size) / 2.0 / TILE),
        characters: map.starts.iter().map(|&start| (vector(to_field(start)), 0.0, false)).collect(),
        settings: settings.clone(),
        gravity_on_ground: configuration.gravity_on_ground,
    };
    Ok(Entrant { name: "rapier", configuration: configuration.name, contender: Box::new(rapier) })
}

fn colliders(map: &Map, tiles: Tiles) -> Result<Vec<ColliderBuilder>> {
    let cuboid = |min: Vec2, max: Vec2| {
        let half = (max - min) / 2.0 / TILE;
        ColliderBuilder::cuboid(half.x, half.y).translation(vector(to_field(min.midpoint(max))))
    };
    let (cells, slopes) = map.world.solids().split_first().context("the map is empty")?;
    let corner = |cell: [i32; 2]| Vec2::from(cell.map(|place| place as f32 * TILE));
    let mut colliders: Vec<_> = match tiles {
        Tiles::Single => map.cells.iter().map(|&cell| cuboid(corner(cell), corner(cell) + TILE)).collect(),
        Tiles::Merged => {
            cells.parts().map(|(points, _)| cuboid(points[0].min(points[2]), points[0].max(points[2]))).collect()
        }
        Tiles::Voxels => {
            let voxels: Vec<_> = map.cells.iter().map(|&[column, row]| IVector::new(column, -row - 1)).collect();
            vec![ColliderBuilder::voxels(Vector::ONE, &voxels)]
        }
    };
    for (points, _) in slopes.iter().flat_map(|slope| slope.parts()) {
        let points: Vec<_> = points.into_iter().map(|point| vector(to_field(point))).collect();
        colliders.push(ColliderBuilder::convex_hull(&points).context("a slope has no area")?);
    }
    Ok(colliders)
}

impl Contender for Rapier {
    fn step(&mut self, character: usize, wish: Wish) -> Result<Stance> {
        let (PlatformerSettings { run_speed, gravity, jump_height, .. }, (centre, rising, grounded)) =
            (&self.settings, &mut self.characters[character]);
        *rising = match *grounded && *rising <= 0.0 {
            true if wish.jump => (2.0 * gravity * jump_height).sqrt(),
            true if self.gravity_on_ground => -gravity * DT,
            true => 0.0,
            false => *rising - gravity * DT,
        };
        let (pose, motion) =
            (Pose::from_translation(*centre), Vector::new(stick(wish) * run_speed, *rising) * DT / TILE);
        let moved = self.controller.move_shape(DT, &self.world.query_pipeline(), &self.shape, &pose, motion, |_| {});
        *centre += moved.translation;
        *grounded = moved.grounded;
        // It has met a ceiling.
        if moved.translation.y < motion.y / 2.0 && *rising > 0.0 {
            *rising = 0.0;
        }
        Ok(Stance { feet: Vec3::new(centre.x, centre.y, 0.0), grounded: moved.grounded })
    }

    fn place(&mut self, character: usize, centre: Vec3) -> Result<()> {
        self.characters[character] = (vector(centre), 0.0, false);
        Ok(())
    }
}
