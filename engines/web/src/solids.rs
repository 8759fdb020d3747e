//! 3D solids, as TypeScript describes them.

use serde::Deserialize;
use surefoot::collide::{Layers, Path, Pose, Rotation, Shape, Solid, Tag};
use surefoot::glam::Vec3;
use surefoot::level::Marks;
use wasm_bindgen::prelude::*;

use crate::values::{Outcome, read};

/// Solids on their way into a world.
#[wasm_bindgen]
#[derive(Default)]
pub struct Solids(pub(crate) Vec<Solid>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Described {
    shape: Form,
    #[serde(default)]
    position: Vec3,
    rotation: Option<[f32; 4]>,
    yaw: Option<f32>,
    path: Option<Route<Vec3, Vec3>>,
    trigger: Option<Tag>,
    surface: Option<Tag>,
    layers: Option<Layers>,
}

/// The points of the last two come beside the JSON.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
enum Form {
    Box(Vec3),
    Sphere(f32),
    Capsule { radius: f32, height: f32 },
    Hull,
    Mesh,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Placed {
    position: Vec3,
    rotation: Option<[f32; 4]>,
    yaw: Option<f32>,
}

/// A path in either dimension.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Route<Offset: Default, Turn: Default> {
    pub(crate) velocity: Offset,
    pub(crate) spin: Turn,
    pub(crate) legs: Vec<Leg<Offset, Turn>>,
    pub(crate) eased: bool,
    pub(crate) looped: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Leg<Offset: Default, Turn: Default> {
    pub(crate) seconds: f32,
    pub(crate) offset: Option<Offset>,
    pub(crate) turn: Option<Turn>,
}

/// The two kinds of path have the same calls, and no trait.
macro_rules! path_of {
    ($path:ident, $route:expr) => {{
        let $crate::solids::Route { velocity, spin, legs, eased, looped } = $route;
        let path = legs.into_iter().fold($path::steady(velocity, spin), |path, leg| match (leg.offset, leg.turn) {
            (None, None) => path.wait(leg.seconds),
            (offset, turn) => path.to(leg.seconds, offset.unwrap_or_default(), turn.unwrap_or_default()),
        });
        let path = if eased { path.eased() } else { path };
        if looped { path.looped() } else { path }
    }};
}
pub(crate) use path_of;

#[wasm_bindgen]
impl Solids {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, json: &str, points: &[f32], indices: &[u32]) -> Outcome {
        let Described { shape, position, rotation, yaw, path, trigger, surface, layers } = read(json)?;
        let ((points, []), (triangles, [])) = (points.as_chunks::<3>(), indices.as_chunks::<3>()) else {
            return Err("a point has three numbers and a triangle three indices, but some are left over".into());
        };
        let shape = match shape {
            Form::Box(size) => Shape::cuboid(size),
            Form::Sphere(radius) => Shape::sphere(radius),
            Form::Capsule { radius, height } => Shape::capsule(radius, height),
            Form::Hull => Shape::hull(points.iter().copied()),
            Form::Mesh => Shape::mesh(points.iter().copied(), triangles.iter().copied()),
        };
        let pose = Placed { position, rotation, yaw }.pose()?;
        let mut solid = Solid::new(shape?).at(pose.position).turned(pose.rotation);
        if let Some(route) = path {
            solid = solid.on_path(path_of!(Path, route));
        }
        solid = match (trigger, surface) {
            (Some(_), Some(_)) => return Err("a trigger has no surface".into()),
            (Some(tag), None) => solid.as_trigger(tag),
            (None, surface) => solid.with_surface(surface.unwrap_or(Tag::NONE)),
        };
        self.0.push(if let Some(layers) = layers { solid.on_layers(layers) } else { solid });
        Ok(())
    }

    /// Those of a level file.
    pub fn add_loaded(&mut self, bytes: &[u8]) -> Outcome {
        self.0.append(&mut postcard::from_bytes(bytes)?);
        Ok(())
    }
}

impl Placed {
    pub(crate) fn pose(self) -> Outcome<Pose> {
        Ok(Pose::at(self.position).turned(match (self.rotation, self.yaw) {
            (Some(_), Some(_)) => return Err("give a `rotation` or a `yaw`, not both".into()),
            (Some(quaternion), None) => Rotation::from_quaternion(quaternion),
            (None, Some(degrees)) => Rotation::yaw(degrees),
            (None, None) => Rotation::IDENTITY,
        }))
    }
}

#[wasm_bindgen]
pub fn tag_of(name: &str) -> u32 {
    Tag::new(name).bits()
}

/// Whether an object's name marks a spawn, whether a trigger, and its surface or 0.
#[wasm_bindgen]
pub fn marks_of(name: &str) -> Vec<u32> {
    let Marks { is_spawn, is_trigger, surface, .. } = Marks::of(name);
    vec![is_spawn.into(), is_trigger.into(), surface.map_or(0, Tag::bits)]
}
