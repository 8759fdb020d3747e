//! A character walks through a Rapier world, and pushes two crates up against a wall.
//!
//! ```sh
//! cargo run --manifest-path examples/rapier/Cargo.toml --target-dir target
//! ```

mod physics;

use std::error::Error;

use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, Vector};
use surefoot_motion::{Character, Kinematic, KinematicSettings};

use self::physics::Physics;

const TICK_RATE: u32 = 60;
const SECONDS: u32 = 10;
/// Along X, in metres. The character starts at 0, and the crates are cubes of 1 m.
const CRATES: [f32; 2] = [3.0, 5.0];
const WALL: f32 = 10.0;

/// Where things ended up along X.
struct Outcome {
    character: f32,
    crates: [f32; 2],
    pushes: u32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let [ignored, pushed] = [walk(false)?, walk(true)?];
    for (title, Outcome { character, crates: [near, far], pushes }) in [("ignored", &ignored), ("applied", &pushed)] {
        println!(
            "impacts {title}: {pushes:3} pushes; character at {character:.2} m, crates at {near:.2} and {far:.2} m"
        );
    }
    if (ignored.crates[0] - CRATES[0]).abs() > 0.01 || ignored.character > CRATES[0] {
        return Err("a crate that nobody pushed did not stop the character".into());
    }
    if pushed.crates[0] < WALL - 2.0 || pushed.crates[1] < WALL - 1.0 {
        return Err("the crates were not pushed to the wall".into());
    }
    if pushed.character > pushed.crates[0] || pushed.crates[1] > WALL {
        return Err("something went through a crate or the wall".into());
    }
    println!("OK: the crates reached the wall at {WALL} m, and the character never entered a collider.");
    Ok(())
}

fn walk(applies_impacts: bool) -> Result<Outcome, Box<dyn Error>> {
    let mut world = yard()?;
    let crates = CRATES.map(|x| {
        let body = RigidBodyBuilder::dynamic().translation(Vector::new(x, 0.5, 0.0));
        world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(20.0).friction(0.3)).0
    });
    let mut physics = Physics::new(world);

    let kinematic = Kinematic::new(KinematicSettings::default(), TICK_RATE)?;
    let (mut character, mut pushes) = (Character::at([0.0, 0.5, 0.0]), 0);
    kinematic.set_velocity(&mut character, [2.0, 0.0, 0.0]);
    for tick in 1..=SECONDS * TICK_RATE {
        physics.step();
        let events = kinematic.advance(&mut character, &physics);
        for impact in events.impacts().iter().filter(|_| applies_impacts) {
            pushes += u32::from(physics.push(impact));
        }
        if character.position.y < 0.0 || is_in_a_collider(&physics.world, &character, kinematic.settings()) {
            return Err(format!("at tick {tick} the character went into something, at {}", character.position).into());
        }
    }
    let crates = crates.map(|body| physics.world.bodies[body].translation().x);
    Ok(Outcome { character: character.position.x, crates, pushes })
}

/// A floor, a bump to walk over, and a wall.
fn yard() -> Result<PhysicsWorld, Box<dyn Error>> {
    let mut world = PhysicsWorld::new();
    world.integration_parameters.dt = 1.0 / TICK_RATE as f32;
    let corners = [[-20.0, -20.0], [-20.0, 20.0], [20.0, 20.0], [20.0, -20.0]].map(|[x, z]| Vector::new(x, 0.0, z));
    world.insert_collider(ColliderBuilder::trimesh(corners.to_vec(), vec![[0, 1, 2], [0, 2, 3]])?, None);
    world.insert_collider(ColliderBuilder::ball(1.0).translation(Vector::new(1.2, -0.85, 0.0)), None);
    world.insert_collider(ColliderBuilder::cuboid(0.5, 2.0, 20.0).translation(Vector::new(WALL + 0.5, 2.0, 0.0)), None);
    Ok(world)
}

/// Rapier's own verdict, which owes nothing to Surefoot's sweeps.
fn is_in_a_collider(world: &PhysicsWorld, character: &Character, settings: &KinematicSettings) -> bool {
    let capsule = Capsule::new_y(settings.height / 2.0 - settings.radius, settings.radius);
    let centre = Vector::from(character.position.to_array()) + Vector::Y * (settings.height / 2.0);
    world.query_pipeline().intersect_shape(Pose::from_translation(centre), &capsule).next().is_some()
}
