use std::fmt;
use std::sync::Arc;

use surefoot_collide::{Body, Tag};

use crate::character::{Asked, Jumps, Memory};
use crate::settings::{require, unknown_name};
use crate::{Buttons, Character, Controller, Drive, Events, Fingerprint, SettingsError};

/// Several controllers, of which one at a time moves a character. Which one is part of the character's state.
///
/// A switch hands over the position, the velocity, the yaw and the pitch. It drops what was the old controller's: its
/// mode, timers, facing and data. What the world has done to the character stays, so that a switch escapes nothing: a
/// freeze, modifiers, the up, the crouch, the ground and the triggers that it is in.
///
/// A character remembers one choice, so a switch cannot hold another switch.
#[derive(Clone)]
pub struct Switch {
    /// The first is the default.
    entries: Vec<Entry>,
    cycle: Buttons,
}

#[derive(Clone)]
struct Entry {
    name: String,
    tag: Tag,
    controller: Arc<dyn Controller>,
}

impl Switch {
    /// A switch whose characters start under this controller.
    pub fn new(name: &str, controller: impl Controller + 'static) -> Self {
        Self { entries: vec![Entry::new(name, controller)], cycle: Buttons::empty() }
    }

    /// Adds a controller under a name of its own. All must have the same tick rate.
    pub fn with(mut self, name: &str, controller: impl Controller + 'static) -> Result<Self, SettingsError> {
        let (ours, theirs, entry) = (self.tick_rate(), controller.tick_rate(), Entry::new(name, controller));
        require(ours == theirs, "tick_rate", theirs as f32, format_args!("{ours}, as for the other controllers"))?;
        if entry.tag == Tag::NONE || self.entries.iter().any(|known| known.tag == entry.tag) {
            return Err(SettingsError::Name { name: name.to_owned() });
        }
        self.entries.push(entry);
        Ok(self)
    }

    /// Makes a press of any of these buttons go on to the next controller. That is predicted like any other input.
    #[must_use]
    pub fn cycling_on(self, buttons: Buttons) -> Self {
        Self { cycle: buttons, ..self }
    }

    /// The name of the controller that moves this character.
    pub fn active(&self, character: &Character) -> &str {
        &self.entries[self.index(character)].name
    }

    /// Gives a character to the controller of this name. If it has it already, nothing changes.
    pub fn select(&self, character: &mut Character, name: &str) -> Result<(), SettingsError> {
        let index = self.entries.iter().position(|entry| entry.name == name);
        let names = self.entries.iter().map(|entry| entry.name.as_str());
        self.hand_over(character, index.ok_or_else(|| unknown_name("controller", name, names))?);
        Ok(())
    }

    fn hand_over(&self, character: &mut Character, to: usize) {
        if to == self.index(character) {
            return;
        }
        let Character { position, remainder, velocity, look, frozen, buttons, .. } = *character;
        *character = Character {
            jumps: Jumps { made_in_air: character.jumps.made_in_air, ..Jumps::default() },
            facing: None,
            mode: 0,
            mode_data: Memory::default(),
            asked: Asked { up: character.asked.up, ..Asked::default() },
            data: Memory::default(),
            ..*character
        };
        self.entries[to].controller.activate(character);
        // Without its buttons, one that is still held would count as pressed again.
        let controller = self.entries[to].tag.bits();
        *character = Character { position, remainder, velocity, look, frozen, buttons, controller, ..*character };
    }

    fn index(&self, character: &Character) -> usize {
        self.entries.iter().position(|entry| entry.tag.bits() == character.controller).unwrap_or(0)
    }
}

impl Entry {
    fn new(name: &str, controller: impl Controller + 'static) -> Self {
        Self { name: name.to_owned(), tag: Tag::new(name), controller: Arc::new(controller) }
    }
}

impl Controller for Switch {
    fn tick_rate(&self) -> u32 {
        self.entries[0].controller.tick_rate()
    }

    fn drive(&self, character: &mut Character, tick: &Drive) -> Events {
        if !tick.intent.pressed.intersects(self.cycle) {
            return self.entries[self.index(character)].controller.drive(character, tick);
        }
        let (mode, next) = (character.mode(), (self.index(character) + 1) % self.entries.len());
        self.hand_over(character, next);
        let mut events = self.entries[next].controller.drive(character, tick);
        // The new controller cannot know of the mode that was dropped.
        events.mode = Some(character.mode()).filter(|now| *now != mode);
        events
    }

    fn body(&self, character: &Character) -> Option<Body> {
        self.entries[self.index(character)].controller.body(character)
    }

    fn fingerprint(&self) -> Fingerprint {
        let names: Vec<&str> = self.entries.iter().map(|entry| entry.name.as_str()).collect();
        let own = Fingerprint::default().with("controllers", &names).with("cycle", &self.cycle);
        self.entries.iter().fold(own, |all, entry| all.with(&entry.name, &entry.controller.fingerprint()))
    }
}

impl fmt::Debug for Switch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries(self.entries.iter().map(|entry| &entry.name)).finish()
    }
}
