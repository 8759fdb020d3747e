//! The 3D camera rigs.

use serde::Serialize;
use surefoot::motion::{self, Camera, Character, Frame, Look};
use wasm_bindgen::prelude::*;

use crate::character::felt;
use crate::controller::Controller;
use crate::values::{Outcome, Xyz, Xyzw, load, read, show};
use crate::world::World;

#[wasm_bindgen]
pub struct FirstPersonView(motion::FirstPersonView);

#[wasm_bindgen]
pub struct Orbit(motion::Orbit);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown {
    position: Xyz,
    rotation: Xyzw,
    field_of_view: f32,
}

#[wasm_bindgen]
impl FirstPersonView {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str) -> Outcome<Self> {
        Ok(Self(motion::FirstPersonView::new(read(settings)?)?))
    }

    pub fn follow(&mut self, landed: Option<f32>, stepped: f32) {
        self.0.follow(&felt(landed, stepped, 0.0));
    }

    pub fn update(
        &mut self,
        controller: &Controller,
        character: &[u32],
        before: &[u32],
        frame: &[f32],
    ) -> Outcome<JsValue> {
        aim(controller, [character, before], frame, &mut |frame| self.0.update(frame))
    }
}

#[wasm_bindgen]
impl Orbit {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str) -> Outcome<Self> {
        Ok(Self(motion::Orbit::new(read(settings)?)?))
    }

    pub fn swap_shoulder(&mut self) {
        self.0.swap_shoulder();
    }

    pub fn update(
        &mut self,
        controller: &Controller,
        character: &[u32],
        before: &[u32],
        frame: &[f32],
        world: &World,
        tick: f64,
    ) -> Outcome<JsValue> {
        aim(controller, [character, before], frame, &mut |frame| world.at(tick, |at| self.0.update(frame, &at)))
    }
}

/// `frame` is the yaw, the pitch, the seconds and the tick's fraction.
fn aim(
    controller: &Controller,
    [character, before]: [&[u32]; 2],
    frame: &[f32],
    rig: &mut dyn FnMut(&Frame) -> Camera,
) -> Outcome<JsValue> {
    let [yaw, pitch, seconds, fraction] = frame.try_into()?;
    let (mut character, before) = (load::<Character>(character)?, load::<Character>(before)?);
    character.position = before.position + (character.position - before.position) * fraction;
    let body = controller.controller.body(&character).ok_or("the controller has no body")?;
    let camera = rig(&Frame::new(&character, &body, Look::new(yaw, pitch), seconds).at_tick_fraction(fraction));
    let Camera { position, rotation, field_of_view, .. } = camera;
    show(&Shown { position: position.into(), rotation: rotation.into(), field_of_view })
}
