//! A Rapier world that Surefoot's characters can move through and push.
//!
//! The two libraries use different versions of glam, so vectors cross as arrays.

use std::collections::BTreeMap;

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::prelude::{Collider, ColliderHandle, PhysicsWorld, QueryFilter, TypedShape, Vector};
use surefoot_collide::{Gather, Geometry, Layers, Pose, Rotation, SolidId, Tag};
use surefoot_motion::Impact;

/// Of a character, in kilograms.
const MASS: f32 = 80.0;
/// The hardest that a character pushes, in newtons.
const STRENGTH: f32 = 600.0;

pub struct Physics {
    pub world: PhysicsWorld,
    /// Where each collider that can move was before the last step.
    before: BTreeMap<SolidId, Pose>,
}

impl Physics {
    pub fn new(world: PhysicsWorld) -> Self {
        Self { world, before: BTreeMap::new() }
    }

    /// Call it before the characters step: they need the world as it is at the end of the tick.
    pub fn step(&mut self) {
        let PhysicsWorld { bodies, colliders, .. } = &self.world;
        let movable = colliders.iter().filter(|(_, it)| it.parent().is_some_and(|body| !bodies[body].is_fixed()));
        self.before = movable.map(|(handle, collider)| (id(handle), pose(collider))).collect();
        self.world.step();
    }

    /// Pushes what a character ran into, if that is a dynamic body. Returns whether it did.
    pub fn push(&mut self, impact: &Impact) -> bool {
        let collider = self.world.colliders.get_unknown_gen(impact.solid.number());
        let body = collider.and_then(|(collider, _)| self.world.bodies.get_mut(collider.parent()?));
        let Some(body) = body.filter(|body| body.is_dynamic()) else { return false };

        let [point, direction] = [impact.point, -impact.normal].map(|vector| Vector::from(vector.to_array()));
        let closing = impact.speed() - body.velocity_at_point(point).dot(direction);
        // As in a collision without bounce, after which both go on at one speed.
        let impulse = closing * MASS * body.mass() / (MASS + body.mass());
        let impulse = impulse.clamp(0.0, STRENGTH * self.world.integration_parameters.dt);
        body.apply_impulse_at_point(direction * impulse, point, true);
        impulse > 0.0
    }
}

impl Geometry for Physics {
    fn gather(&self, gather: &mut Gather) {
        if !gather.layers().intersects(Layers::DEFAULT) {
            return;
        }
        let bounds = Aabb::new(gather.bounds().min.to_array().into(), gather.bounds().max.to_array().into());
        let queries = self.world.query_pipeline_with_filter(QueryFilter::new().exclude_sensors());
        for (handle, collider) in queries.intersect_aabb_conservative(bounds) {
            gather.solid(id(handle), Tag::NONE);
            if let Some(&before) = self.before.get(&id(handle)) {
                gather.moved(before, pose(collider));
            }
            add_shape(gather, collider, &bounds);
        }
    }

    fn may_have_triggers(&self) -> bool {
        false
    }
}

fn add_shape(gather: &mut Gather, collider: &Collider, bounds: &Aabb) {
    let place = |point: Vector| collider.position().transform_point(point).to_array();
    match collider.shape().as_typed_shape() {
        TypedShape::Ball(ball) => gather.sphere(place(Vector::ZERO), ball.radius),
        TypedShape::Cuboid(cuboid) => {
            let (vertices, triangles) = cuboid.to_trimesh();
            for corners in triangles {
                gather.triangle(corners.map(|corner| place(vertices[corner as usize])));
            }
            if collider.shape().contains_point(collider.position(), gather.centre().to_array().into()) {
                gather.bury();
            }
        }
        TypedShape::TriMesh(mesh) => {
            for index in mesh.bvh().intersect_aabb(&bounds.transform_by(&collider.position().inverse())) {
                gather.triangle(mesh.triangle(index).vertices().map(place));
            }
        }
        _ => unimplemented!("add the shapes that your game uses, as triangles, spheres and capsules"),
    }
}

fn id(handle: ColliderHandle) -> SolidId {
    SolidId::new(handle.into_raw_parts().0)
}

fn pose(collider: &Collider) -> Pose {
    Pose::at(collider.translation().to_array()).turned(Rotation::from_quaternion(collider.rotation().to_array()))
}
