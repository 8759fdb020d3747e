//! What a game's own step can call: the safe functions, and the queries.

use anyhow::Result;
use glam::{Vec2, Vec3};
use surefoot_collide::{Body, Body2d, Hit, Hit2d, Layers, Queries, Queries2d, Rotation, math};

use crate::Trace;
use crate::dice::Dice;
use crate::spatial::yard;

const QUERIES: u32 = 500;

pub(crate) fn math(trace: &mut Trace) -> Result<()> {
    let mut dice = Dice::new(0);
    for _ in 0..10 * QUERIES {
        let reach = dice.pick(&[1e-40, 1e-3, 1.0, 30.0, 400.0, 1e7]);
        let [x, y] = [trace.nudged(dice.within(reach)), dice.within(reach)].map(|x| dice.pick(&[x, x, x, 0.0, -0.0]));
        let (sin, cos) = math::sin_cos(x);
        trace.add(&[sin, cos, math::atan2(y, x), math::exp(x), math::pow(x.abs(), sin), math::wrap_degrees(x)]);
        trace.add(&[math::min(x, y), math::max(x, y)]);
        trace.count("opposite_zeros", x == y && x.to_bits() != y.to_bits());
        trace.count("subnormals", x.is_subnormal());

        let (from, to) = (dice.vec3(1.0).normalize(), dice.vec3(1.0).normalize());
        let turn = Rotation::about(from, x) * Rotation::between(from, to, Vec3::X).inverse();
        trace.add(&(Rotation::from_quaternion(turn.to_quaternion()) * to));
    }
    Ok(())
}

pub(crate) fn spatial(trace: &mut Trace) -> Result<()> {
    let (world, mut dice) = (yard::world(Rotation::IDENTITY)?, Dice::new(0));
    let bodies = [
        Body::capsule(trace.nudged(0.3), 1.7)?,
        Body::sphere(0.6)?,
        Body::cuboid([0.5, 1.0, 0.8])?.turned(Rotation::yaw(20.0)),
        Body::hull((0..12).map(|_| dice.vec3(0.6)))?,
    ];
    let parts =
        |hit: Hit| [hit.point, hit.normal, Vec3::new(hit.fraction, hit.solid.number() as f32, hit.on_edge.into())];
    for body in bodies.iter().cycle().take(4 * QUERIES as usize) {
        let (mut from, mut motion) = (dice.vec3(yard::HALF_WIDTH).with_y(1.0 + dice.within(1.0)), dice.vec3(3.0));
        // Straight down onto a shared corner or edge, where several triangles tie.
        if dice.one_in(4) {
            (from, motion) = (from.round().with_y(3.0), Vec3::NEG_Y * 4.0);
        }
        let hits = [world.sweep(body, from, motion, Layers::ALL), world.ray(from, motion, Layers::ALL)];
        trace.add_all(hits.map(|hit| hit.map(parts)));
        trace.add(&world.depenetrate(body, from, 0.01, Layers::ALL));
        trace.count("sweeps", hits[0].is_some());
        trace.count("rays", hits[1].is_some());
        trace.count("overlaps", world.overlaps(body, from, Layers::ALL));
        trace.count("triggers", world.triggers(body, from, Layers::ALL).len() as u64);
    }
    Ok(())
}

pub(crate) fn planar(trace: &mut Trace) -> Result<()> {
    let (world, mut dice) = (crate::planar::room()?, Dice::new(0));
    let bodies = [Body2d::rectangle([12.0, 24.0])?, Body2d::circle(trace.nudged(9.0))?, Body2d::capsule(5.0, 22.0)?];
    let parts = |hit: Hit2d| [hit.point, hit.normal, Vec2::new(hit.fraction, hit.solid.number() as f32)];
    for body in bodies.iter().cycle().take(6 * QUERIES as usize) {
        let (from, motion) = (dice.vec2(150.0), dice.vec2(120.0));
        let hits = [world.sweep(body, from, motion, Layers::ALL), world.ray(from, motion, Layers::ALL)];
        trace.add_all(hits.map(|hit| hit.map(parts)));
        trace.count("sweeps", hits[0].is_some());
        trace.count("rays", hits[1].is_some());
        trace.count("overlaps", world.overlaps(body, from, Layers::ALL));
    }
    Ok(())
}
