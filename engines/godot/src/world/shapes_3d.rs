//! Solids from collision shapes, CSG and grid maps.

use std::collections::BTreeMap;

use godot::classes::{
    Area3D, BoxShape3D, CapsuleShape3D, CollisionObject3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CsgShape3D,
    CylinderShape3D, GridMap, HeightMapShape3D, Shape3D, SphereShape3D, WorldBoundaryShape3D, match_class,
};
use godot::prelude::*;
use surefoot::collide::{Rotation, Shape, Solid, math};
use surefoot::glam::{Mat3, Vec3};

use super::bodies::{FLAT, Survey, layers};
use super::{Spatial, marks};
use crate::placement::{Across, Placement, matrix};
use crate::report::{Outcome, refuse};

/// The sides of the prism that stands for a cylinder.
const SIDES: u16 = 32;
/// The box that stands for a world boundary.
const BOUNDARY: Vec3 = Vec3::new(8192.0, 64.0, 8192.0);

/// A library's shape, and where its origin is in Godot's.
#[derive(Clone)]
struct Form {
    shape: Shape,
    inner: Placement,
    is_hollow: bool,
}

pub(super) fn is_body(node: &Gd<Node>) -> bool {
    match_class! { node.clone(),
        _ @ CollisionObject3D => true,
        _ @ GridMap => true,
        csg @ CsgShape3D => csg.is_root_shape(),
        _ => false,
    }
}

pub(super) fn survey(survey: &mut Survey<Spatial>) {
    match_class! { survey.body.clone(),
        body @ CollisionObject3D => survey_shapes(survey, &body),
        map @ GridMap => survey_cells(survey, &map),
        csg @ CsgShape3D => survey_csg(survey, csg),
        _ => {}
    }
}

fn survey_shapes(survey: &mut Survey<Spatial>, body: &Gd<CollisionObject3D>) {
    let is_area = body.clone().try_cast::<Area3D>().is_ok();
    let trigger = marks::trigger(&body.clone().upcast()).filter(|_| is_area);
    if is_area && trigger.is_none() {
        return;
    }
    let owners = body.clone().get_shape_owners();
    for owner in owners.as_slice().iter().map(|&owner| owner as u32) {
        let count = if body.is_shape_owner_disabled(owner) { 0 } else { body.shape_owner_get_shape_count(owner) };
        for shape in (0..count).filter_map(|index| body.shape_owner_get_shape(owner, index)) {
            let surface = survey.surface(&[Some(shape.clone().upcast()), body.shape_owner_get_owner(owner)]);
            add(survey, form(&shape), body.shape_owner_get_transform(owner).across(), |solid| {
                let solid = solid.on_layers(layers(body.get_collision_layer()));
                trigger.map_or_else(|| solid.clone().with_surface(surface), |tag| solid.clone().as_trigger(tag))
            });
        }
    }
}

fn survey_csg(survey: &mut Survey<Spatial>, mut csg: Gd<CsgShape3D>) {
    if !csg.is_using_collision() {
        return;
    }
    // Godot would work the shape out only at the end of the frame.
    drop(csg.try_call("_update_shape", &[]));
    let (surface, layers) = (survey.surface(&[]), layers(csg.get_collision_layer()));
    if let Some(shape) = csg.bake_collision_shape() {
        add(survey, form(&shape.upcast()), Placement::default(), |solid| solid.with_surface(surface).on_layers(layers));
    }
}

fn survey_cells(survey: &mut Survey<Spatial>, map: &Gd<GridMap>) {
    let Some(library) = map.get_mesh_library() else { return };
    let mut items = BTreeMap::new();
    for item in library.get_item_list().as_slice() {
        // Each shape is followed by its transform.
        let listed: Vec<_> = library.get_item_shapes(*item).iter_shared().collect();
        let shapes = listed.chunks_exact(2).filter_map(|pair| {
            let (shape, transform) = (pair[0].try_to::<Gd<Shape3D>>().ok()?, pair[1].try_to::<Transform3D>().ok()?);
            let form = form(&shape).map_err(|refusal| survey.refusals.push(refusal.at(&survey.body))).ok()?;
            Some((form, transform.across(), survey.surface(&[Some(shape.upcast())])))
        });
        items.insert(*item, shapes.collect::<Vec<_>>());
    }
    let mut cells: Vec<_> = map.get_used_cells().iter_shared().collect();
    cells.sort_by_key(|cell| cell.to_array());
    let layers = layers(map.get_collision_layer());
    for cell in cells {
        let axes = map.get_cell_item_basis(cell).across() * map.get_cell_scale();
        let placement = Placement { axes, origin: map.map_to_local(cell).across() };
        for (form, local, surface) in items.get(&map.get_cell_item(cell)).into_iter().flatten() {
            add(survey, Ok(form.clone()), placement.then(*local), |solid| {
                solid.with_surface(*surface).on_layers(layers)
            });
        }
    }
}

fn add(survey: &mut Survey<Spatial>, form: Outcome<Form>, local: Placement, dress: impl FnOnce(Solid) -> Solid) {
    let local = form.as_ref().map_or(local, |form| local.then(form.inner));
    let solid = form.and_then(|Form { shape, is_hollow, .. }| {
        let (pose, stretch) = survey.placement.then(local).split().ok_or(FLAT)?;
        let shape = if stretch == Mat3::IDENTITY {
            shape
        } else {
            shape.stretched([stretch.x_axis, stretch.y_axis, stretch.z_axis])?
        };
        let pivot = if survey.turns { survey.placement.origin } else { pose.position };
        let offset = pose.rotation.inverse() * (pose.position - pivot);
        let shape = if offset == Vec3::ZERO { shape } else { moved(&shape, offset, is_hollow)? };
        Ok(dress(Solid::new(shape).at(pivot).turned(pose.rotation)))
    });
    survey.add(local, solid);
}

fn form(shape: &Gd<Shape3D>) -> Outcome<Form> {
    let points = |points: PackedVector3Array| points.as_slice().iter().map(|point| point.across()).collect::<Vec<_>>();
    let (mut inner, mut is_hollow) = (Placement::default(), false);
    let shape = match_class! { shape.clone(),
        shape @ BoxShape3D => Shape::cuboid(shape.get_size().across()),
        shape @ SphereShape3D => Shape::sphere(shape.get_radius()),
        shape @ CapsuleShape3D => Shape::capsule(shape.get_radius(), shape.get_height()),
        shape @ CylinderShape3D => {
            Shape::hull([-0.5, 0.5].into_iter().flat_map(|end| ring(shape.get_radius(), end * shape.get_height())))
        },
        shape @ ConvexPolygonShape3D => Shape::hull(points(shape.get_points())),
        shape @ ConcavePolygonShape3D => {
            is_hollow = true;
            soup(points(shape.get_faces()))
        },
        shape @ HeightMapShape3D => {
            is_hollow = true;
            height_map(&shape)
        },
        shape @ WorldBoundaryShape3D => {
            let Plane { normal, d } = shape.get_plane();
            let up = normal.across().try_normalize().ok_or("its plane has no normal")?;
            let origin = up * (d / normal.across().length() - BOUNDARY.y / 2.0);
            inner = Placement { axes: matrix(Rotation::between(Vec3::Y, up, Vec3::X)), origin };
            Shape::cuboid(BOUNDARY)
        },
        other => return refuse(format!("a {} cannot be solid", other.get_class())),
    }?;
    Ok(Form { shape, inner, is_hollow })
}

fn ring(radius: f32, height: f32) -> impl Iterator<Item = Vec3> {
    let angles = (0..SIDES).map(|side| math::sin_cos(f32::from(side) * 360.0 / f32::from(SIDES)));
    angles.map(move |(sin, cos)| Vec3::new(radius * cos, height, radius * sin))
}

/// Every three corners are a triangle.
fn soup(corners: Vec<Vec3>) -> Result<Shape, surefoot::collide::ShapeError> {
    let triangles = (0..corners.len() as u32 / 3).map(|triangle| [0, 2, 1].map(|corner| 3 * triangle + corner));
    Shape::mesh(corners, triangles)
}

fn height_map(map: &Gd<HeightMapShape3D>) -> Result<Shape, surefoot::collide::ShapeError> {
    let (width, depth, heights) = (map.get_map_width() as u32, map.get_map_depth() as u32, map.get_map_data());
    let (heights, middle) = (heights.as_slice(), Vec3::new((width - 1) as f32, 0.0, (depth - 1) as f32) / 2.0);
    let vertices = heights.iter().zip(0..).map(|(&height, index): (_, u32)| {
        Vec3::new((index % width) as f32, if height.is_nan() { 0.0 } else { height }, (index / width) as f32) - middle
    });
    let cells = (0..depth - 1).flat_map(|row| (0..width - 1).map(move |column| row * width + column));
    let triangles = cells.flat_map(|at| [[at, at + width, at + 1], [at + 1, at + width, at + width + 1]]);
    // A height that is not a number is a hole.
    let is_there = |corners: &[u32; 3]| corners.iter().all(|&at| heights.get(at as usize).is_some_and(|y| !y.is_nan()));
    Shape::mesh(vertices, triangles.filter(is_there))
}

/// A round shape is exact only about its own origin, so elsewhere it becomes a hull.
fn moved(shape: &Shape, offset: Vec3, is_hollow: bool) -> Outcome<Shape> {
    let mut corners: Vec<_> = shape.triangles().flatten().collect();
    if let Some((radius, height)) = shape.as_capsule() {
        for (sin, cos) in (0..=SIDES / 4).map(|ring| math::sin_cos(f32::from(ring) * 360.0 / f32::from(SIDES))) {
            let rise = height / 2.0 - radius + radius * sin;
            corners.extend(ring(radius * cos, rise).chain(ring(radius * cos, -rise)));
        }
    }
    corners.iter_mut().for_each(|corner| *corner += offset);
    if is_hollow {
        return Ok(soup(corners)?);
    }
    corners.sort_by_key(|corner| corner.to_array().map(f32::to_bits));
    corners.dedup();
    Ok(Shape::hull(corners)?)
}
