//! Levels through the public API.

mod course;
mod excess;
mod gltf;
mod loading;
mod map;
mod obj;
mod planar;
mod sights;
mod spawns;
mod triggers;

use glam::Vec3;
use proptest::test_runner::{Config, RngSeed};
use surefoot_collide::{Body, Layers, Queries, Tag};
use surefoot_level::{Level, LoadError, LoadErrorKind, LoadOptions};

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Level, LoadError> {
    Level::from_bytes(name, bytes.as_ref(), &LoadOptions::default())
}

#[track_caller]
fn assert_refused<L>(outcome: Result<L, LoadError>, kind: LoadErrorKind, words: &[&str]) {
    let error = outcome.map(drop).expect_err("the level should be refused");
    let message = error.to_string();
    assert_eq!(error.kind(), kind, "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} should have {words:?}");
}

fn triangles(level: &Level) -> Vec<[Vec3; 3]> {
    level.solids().flat_map(|(_, solid)| solid.triangles()).collect()
}

/// The area of each triangle seen from above, negative if it faces down.
fn upward_areas(level: &Level) -> Vec<f32> {
    triangles(level).iter().map(|&[a, b, c]| (b - a).cross(c - a).y / 2.0).collect()
}

/// The surface of the highest solid over a point, if there is one.
fn surface_at(level: &Level, x: f32, z: f32) -> Option<Tag> {
    level.world().ray([x, 50.0, z], [0.0, -100.0, 0.0], Layers::ALL).map(|hit| hit.surface)
}

/// The tags of the triggers that a small ball at this point is in.
fn triggers_at(level: &Level, point: [f32; 3]) -> Vec<Tag> {
    let ball = Body::sphere(0.05).unwrap();
    level.world().triggers(&ball, Vec3::from(point) - ball.centre(), Layers::ALL).iter().map(|found| found.1).collect()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
