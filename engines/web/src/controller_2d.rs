//! The 2D controllers.

use std::sync::Arc;

use surefoot::motion::{self, Character2d, Kinematic2d, Platformer, Stride, Switch2d};
use wasm_bindgen::prelude::*;

use crate::character_2d::show_events;
use crate::recipe::{Recipe, switch_of};
use crate::values::{Outcome, edit, load, read};
use crate::world::World2d;

#[wasm_bindgen]
pub struct Controller2d {
    pub(crate) controller: Arc<dyn motion::Controller2d>,
    pub(crate) recipe: Recipe,
    /// The same one, where it has calls of its own.
    platformer: Option<Arc<Platformer>>,
    switch: Option<Arc<Switch2d>>,
}

#[wasm_bindgen]
impl Controller2d {
    #[wasm_bindgen(constructor)]
    pub fn new(recipe: &str) -> Outcome<Self> {
        Self::of(read(recipe)?)
    }

    pub fn step(&self, character: &mut [u32], command: &[u32], world: &World2d, tick: f64) -> Outcome<JsValue> {
        let command = load(command)?;
        edit(character, |character| show_events(&world.at(tick, |at| self.controller.step(character, command, &at))))
    }

    pub fn stride(
        &self,
        character: &mut [u32],
        run: f32,
        jump: f32,
        lets_go: bool,
        world: &World2d,
        tick: f64,
    ) -> Outcome<JsValue> {
        let (platformer, mut stride) =
            (self.platformer.as_ref().ok_or("this is no platformer")?, Stride::new(run, jump));
        stride.lets_go = lets_go;
        edit(character, |character| show_events(&world.at(tick, |at| platformer.advance(character, stride, &at))))
    }

    /// Its width and its height.
    pub fn size(&self, character: &[u32]) -> Outcome<Vec<f32>> {
        Ok(self.controller.body(&load(character)?).map_or(vec![0.0; 2], |body| body.size().to_array().into()))
    }

    pub fn active(&self, character: &[u32]) -> Outcome<String> {
        Ok(self.switch.as_ref().ok_or("this is no switch")?.active(&load::<Character2d>(character)?).to_owned())
    }

    pub fn select(&self, character: &mut [u32], name: &str) -> Outcome {
        edit(character, |character| Ok(self.switch.as_ref().ok_or("this is no switch")?.select(character, name)?))
    }
}

impl Controller2d {
    pub(crate) fn of(recipe: Recipe) -> Outcome<Self> {
        let (rate, mut platformer, mut switch) = (recipe.tick_rate, None, None);
        let controller: Arc<dyn motion::Controller2d> = match recipe.kind.as_str() {
            "kinematic2d" => Arc::new(Kinematic2d::new(recipe.settings()?, rate)?),
            "platformer" => platformer.insert(Arc::new(Platformer::new(recipe.settings()?, rate)?)).clone(),
            "switch" => switch.insert(Arc::new(switch_of!(Switch2d, recipe))).clone(),
            other => return Err(format!("{other} is no 2D controller").into()),
        };
        Ok(Self { controller, recipe, platformer, switch })
    }
}
