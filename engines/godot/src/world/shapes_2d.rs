//! Solids from 2D collision shapes.

use godot::classes::{
    CapsuleShape2D, CircleShape2D, ConcavePolygonShape2D, ConvexPolygonShape2D, PhysicsBody2D, RectangleShape2D,
    RigidBody2D, SegmentShape2D, Shape2D, TileMapLayer, WorldBoundaryShape2D, match_class,
};
use godot::prelude::*;
use surefoot::collide::{Shape2d, Solid2d};
use surefoot::glam::{Mat3, Vec2};

use super::bodies::{FLAT, Survey, layers};
use super::{Planar, tiles};
use crate::placement::{Across, Placement};
use crate::report::{Outcome, refuse};

/// Half the length, and the depth, of the box that stands for a world boundary.
const BOUNDARY: Vec2 = Vec2::new(32_768.0, 256.0);

pub(super) fn is_body(node: &Gd<Node>) -> bool {
    node.is_dynamic_class_of::<PhysicsBody2D>() || node.is_dynamic_class_of::<TileMapLayer>()
}

pub(super) fn survey(survey: &mut Survey<Planar>) {
    match_class! { survey.body.clone(),
        body @ PhysicsBody2D => survey_shapes(survey, &body),
        layer @ TileMapLayer => tiles::survey(survey, &layer),
        _ => {}
    }
}

fn survey_shapes(survey: &mut Survey<Planar>, body: &Gd<PhysicsBody2D>) {
    let is_dynamic = body.is_dynamic_class_of::<RigidBody2D>();
    let owners = body.clone().get_shape_owners();
    for owner in owners.as_slice().iter().map(|&owner| owner as u32) {
        let count = if body.is_shape_owner_disabled(owner) { 0 } else { body.shape_owner_get_shape_count(owner) };
        let node = body.shape_owner_get_owner(owner);
        let shapes: Vec<_> = (0..count).filter_map(|index| body.shape_owner_get_shape(owner, index)).collect();
        let Some(first) = shapes.first() else { continue };
        let surface = survey.surface(&[Some(first.clone().upcast()), node.clone()]);
        let local = node.and_then(|node| node.try_cast().ok()).map(|node| Placement::of_local_2d(&node));
        let shape = shapes.iter().map(form).collect::<Outcome<Vec<_>>>().and_then(|all| Ok(Shape2d::union(all)?));
        add(survey, shape, local.unwrap_or_default(), |solid| {
            let solid = solid.with_surface(surface).on_layers(layers(body.get_collision_layer()));
            let solid = if is_dynamic { solid.dynamic() } else { solid };
            if body.is_shape_owner_one_way_collision_enabled(owner) { solid.one_way(Vec2::NEG_Y) } else { solid }
        });
    }
}

pub(super) fn add(
    survey: &mut Survey<Planar>,
    shape: Outcome<Shape2d>,
    local: Placement,
    dress: impl FnOnce(Solid2d) -> Solid2d,
) {
    let solid = shape.and_then(|shape| {
        let (pose, stretch) = survey.placement.then(local).split_2d().ok_or(FLAT)?;
        let shape = if stretch == Mat3::IDENTITY { shape } else { stretched(&shape, stretch)? };
        let pivot = if survey.turns { survey.placement.origin.truncate() } else { pose.position };
        let offset = Placement::of_pose_2d(pose).axes.transpose() * (pose.position - pivot).extend(0.0);
        let shape = if pivot == pose.position { shape } else { shape.moved(offset.truncate())? };
        Ok(dress(Solid2d::new(shape).at(pivot).turned(pose.angle)))
    });
    survey.add(local, solid);
}

fn stretched(shape: &Shape2d, stretch: Mat3) -> Outcome<Shape2d> {
    if stretch.x_axis.y == 0.0 && stretch.y_axis.x == 0.0 {
        return Ok(shape.scaled([stretch.x_axis.x, stretch.y_axis.y])?);
    }
    let sheared = |(points, radius): (Vec<Vec2>, f32)| {
        let points = points.into_iter().map(|point| (stretch * point.extend(0.0)).truncate());
        match points.len() {
            _ if radius > 0.0 => refuse("a circle or a capsule cannot be skewed"),
            2 => Ok(Shape2d::polyline(points)?),
            _ => Ok(Shape2d::polygon(points)?),
        }
    };
    Ok(Shape2d::union(Solid2d::new(shape.clone()).parts().map(sheared).collect::<Outcome<Vec<_>>>()?)?)
}

fn form(shape: &Gd<Shape2D>) -> Outcome<Shape2d> {
    Ok(match_class! { shape.clone(),
        shape @ RectangleShape2D => Shape2d::rectangle(shape.get_size().across()),
        shape @ CircleShape2D => Shape2d::circle(shape.get_radius()),
        shape @ CapsuleShape2D => Shape2d::capsule(shape.get_radius(), shape.get_height()),
        shape @ SegmentShape2D => Shape2d::segment(shape.get_a().across(), shape.get_b().across()),
        shape @ ConvexPolygonShape2D => Shape2d::polygon(shape.get_points().as_slice().iter().map(|p| p.across())),
        shape @ ConcavePolygonShape2D => {
            let ends = shape.get_segments();
            let lines = ends.as_slice().chunks_exact(2).filter(|ends| ends[0] != ends[1]);
            let lines = lines.map(|ends| Shape2d::segment(ends[0].across(), ends[1].across()));
            Shape2d::union(lines.collect::<Result<Vec<_>, _>>()?)
        },
        shape @ WorldBoundaryShape2D => {
            let up = shape.get_normal().across().try_normalize().ok_or("its line has no normal")?;
            let (middle, along, depth) = (up * shape.get_distance(), up.perp() * BOUNDARY.x, up * BOUNDARY.y);
            Shape2d::polygon([middle - along, middle + along, middle + along - depth, middle - along - depth])
        },
        other => return refuse(format!("a {} cannot be solid", other.get_class())),
    }?)
}
