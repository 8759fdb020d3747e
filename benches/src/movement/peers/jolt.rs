//! Jolt's `CharacterVirtual`, walking stairs and sticking to the floor.

use anyhow::Result;
use oxijolt::{
    BodySettings, CharacterId, CharacterSettings, ExtendedUpdateSettings, GroundState, MeshSettings, PhysicsWorld,
    Quat, QueryFilter, RVec3, Shape, WorldSettings,
};
use surefoot::glam::Vec3;
use surefoot::motion::FirstPersonSettings;

use super::scene::{self, Scene, TICK_SECONDS};
use crate::movement::race::{Contender, Entrant, Stance};
use crate::movement::wishes::Wish;

pub struct Configuration {
    name: &'static str,
    gravity_on_ground: bool,
    edge_removal: bool,
    back_faces: bool,
    triangles_per_leaf: u32,
    predictive_distance: f32,
}

const DEFAULTS: Configuration = Configuration {
    name: "defaults",
    gravity_on_ground: true,
    edge_removal: false,
    back_faces: true,
    triangles_per_leaf: 8,
    predictive_distance: 0.1,
};
const LEAN: Configuration = Configuration {
    name: "one-sided, leaves of 2, 5 cm look-ahead",
    back_faces: false,
    triangles_per_leaf: 2,
    predictive_distance: 0.05,
    ..DEFAULTS
};

/// With no look-ahead at all, Jolt warns that characters get stuck.
pub const CONFIGURATIONS: [Configuration; 7] = [
    DEFAULTS,
    LEAN,
    Configuration { name: "one-sided, leaves of 4, 5 cm look-ahead", triangles_per_leaf: 4, ..LEAN },
    Configuration { name: "one-sided, leaves of 1, 5 cm look-ahead", triangles_per_leaf: 1, ..LEAN },
    Configuration { name: "one-sided, leaves of 2, 2 cm look-ahead", predictive_distance: 0.02, ..LEAN },
    Configuration { name: "one-sided, leaves of 2, 5 cm look-ahead, edge removal", edge_removal: true, ..LEAN },
    Configuration {
        name: "one-sided, leaves of 2, 5 cm look-ahead, no ground gravity",
        gravity_on_ground: false,
        ..LEAN
    },
];

struct Jolt {
    world: PhysicsWorld,
    characters: Vec<CharacterId>,
    update: ExtendedUpdateSettings,
    origin: Vec3,
    settings: FirstPersonSettings,
    gravity_on_ground: bool,
}

pub fn enter(scene: &Scene, configuration: &Configuration) -> Result<Entrant<'static>> {
    let mut world = PhysicsWorld::new(WorldSettings::default())?;
    let vertices: Vec<_> = scene.vertices.iter().map(|&vertex| vector(vertex.into())).collect();
    let mesh_settings = MeshSettings::default().max_triangles_per_leaf(configuration.triangles_per_leaf);
    let (mesh, _) = Shape::new_mesh_with_settings(&vertices, &scene.triangles, &mesh_settings)?;
    world.create_body(&mesh, &BodySettings::new_static())?;

    let settings = scene.character.clone();
    let capsule = CharacterSettings::humanoid(settings.height, settings.radius)?
        .max_slope_angle(settings.slope_limit.to_radians())
        .supporting_volume(vector(Vec3::Y), -settings.radius)
        .enhanced_internal_edge_removal(configuration.edge_removal)
        .back_face_collision(configuration.back_faces)
        .predictive_contact_distance(configuration.predictive_distance);
    let create = |&start: &Vec3| world.create_character(&capsule, point(start - scene.origin), Quat::IDENTITY);
    let characters = scene.starts.iter().map(create).collect::<Result<_, _>>()?;
    let update = ExtendedUpdateSettings::default()
        .walk_stairs_step_up(vector(Vec3::Y * settings.step_height))
        .stick_to_floor_step_down(vector(Vec3::NEG_Y * settings.step_height));

    let gravity_on_ground = configuration.gravity_on_ground;
    let jolt = Jolt { world, characters, update, origin: scene.origin, settings, gravity_on_ground };
    Ok(Entrant { name: "jolt", configuration: configuration.name, contender: Box::new(jolt) })
}

impl Contender for Jolt {
    fn step(&mut self, character: usize, wish: Wish) -> Result<Stance> {
        let id = self.characters[character];
        let before = self.world.character(id)?;
        let rising = before.linear_velocity().y;
        // Jolt still reports the ground on the first tick of a jump up a slope.
        let grounded = before.ground_state() == GroundState::OnGround && rising <= 0.0;
        let velocity = scene::velocity(&self.settings, wish, grounded, rising, self.gravity_on_ground);
        self.world.character_mut(id)?.set_linear_velocity(vector(velocity))?;
        let gravity = vector(Vec3::NEG_Y * self.settings.gravity);
        self.world.update_character(id, TICK_SECONDS, gravity, &self.update, &QueryFilter::default())?;

        let after = self.world.character(id)?;
        let RVec3 { x, y, z } = after.position();
        Ok(Stance { feet: self.origin + Vec3::new(x, y, z), grounded: after.ground_state() == GroundState::OnGround })
    }

    fn place(&mut self, character: usize, feet: Vec3) -> Result<()> {
        let mut character = self.world.character_mut(self.characters[character])?;
        character.set_position(point(feet - self.origin))?;
        Ok(character.set_linear_velocity(vector(Vec3::ZERO))?)
    }
}

fn vector(Vec3 { x, y, z }: Vec3) -> oxijolt::Vec3 {
    oxijolt::Vec3::new(x, y, z)
}

fn point(Vec3 { x, y, z }: Vec3) -> RVec3 {
    RVec3::new(x, y, z)
}
