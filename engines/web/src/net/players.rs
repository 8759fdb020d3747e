//! The library's `Players`, for states and inputs that are words with a character or a command in front.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use surefoot::motion::{Character, Character2d, Command, Command2d, Controller, Controller2d};
use surefoot::net::{Client, Kind, Step};
use surefoot::wire::{Record, Value, Wire};
use surefoot::{Players, Players2d};
use wasm_bindgen::JsValue;

use crate::values::{Outcome, load};
use crate::{character, character_2d};

/// The commands are read from the first words, and the one that the players take makes sense.
#[derive(Clone)]
pub(super) struct Input {
    pub(super) words: Vec<u32>,
    spatial: Command,
    planar: Command2d,
}

#[derive(Clone)]
pub(super) enum Troupe {
    Spatial(Rc<RefCell<Players<Arc<dyn Controller>>>>),
    Planar(Rc<RefCell<Players2d<Arc<dyn Controller2d>>>>),
}

struct Row<C> {
    words: Vec<u32>,
    character: C,
}

/// What follows the controller in a step. It gets the events too.
pub(super) type After<'a> = &'a mut dyn FnMut(&mut [u32], &Input, &Step, JsValue);

impl Troupe {
    /// A copy that follows another server.
    pub(super) fn fork(&self) -> Self {
        match self {
            Self::Spatial(players) => Self::Spatial(Rc::new((**players).clone())),
            Self::Planar(players) => Self::Planar(Rc::new((**players).clone())),
        }
    }

    pub(super) fn receive(&self, client: &mut Client<Input>) -> Outcome {
        match self {
            Self::Spatial(players) => Ok(players.try_borrow_mut()?.receive_changes(client)?),
            Self::Planar(players) => Ok(players.try_borrow_mut()?.receive_changes(client)?),
        }
    }

    pub(super) fn step(&self, client: &mut Client<Input>, kind: Kind<Record>, after: After) {
        macro_rules! step {
            ($players:ident, $character:ident, $show:path) => {
                $players.borrow().step_client_of(
                    client,
                    kind.cast::<Row<$character>>(),
                    |row| &mut row.character,
                    |row, input, step, mover| {
                        let events = mover.step(&mut row.character, *input.as_ref());
                        row.character.store(&mut row.words[..$character::WORDS]);
                        after(&mut row.words, input, step, $show(&events).unwrap_or_default());
                        row.character = load(&row.words).unwrap_or_default();
                    },
                )
            };
        }
        match self {
            Self::Spatial(players) => step!(players, Character, character::show_events),
            Self::Planar(players) => step!(players, Character2d, character_2d::show_events),
        }
    }
}

impl Value for Input {
    fn to_words(&self, words: &mut [u32]) {
        words.iter_mut().zip(&self.words).for_each(|(word, own)| *word = *own);
    }

    fn from_words(words: &[u32]) -> Self {
        Self {
            words: words.to_vec(),
            spatial: load(words).unwrap_or_default(),
            planar: load(words).unwrap_or_default(),
        }
    }
}

impl AsRef<Command> for Input {
    fn as_ref(&self) -> &Command {
        &self.spatial
    }
}

impl AsRef<Command2d> for Input {
    fn as_ref(&self) -> &Command2d {
        &self.planar
    }
}

impl<C: Wire + Default> Value for Row<C> {
    fn to_words(&self, words: &mut [u32]) {
        words.copy_from_slice(&self.words);
    }

    fn from_words(words: &[u32]) -> Self {
        Self { words: words.to_vec(), character: load(words).unwrap_or_default() }
    }
}
