//! Rapier's `KinematicCharacterController`, with autostep and snap to ground.

use anyhow::Result;
use rapier3d::control::{CharacterAutostep, CharacterLength::Absolute, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, TriMeshFlags, Vector};
use surefoot::glam::Vec3;
use surefoot::motion::FirstPersonSettings;

use super::scene::{self, Scene, TICK_SECONDS};
use crate::movement::race::{Contender, Entrant, Stance};
use crate::movement::wishes::Wish;

pub struct Configuration {
    name: &'static str,
    gravity_on_ground: bool,
    mesh_flags: TriMeshFlags,
    normal_nudge: f32,
}

const DEFAULTS: Configuration =
    Configuration { name: "defaults", gravity_on_ground: true, mesh_flags: TriMeshFlags::empty(), normal_nudge: 1e-4 };
const LIGHT: Configuration = Configuration { name: "no ground gravity", gravity_on_ground: false, ..DEFAULTS };

pub const CONFIGURATIONS: [Configuration; 5] = [
    DEFAULTS,
    LIGHT,
    Configuration {
        name: "no ground gravity, fixed inner edges",
        mesh_flags: TriMeshFlags::FIX_INTERNAL_EDGES,
        ..LIGHT
    },
    Configuration { name: "no ground gravity, 5 mm nudge", normal_nudge: 5e-3, ..LIGHT },
    // A nudge larger than the skin would bounce characters off walls.
    Configuration { name: "no ground gravity, 2 cm nudge", normal_nudge: SKIN, ..LIGHT },
];

/// The gap that the controller keeps, in metres: the same as Jolt's.
const SKIN: f32 = 0.02;

struct Rapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    capsule: Capsule,
    characters: Vec<Character>,
    /// From a capsule's centre in Rapier's world to its feet in the level.
    to_feet: Vec3,
    settings: FirstPersonSettings,
    gravity_on_ground: bool,
}

struct Character {
    centre: Vec3,
    rising: f32,
    grounded: bool,
}

impl Character {
    fn at(centre: Vec3) -> Self {
        Self { centre, rising: 0.0, grounded: false }
    }
}

pub fn enter(scene: &Scene, configuration: &Configuration) -> Result<Entrant<'static>> {
    let mut world = PhysicsWorld::new();
    let vertices = scene.vertices.iter().copied().map(Vector::from).collect();
    let mesh = ColliderBuilder::trimesh_with_flags(vertices, scene.triangles.clone(), configuration.mesh_flags)?;
    world.insert_collider(mesh, None);
    // Queries see a collider only after a step.
    world.step();

    let settings = scene.character.clone();
    let step = Absolute(settings.step_height);
    let controller = KinematicCharacterController {
        offset: Absolute(SKIN),
        autostep: Some(CharacterAutostep { max_height: step, min_width: Absolute(0.1), include_dynamic_bodies: false }),
        max_slope_climb_angle: settings.slope_limit.to_radians(),
        min_slope_slide_angle: settings.slope_limit.to_radians(),
        snap_to_ground: Some(step),
        normal_nudge_factor: configuration.normal_nudge,
        ..Default::default()
    };
    let capsule = Capsule::new_y(settings.height / 2.0 - settings.radius, settings.radius);
    let to_feet = scene.origin - Vec3::Y * (settings.height / 2.0 + SKIN);
    let characters = scene.starts.iter().map(|&start| Character::at(start - to_feet)).collect();

    let gravity_on_ground = configuration.gravity_on_ground;
    let rapier = Rapier { world, controller, capsule, characters, to_feet, settings, gravity_on_ground };
    Ok(Entrant { name: "rapier", configuration: configuration.name, contender: Box::new(rapier) })
}

impl Contender for Rapier {
    fn step(&mut self, character: usize, wish: Wish) -> Result<Stance> {
        let Character { centre, rising, grounded } = &mut self.characters[character];
        let velocity =
            scene::velocity(&self.settings, wish, *grounded && *rising <= 0.0, *rising, self.gravity_on_ground);
        let (pose, motion) =
            (Pose::from_translation(centre.to_array().into()), (velocity * TICK_SECONDS).to_array().into());
        let moved = self.controller.move_shape(
            TICK_SECONDS,
            &self.world.query_pipeline(),
            &self.capsule,
            &pose,
            motion,
            |_| {},
        );
        *centre += Vec3::from(moved.translation.to_array());
        (*rising, *grounded) = (velocity.y, moved.grounded);
        Ok(Stance { feet: *centre + self.to_feet, grounded: moved.grounded })
    }

    fn place(&mut self, character: usize, feet: Vec3) -> Result<()> {
        self.characters[character] = Character::at(feet - self.to_feet);
        Ok(())
    }
}
