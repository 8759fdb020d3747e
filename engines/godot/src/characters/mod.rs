//! Character nodes. Each holds a state, which a controller below it steps and its world ticks.

mod arena;
mod encoding;
mod movement;
mod node;
mod pawn;
mod planar;
mod puppet;
mod spatial;

use std::rc::Rc;

use godot::classes::match_class;
use godot::prelude::*;

pub(crate) use self::arena::{Blob, PIECES, SurefootArenaCharacter};
pub(crate) use self::movement::{DriverOf, Listener, Movement};
pub(crate) use self::pawn::{Pawn, Role};
pub(crate) use self::planar::{SurefootCharacter2D, Walker2d};
pub(crate) use self::puppet::Puppet;
pub(crate) use self::spatial::{SurefootCharacter3D, Walker};
use crate::report::Refusal;

pub(crate) fn is_character(node: &Gd<Node>) -> bool {
    node.is_dynamic_class_of::<SurefootCharacter3D>()
        || node.is_dynamic_class_of::<SurefootCharacter2D>()
        || node.is_dynamic_class_of::<SurefootArenaCharacter>()
}

pub(crate) fn pawn_of(node: &Gd<Node>) -> Option<Rc<dyn Pawn>> {
    match_class! { node.clone(),
        node @ SurefootCharacter3D => Some(node.bind().puppet() as Rc<dyn Pawn>),
        node @ SurefootCharacter2D => Some(node.bind().puppet()),
        node @ SurefootArenaCharacter => Some(node.bind().puppet()),
        _ => None,
    }
}

/// One of the numbers that a character keeps for a script.
pub(crate) fn read_slot<const N: usize>(data: [f32; N], slot: i64) -> f32 {
    index(slot, N).map_or(0.0, |slot| data[slot])
}

pub(crate) fn write_slot<const N: usize>(mut data: [f32; N], slot: i64, value: f32) -> [f32; N] {
    index(slot, N).into_iter().for_each(|slot| data[slot] = value);
    data
}

fn index(slot: i64, count: usize) -> Option<usize> {
    let index = usize::try_from(slot).ok().filter(|&index| index < count);
    if index.is_none() {
        Refusal::from(format!("there is no slot {slot}: they go from 0 to {}", count - 1)).log();
    }
    index
}
