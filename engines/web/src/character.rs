//! Reads and changes a 3D character's words, and makes commands.

use serde::Serialize;
use surefoot::collide::{SolidId, Tag};
use surefoot::motion::{Buttons, Character, Command, Events, Look, Phase};
use surefoot::wire::Wire;
use wasm_bindgen::prelude::*;

use crate::values::{Outcome, Xy, Xyz, Xyzw, edit, load, show};

#[derive(Serialize)]
struct Shown {
    position: Xyz,
    velocity: Xyz,
    look: Angles,
    ground: Option<Ground>,
    crouch: f32,
    facing: f32,
    up: Xyz,
    rotation: Xyzw,
    frozen: bool,
    mode: Tag,
    modifiers: Vec<Tag>,
}

#[derive(Serialize)]
pub(crate) struct Angles {
    yaw: f32,
    pitch: f32,
}

#[derive(Serialize)]
struct Ground {
    solid: SolidId,
    surface: Tag,
}

#[derive(Serialize)]
struct Wish {
    movement: Xy,
    look: Angles,
    buttons: u8,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Happened {
    jumped: bool,
    landed: Option<f32>,
    stepped: f32,
    turned: f32,
    surface: Option<Tag>,
    mode: Option<Tag>,
    crushed_by: Option<SolidId>,
    impacts: Vec<Impact>,
    triggers: Vec<Trigger>,
}

#[derive(Serialize)]
struct Impact {
    solid: SolidId,
    surface: Tag,
    point: Xyz,
    normal: Xyz,
    speed: f32,
}

#[derive(Serialize)]
struct Trigger {
    trigger: SolidId,
    tag: Tag,
    phase: &'static str,
}

/// What `change_character` does with its vector.
#[wasm_bindgen]
pub enum Change {
    Teleport,
    Velocity,
    Up,
    Look,
    Facing,
    FaceTheLook,
    Frozen,
}

impl From<Look> for Angles {
    fn from(look: Look) -> Self {
        Self { yaw: look.yaw(), pitch: look.pitch() }
    }
}

#[wasm_bindgen]
pub fn character_at(x: f32, y: f32, z: f32) -> Vec<u32> {
    Character::at([x, y, z]).to_word_vec()
}

#[wasm_bindgen]
pub fn show_character(words: &[u32]) -> Outcome<JsValue> {
    let character: Character = load(words)?;
    show(&Shown {
        position: character.position.into(),
        velocity: character.velocity.into(),
        look: character.look.into(),
        ground: character.ground().map(|ground| Ground { solid: ground.solid(), surface: ground.surface() }),
        crouch: character.crouch(),
        facing: character.facing(),
        up: character.up().into(),
        rotation: character.rotation().into(),
        frozen: character.frozen,
        mode: character.mode(),
        modifiers: character.modifiers().collect(),
    })
}

#[wasm_bindgen]
pub fn change_character(words: &mut [u32], change: Change, x: f32, y: f32, z: f32) -> Outcome {
    edit(words, |character: &mut Character| {
        match change {
            Change::Teleport => character.teleport([x, y, z]),
            Change::Velocity => character.velocity = [x, y, z].into(),
            Change::Up => character.set_up([x, y, z]),
            Change::Look => character.look = Look::new(x, y),
            Change::Facing => character.set_facing(Some(x)),
            Change::FaceTheLook => character.set_facing(None),
            Change::Frozen => character.frozen = x != 0.0,
        }
        Ok(())
    })
}

#[wasm_bindgen]
pub fn set_mode(words: &mut [u32], mode: u32) -> Outcome {
    edit(words, |character: &mut Character| {
        character.set_mode(Tag::from_bits(mode));
        Ok(())
    })
}

/// Returns whether the character has it now.
#[wasm_bindgen]
pub fn set_modifier(words: &mut [u32], modifier: u32, is_on: bool) -> Outcome<bool> {
    edit(words, |character: &mut Character| {
        if !is_on {
            character.remove_modifier(Tag::from_bits(modifier));
        }
        Ok(is_on && character.apply_modifier(Tag::from_bits(modifier)))
    })
}

#[wasm_bindgen]
pub fn is_in(words: &[u32], trigger: u32) -> Outcome<bool> {
    Ok(load::<Character>(words)?.is_in(Tag::from_bits(trigger)))
}

#[wasm_bindgen]
pub fn command(right: f32, forward: f32, yaw: f32, pitch: f32, buttons: u8) -> Vec<u32> {
    Command::new([right, forward], yaw, pitch, Buttons::from_bits(buttons)).to_word_vec()
}

#[wasm_bindgen]
pub fn show_command(words: &[u32]) -> Outcome<JsValue> {
    let intent = load::<Command>(words)?.intent(Buttons::NONE);
    show(&Wish { movement: intent.movement.into(), look: intent.look.into(), buttons: intent.held.bits() })
}

/// Most ticks have none, and then cost no object.
pub(crate) fn show_events(events: &Events) -> Outcome<JsValue> {
    let Events { jumped, landed, stepped, turned, surface, mode, crushed_by, .. } = *events;
    let impacts = events.impacts().iter().map(|impact| Impact {
        solid: impact.solid,
        surface: impact.surface,
        point: impact.point.into(),
        normal: impact.normal.into(),
        speed: impact.speed(),
    });
    let triggers = events.triggers().iter().map(|event| {
        let phase = match event.phase {
            Phase::Enter => "enter",
            Phase::Exit => "exit",
            _ => "stay",
        };
        Trigger { trigger: event.trigger, tag: event.tag, phase }
    });
    let (impacts, triggers) = (impacts.collect(), triggers.collect());
    let happened = Happened { jumped, landed, stepped, turned, surface, mode, crushed_by, impacts, triggers };
    show(&(*events != Events::default()).then_some(happened))
}

/// As much of a tick's events as a view and a sampler follow.
pub(crate) fn felt(landed: Option<f32>, stepped: f32, turned: f32) -> Events {
    let mut events = Events::default();
    (events.landed, events.stepped, events.turned) = (landed, stepped, turned);
    events
}
