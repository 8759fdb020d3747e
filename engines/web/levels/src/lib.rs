//! The level loaders, as a module of their own, so that a page without level files does not download them.

use serde::{Deserialize, Serialize};
use serde_json::json;
use surefoot::level::{Level, Level2d, LoadOptions, LoadOptions2d};
use wasm_bindgen::prelude::*;

/// A level on its way to the main module.
#[wasm_bindgen(getter_with_clone)]
pub struct Loaded {
    /// As postcard.
    pub solids: Vec<u8>,
    /// All else, as JSON.
    pub facts: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Choices2d {
    #[serde(default)]
    solid: Vec<String>,
    #[serde(default)]
    one_way: Vec<String>,
    spawn: Option<String>,
    level: Option<String>,
}

/// Reads an OBJ, glTF, GLB or TrenchBroom file.
#[wasm_bindgen]
pub fn load(name: &str, bytes: &[u8], scale: f64) -> Result<Loaded, JsError> {
    let level = Level::from_bytes(name, bytes, &LoadOptions::default().with_scale(scale))?;
    let names: Vec<_> = level.solids().map(|(name, _)| name).collect();
    let spawns: Vec<_> = level.spawns().iter().map(|spawn| (spawn.position, spawn.yaw)).collect();
    let bounds = level.bounds();
    loaded(level.world().solids(), &json!({"names": names, "spawns": spawns, "bounds": [bounds.min, bounds.max]}))
}

/// Reads a Tiled or LDtk file.
#[wasm_bindgen]
pub fn load_2d(name: &str, bytes: &[u8], choices: &str) -> Result<Loaded, JsError> {
    let mut options = LoadOptions2d::default();
    Choices2d { solid: options.solid, one_way: options.one_way, spawn: options.spawn, level: options.level } =
        serde_json::from_str(choices)?;
    let level = Level2d::from_bytes(name, bytes, &options)?;
    let bounds = level.bounds();
    let spawns: Vec<_> = level.spawns().iter().map(|spawn| spawn.feet).collect();
    loaded(level.world().solids(), &json!({"spawns": spawns, "bounds": [bounds.min, bounds.max]}))
}

fn loaded(solids: &[impl Serialize], facts: &serde_json::Value) -> Result<Loaded, JsError> {
    Ok(Loaded { solids: postcard::to_allocvec(solids)?, facts: facts.to_string() })
}
