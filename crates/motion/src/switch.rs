use std::sync::Arc;

use surefoot_collide::Body;

use crate::character::{Asked, Jumps, Memory};
use crate::roster::Roster;
use crate::{Buttons, Character, Controller, Drive, Events, Fingerprint, SettingsError};

/// Several controllers, of which one at a time moves a character. Which one is part of the character's state.
///
/// A switch hands over the position, the velocity, the yaw and the pitch. It drops what was the old controller's: its
/// mode, timers, facing and data. What the world has done to the character stays, so that a switch escapes nothing: a
/// freeze, modifiers, the up, the crouch, the ground and the triggers that it is in.
///
/// A character remembers one choice, so a switch cannot hold another switch.
#[derive(Clone, Debug)]
pub struct Switch(Roster<dyn Controller>);

impl Switch {
    /// A switch whose characters start under this controller.
    pub fn new(name: &str, controller: impl Controller + 'static) -> Self {
        Self(Roster::new(name, controller.tick_rate(), Arc::new(controller)))
    }

    /// Adds a controller under a name of its own. All must have the same tick rate.
    pub fn with(mut self, name: &str, controller: impl Controller + 'static) -> Result<Self, SettingsError> {
        self.0.add(name, controller.tick_rate(), Arc::new(controller)).map(|()| self)
    }

    /// Makes a press of any of these buttons go on to the next controller. That is predicted like any other input.
    #[must_use]
    pub fn cycling_on(mut self, buttons: Buttons) -> Self {
        self.0.cycle = buttons;
        self
    }

    /// The name of the controller that moves this character.
    pub fn active(&self, character: &Character) -> &str {
        self.0.name(character.controller)
    }

    /// Gives a character to the controller of this name. If it has it already, nothing changes.
    pub fn select(&self, character: &mut Character, name: &str) -> Result<(), SettingsError> {
        self.0.change_to(name, character.controller)?.into_iter().for_each(|choice| self.hand_over(character, choice));
        Ok(())
    }

    fn hand_over(&self, character: &mut Character, controller: u32) {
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
        self.0.get(controller).activate(character);
        // Without its buttons, one that is still held would count as pressed again.
        *character = Character { position, remainder, velocity, look, frozen, buttons, controller, ..*character };
    }
}

impl Controller for Switch {
    fn tick_rate(&self) -> u32 {
        self.0.tick_rate
    }

    fn drive(&self, character: &mut Character, tick: &Drive) -> Events {
        let Some(next) = self.0.change_on(tick.intent.pressed, character.controller) else {
            return self.0.get(character.controller).drive(character, tick);
        };
        let mode = character.mode();
        self.hand_over(character, next);
        let mut events = self.0.get(next).drive(character, tick);
        // The new controller cannot know of the mode that was dropped.
        events.mode = Some(character.mode()).filter(|now| *now != mode);
        events
    }

    fn body(&self, character: &Character) -> Option<Body> {
        self.0.get(character.controller).body(character)
    }

    fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint(|controller| controller.fingerprint())
    }
}
