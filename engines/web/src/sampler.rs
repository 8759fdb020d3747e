//! From devices to commands, for every controller.

use surefoot::arena;
use surefoot::motion::{Action, Buttons, Look};
use surefoot::wire::Wire;
use wasm_bindgen::prelude::*;

use crate::arena::ArenaCamera;
use crate::character::{Angles, felt};
use crate::device::DeviceEvent;
use crate::values::{Outcome, read, show};

/// An arena's sampler holds the other.
#[wasm_bindgen]
#[derive(Default)]
pub struct Sampler(arena::Sampler);

#[wasm_bindgen]
impl Sampler {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn set_look_settings(&mut self, json: &str) -> Outcome {
        Ok(self.0.controls.set_look_settings(read(json)?)?)
    }

    pub fn set_stick_settings(&mut self, json: &str) -> Outcome {
        Ok(self.0.controls.set_stick_settings(read(json)?)?)
    }

    /// An action that is no direction holds `buttons`, or is none.
    pub fn bind(&mut self, key: &str, action: &str, buttons: u8) {
        let action = match action {
            "forward" => Some(Action::Forward),
            "back" => Some(Action::Back),
            "left" => Some(Action::Left),
            "right" => Some(Action::Right),
            _ => (buttons != 0).then_some(Action::Hold(Buttons::from_bits(buttons))),
        };
        self.0.controls.bind(key, action);
    }

    pub fn handle(&mut self, json: &str) -> Outcome {
        let event = DeviceEvent::read(json)?;
        match event.pointer() {
            Some((Some(pixel), window)) => self.0.point_at(pixel, window),
            Some((None, _)) => self.0.lift_pointer(),
            None => {}
        }
        if let DeviceEvent::Sticks { look, .. } = event {
            self.0.aim_with_stick(look);
        }
        Ok(event.apply(&mut self.0.controls)?)
    }

    pub fn look(&self) -> Outcome<JsValue> {
        show(&Angles::from(self.0.controls.look))
    }

    pub fn set_look(&mut self, yaw: f32, pitch: f32) {
        self.0.controls.look = Look::new(yaw, pitch);
    }

    pub fn follow(&mut self, turned: f32) {
        self.0.controls.follow(&felt(None, 0.0, turned));
    }

    pub fn command(&mut self) -> Vec<u32> {
        self.0.controls.command().to_word_vec()
    }

    pub fn arena_command(&mut self, camera: &ArenaCamera) -> Vec<u32> {
        self.0.command(&camera.rig.view(), camera.drawn_at).to_word_vec()
    }
}
