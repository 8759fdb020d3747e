//! What TypeScript does in a predicted step.

use surefoot::net::Step;
use surefoot::wire::{Record, Value};
use wasm_bindgen::prelude::*;

use super::players::Input;
use super::protocol::Protocol;

#[wasm_bindgen]
extern "C" {
    /// None of its calls throws, since an exception would skip Rust's frames.
    pub type Game;

    #[wasm_bindgen(method)]
    pub(super) fn sample(this: &Game, tick: f64) -> Vec<u32>;

    /// Returns the new state, if there is one.
    #[wasm_bindgen(method)]
    fn step(
        this: &Game,
        state: &[u32],
        input: &[u32],
        facts: &[f64],
        events: JsValue,
        deeds: &dyn Fn(Deed, u32, Vec<u32>) -> bool,
    ) -> Option<Vec<u32>>;

    /// It does not throw either.
    pub type Sanitiser;

    /// Returns the legal input, if there is one.
    #[wasm_bindgen(method)]
    fn sanitise(this: &Sanitiser, input: &[u32]) -> Option<Vec<u32>>;
}

/// What a step can do besides changing its state.
#[wasm_bindgen]
pub enum Deed {
    Once,
    Spawn,
    Despawn,
    Teleport,
}

pub(super) fn sanitise(sanitiser: &Sanitiser, input: &mut Input) {
    if let Some(words) = sanitiser.sanitise(&input.words) {
        *input = Input::from_words(&words);
    }
}

pub(super) fn run(game: &Game, protocol: &Protocol, state: &mut [u32], input: &Input, step: &Step, events: JsValue) {
    let facts = [step.tick.0 as f64, step.dt.into(), step.entity.to_bits() as f64, u8::from(step.is_replay).into()];
    let next = game.step(state, &input.words, &facts, events, &|deed, number, words| {
        match deed {
            Deed::Once => return step.once(number).is_some(),
            Deed::Spawn => {
                protocol
                    .kind(number as usize)
                    .into_iter()
                    .for_each(|kind| step.spawn(kind, &Record::from_words(&words)));
            }
            Deed::Despawn => step.despawn(),
            Deed::Teleport => step.teleport(),
        }
        true
    });
    state.iter_mut().zip(next.into_iter().flatten()).for_each(|(word, next)| *word = next);
}
