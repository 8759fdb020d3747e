use std::sync::Arc;

use surefoot_collide::Body2d;

use crate::character::Memory;
use crate::roster::Roster;
use crate::{Buttons, Character2d, Controller2d, Drive2d, Events2d, Fingerprint, SettingsError};

/// Several 2D controllers, of which one at a time moves a character. Which one is part of the character's state.
///
/// A switch hands over the position, the velocity, the facing, the up and a freeze, and drops the old controller's data. If
/// the shape changes, the character is pushed out of what it then overlaps. A switch cannot hold another switch.
#[derive(Clone, Debug)]
pub struct Switch2d(Roster<dyn Controller2d>);

impl Switch2d {
    /// A switch whose characters start under this controller.
    pub fn new(name: &str, controller: impl Controller2d + 'static) -> Self {
        Self(Roster::new(name, controller.tick_rate(), Arc::new(controller)))
    }

    /// Adds a controller under a name of its own. All must have the same tick rate.
    pub fn with(mut self, name: &str, controller: impl Controller2d + 'static) -> Result<Self, SettingsError> {
        self.0.add(name, controller.tick_rate(), Arc::new(controller)).map(|()| self)
    }

    /// Makes a press of any of these buttons go on to the next controller.
    #[must_use]
    pub fn cycling_on(mut self, buttons: Buttons) -> Self {
        self.0.cycle = buttons;
        self
    }

    /// The name of the controller that moves this character.
    pub fn active(&self, character: &Character2d) -> &str {
        self.0.name(character.controller)
    }

    /// Gives a character to the controller of this name. If it has it already, nothing changes.
    pub fn select(&self, character: &mut Character2d, name: &str) -> Result<(), SettingsError> {
        self.0.change_to(name, character.controller)?.into_iter().for_each(|choice| self.hand_over(character, choice));
        Ok(())
    }

    fn hand_over(&self, character: &mut Character2d, controller: u32) {
        let (Character2d { position, velocity, frozen, inner, .. }, body) = (*character, self.body(character));
        character.data = Memory::default();
        self.0.get(controller).activate(character);
        *character = Character2d { position, velocity, frozen, controller, ..*character };
        character.inner.buttons = inner.buttons;
        character.inner.is_placed &= self.body(character) == body;
    }
}

impl Controller2d for Switch2d {
    fn tick_rate(&self) -> u32 {
        self.0.tick_rate
    }

    fn drive(&self, character: &mut Character2d, tick: &Drive2d) -> Events2d {
        if let Some(next) = self.0.change_on(tick.intent.pressed, character.controller) {
            self.hand_over(character, next);
        }
        self.0.get(character.controller).drive(character, tick)
    }

    fn body(&self, character: &Character2d) -> Option<Body2d> {
        self.0.get(character.controller).body(character)
    }

    fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint(|controller| controller.fingerprint())
    }
}
