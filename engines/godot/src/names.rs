//! The library's tags and buttons, as scripts name them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::prelude::*;
use surefoot::collide::{Layers, Tag};
use surefoot::motion::Buttons;

/// Beyond this, a new tag still works but signals give it no name.
const MAX_NAMES: usize = 65_536;

thread_local! {
    /// A tag is a hash, and cannot say its name.
    static NAMES: RefCell<BTreeMap<u32, String>> = const { RefCell::new(BTreeMap::new()) };
}

/// The buttons of a command. Combine them with `|`.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
struct Surefoot;

#[godot_api]
impl Surefoot {
    #[constant]
    const JUMP: u8 = Buttons::JUMP.bits();
    #[constant]
    const CROUCH: u8 = Buttons::CROUCH.bits();
    #[constant]
    const SPRINT: u8 = Buttons::SPRINT.bits();
    #[constant]
    const WALK: u8 = Buttons::WALK.bits();
    #[constant]
    const AIM: u8 = Buttons::AIM.bits();
    #[constant]
    const FIRE: u8 = Buttons::FIRE.bits();
    #[constant]
    const USE: u8 = Buttons::USE.bits();
    #[constant]
    const ABILITY: u8 = Buttons::ABILITY.bits();

    /// The unit vector at this many degrees from +X towards +Y: a cosine and a sine. Unlike GDScript's own, they have the
    /// same bits on every machine, which a predicted step needs.
    #[func]
    fn direction_at(degrees: f32) -> Vector2 {
        let (sin, cos) = surefoot::collide::math::sin_cos(degrees);
        Vector2::new(cos, sin)
    }

    /// The angle of a vector in degrees, with the same bits on every machine.
    #[func]
    fn angle_of(direction: Vector2) -> f32 {
        surefoot::collide::math::atan2(direction.y, direction.x)
    }
}

/// The empty name is no tag.
pub(crate) fn tag(name: &impl ToString) -> Tag {
    let name = name.to_string();
    if name.is_empty() {
        return Tag::NONE;
    }
    let tag = Tag::new(&name);
    NAMES.with_borrow_mut(|names| (names.len() < MAX_NAMES).then(|| names.insert(tag.bits(), name)));
    tag
}

pub(crate) fn name_of(tag: Tag) -> StringName {
    NAMES.with_borrow(|names| names.get(&tag.bits()).map(StringName::from).unwrap_or_default())
}

pub(crate) fn buttons(bits: i64) -> Buttons {
    Buttons::from_bits(bits as u8)
}

pub(crate) fn layers(bits: i64) -> Layers {
    Layers::from_bits(bits as u32)
}
