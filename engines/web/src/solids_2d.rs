//! 2D solids, as TypeScript describes them.

use serde::Deserialize;
use surefoot::collide::{Layers, Path2d, Pose2d, Shape2d, Solid2d, Tag};
use surefoot::glam::Vec2;
use wasm_bindgen::prelude::*;

use crate::solids::{Route, path_of};
use crate::values::{Outcome, read};

/// Solids on their way into a world.
#[wasm_bindgen]
#[derive(Default)]
pub struct Solids2d(pub(crate) Vec<Solid2d>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Described {
    shape: Form,
    #[serde(default)]
    position: Vec2,
    #[serde(default)]
    angle: f32,
    path: Option<Route<Vec2, f32>>,
    one_way: Option<Vec2>,
    #[serde(default)]
    dynamic: bool,
    surface: Option<Tag>,
    layers: Option<Layers>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
enum Form {
    Box(Vec2),
    Circle(f32),
    Capsule { radius: f32, height: f32 },
    Polygon(Vec<Vec2>),
    Polyline(Vec<Vec2>),
    Tiles { cell_size: Vec2, cells: Vec<[i32; 2]> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Placed2d {
    position: Vec2,
    #[serde(default)]
    angle: f32,
}

#[wasm_bindgen]
impl Solids2d {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, json: &str) -> Outcome {
        let Described { shape, position, angle, path, one_way, dynamic, surface, layers } = read(json)?;
        let shape = match shape {
            Form::Box(size) => Shape2d::rectangle(size),
            Form::Circle(radius) => Shape2d::circle(radius),
            Form::Capsule { radius, height } => Shape2d::capsule(radius, height),
            Form::Polygon(points) => Shape2d::polygon(points),
            Form::Polyline(points) => Shape2d::polyline(points),
            Form::Tiles { cell_size, cells } => Shape2d::tiles(cell_size, cells),
        };
        let mut solid = Solid2d::new(shape?).at(position).turned(angle).with_surface(surface.unwrap_or(Tag::NONE));
        if let Some(route) = path {
            solid = solid.on_path(path_of!(Path2d, route));
        }
        if let Some(normal) = one_way {
            solid = solid.one_way(normal);
        }
        if let Some(layers) = layers {
            solid = solid.on_layers(layers);
        }
        self.0.push(if dynamic { solid.dynamic() } else { solid });
        Ok(())
    }

    /// Those of a level file.
    pub fn add_loaded(&mut self, bytes: &[u8]) -> Outcome {
        self.0.append(&mut postcard::from_bytes(bytes)?);
        Ok(())
    }
}

impl Placed2d {
    pub(crate) fn pose(self) -> Outcome<Pose2d> {
        Ok(Pose2d::at(self.position).turned(self.angle))
    }
}
