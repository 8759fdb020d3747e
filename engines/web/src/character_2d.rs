//! Reads and changes a 2D character's words, and makes commands.

use serde::Serialize;
use surefoot::collide::{SolidId, Tag};
use surefoot::motion::{Buttons, Character2d, Command, Command2d, Events2d, Impact2d, ImpactKind};
use surefoot::wire::Wire;
use wasm_bindgen::prelude::*;

use crate::values::{Outcome, Xy, edit, load, show};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown {
    position: Xy,
    velocity: Xy,
    ground: Option<Ground>,
    wall_normal: Option<Xy>,
    is_on_ceiling: bool,
    faces_left: bool,
    frozen: bool,
    disabled: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Ground {
    solid: SolidId,
    surface: Tag,
    normal: Xy,
    is_one_way: bool,
}

#[derive(Serialize)]
struct Wish {
    movement: Xy,
    buttons: u8,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Happened {
    jumped: bool,
    wall_jumped: bool,
    wall_slid: bool,
    landed: Option<f32>,
    stepped: f32,
    carried: Xy,
    crushed_by: Option<SolidId>,
    impacts: Vec<Impact>,
}

#[derive(Serialize)]
struct Impact {
    solid: SolidId,
    surface: Tag,
    kind: &'static str,
    point: Xy,
    normal: Xy,
    distance: f32,
}

/// What `change_character_2d` does with its vector.
#[wasm_bindgen]
pub enum Change2d {
    Teleport,
    Recover,
    Velocity,
    MoveBy,
    Up,
    UsualUp,
    Frozen,
    Disabled,
}

#[wasm_bindgen]
pub fn character_2d_at(x: f32, y: f32) -> Vec<u32> {
    Character2d::at([x, y]).to_word_vec()
}

#[wasm_bindgen]
pub fn show_character_2d(words: &[u32]) -> Outcome<JsValue> {
    let character: Character2d = load(words)?;
    let Character2d { position, velocity, faces_left, frozen, disabled, .. } = character;
    let ground = character.ground().map(|ground| Ground {
        solid: ground.solid(),
        surface: ground.surface(),
        normal: ground.normal().into(),
        is_one_way: ground.is_one_way(),
    });
    let (position, velocity) = (position.into(), velocity.into());
    let (wall_normal, is_on_ceiling) = (character.wall_normal().map(Xy::from), character.is_on_ceiling());
    show(&Shown { position, velocity, ground, wall_normal, is_on_ceiling, faces_left, frozen, disabled })
}

#[wasm_bindgen]
pub fn change_character_2d(words: &mut [u32], change: Change2d, x: f32, y: f32) -> Outcome {
    edit(words, |character: &mut Character2d| {
        match change {
            Change2d::Teleport => character.teleport([x, y]),
            Change2d::Recover => character.recover(),
            Change2d::Velocity => character.velocity = [x, y].into(),
            Change2d::MoveBy => character.move_by([x, y]),
            Change2d::Up => character.set_up(Some([x, y].into())),
            Change2d::UsualUp => character.set_up(None),
            Change2d::Frozen => character.frozen = x != 0.0,
            Change2d::Disabled => character.disabled = x != 0.0,
        }
        Ok(())
    })
}

#[wasm_bindgen]
pub fn drop_through(words: &mut [u32]) -> Outcome<bool> {
    edit(words, |character: &mut Character2d| Ok(character.drop_through()))
}

#[wasm_bindgen]
pub fn drawn_at(words: &[u32], fraction: f32) -> Outcome<JsValue> {
    show(&Xy::from(load::<Character2d>(words)?.drawn_at(fraction)))
}

#[wasm_bindgen]
pub fn command_2d(right: f32, up: f32, buttons: u8) -> Vec<u32> {
    Command2d::new([right, up], Buttons::from_bits(buttons)).to_word_vec()
}

#[wasm_bindgen]
pub fn flatten_command(words: &[u32]) -> Outcome<Vec<u32>> {
    Ok(Command2d::from(load::<Command>(words)?).to_word_vec())
}

#[wasm_bindgen]
pub fn show_command_2d(words: &[u32]) -> Outcome<JsValue> {
    let intent = load::<Command2d>(words)?.intent(Buttons::NONE);
    show(&Wish { movement: intent.movement.into(), buttons: intent.held.bits() })
}

/// A tick with none costs no object.
pub(crate) fn show_events(events: &Events2d) -> Outcome<JsValue> {
    let Events2d { jumped, wall_jumped, wall_slid, landed, stepped, carried, crushed_by, .. } = *events;
    let impacts = events.impacts().iter().map(|&Impact2d { solid, surface, kind, point, normal, distance, .. }| {
        let kind = match kind {
            ImpactKind::Ground => "ground",
            ImpactKind::Ceiling => "ceiling",
            _ => "wall",
        };
        Impact { solid, surface, kind, point: point.into(), normal: normal.into(), distance }
    });
    let (carried, impacts) = (carried.into(), impacts.collect());
    let happened = Happened { jumped, wall_jumped, wall_slid, landed, stepped, carried, crushed_by, impacts };
    show(&(*events != Events2d::default()).then_some(happened))
}
