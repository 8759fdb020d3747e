//! The 3D controllers.

use std::sync::Arc;

use surefoot::motion::{self, Character, FirstPerson, Kinematic, Switch, ThirdPerson};
use wasm_bindgen::prelude::*;

use crate::character::show_events;
use crate::recipe::{Recipe, switch_of};
use crate::values::{Outcome, edit, load, read};
use crate::world::World;

#[wasm_bindgen]
pub struct Controller {
    pub(crate) controller: Arc<dyn motion::Controller>,
    pub(crate) recipe: Recipe,
    /// The same one, where it has calls of its own.
    kinematic: Option<Arc<Kinematic>>,
    switch: Option<Arc<Switch>>,
}

#[wasm_bindgen]
impl Controller {
    #[wasm_bindgen(constructor)]
    pub fn new(recipe: &str) -> Outcome<Self> {
        Self::of(read(recipe)?)
    }

    pub fn step(&self, character: &mut [u32], command: &[u32], world: &World, tick: f64) -> Outcome<JsValue> {
        let command = load(command)?;
        edit(character, |character| show_events(&world.at(tick, |at| self.controller.step(character, command, &at))))
    }

    /// Its radius and its height.
    pub fn size(&self, character: &[u32]) -> Outcome<Vec<f32>> {
        let body = self.controller.body(&load(character)?);
        Ok(body.map_or(vec![0.0; 2], |body| vec![body.radius(), body.height()]))
    }

    pub fn set_velocity(&self, character: &mut [u32], x: f32, y: f32, z: f32) -> Outcome<bool> {
        edit(character, |character| {
            Ok(self.kinematic.as_ref().is_some_and(|own| own.set_velocity(character, [x, y, z])))
        })
    }

    pub fn jump(&self, character: &mut [u32], speed: f32) -> Outcome<bool> {
        edit(character, |character| Ok(self.kinematic.as_ref().is_some_and(|own| own.jump(character, speed))))
    }

    pub fn active(&self, character: &[u32]) -> Outcome<String> {
        Ok(self.switch.as_ref().ok_or("this is no switch")?.active(&load::<Character>(character)?).to_owned())
    }

    pub fn select(&self, character: &mut [u32], name: &str) -> Outcome {
        edit(character, |character| Ok(self.switch.as_ref().ok_or("this is no switch")?.select(character, name)?))
    }
}

impl Controller {
    pub(crate) fn of(recipe: Recipe) -> Outcome<Self> {
        let (rate, rulebook, mut kinematic, mut switch) = (recipe.tick_rate, recipe.rulebook()?, None, None);
        let controller: Arc<dyn motion::Controller> = match recipe.kind.as_str() {
            "firstPerson" => Arc::new(FirstPerson::new(recipe.settings()?, rate)?.with_rulebook(rulebook)),
            "thirdPerson" => Arc::new(ThirdPerson::new(recipe.settings()?, rate)?.with_rulebook(rulebook)),
            "kinematic" => {
                kinematic.insert(Arc::new(Kinematic::new(recipe.settings()?, rate)?.with_rulebook(rulebook))).clone()
            }
            "switch" => switch.insert(Arc::new(switch_of!(Switch, recipe))).clone(),
            other => return Err(format!("{other} is no 3D controller").into()),
        };
        Ok(Self { controller, recipe, kinematic, switch })
    }
}
