//! Changing a player's feel in mid-match.

use surefoot_motion::__private::{check_range, taken_name, unknown_name};
use surefoot_motion::Layerable;

use super::Motor;
use crate::{ArenaSettings, Buttons, SettingsError, State};

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) settings: ArenaSettings,
}

impl Motor {
    /// Adds another way of moving, up to 256 in all. It takes the settings from `feel` to `feels_mass`.
    ///
    /// Which one a player has is part of its state. A switch hands over the position, velocity, launch, facing, mass,
    /// merge timers and freeze, so it escapes nothing.
    pub fn with_feel(mut self, name: &str, settings: &ArenaSettings) -> Result<Self, SettingsError> {
        settings.check()?;
        check_range("feels", self.feels.len() as f32 + 1.0, 1.0..=256.0)?;
        if name.is_empty() || self.feels.iter().any(|feel| feel.name == name) {
            return Err(taken_name(name));
        }
        self.feels.push(Entry { name: name.to_owned(), settings: settings.clone() });
        Ok(self)
    }

    /// Makes a press of any of these buttons go on to the next feel. That is predicted like any other input.
    #[must_use]
    pub fn cycling_on(self, buttons: Buttons) -> Self {
        Self { cycle: buttons, ..self }
    }

    /// The name of the feel that moves this player.
    pub fn active<const PIECES: usize>(&self, player: &State<PIECES>) -> &str {
        &self.feels[self.index(player)].name
    }

    /// Gives a player the feel of this name. If it has it already, nothing changes.
    pub fn select<const PIECES: usize>(&self, player: &mut State<PIECES>, name: &str) -> Result<(), SettingsError> {
        let names = self.feels.iter().map(|feel| feel.name.as_str());
        let index = names.clone().position(|known| known == name);
        self.hand_over(player, index.ok_or_else(|| unknown_name("feel", name, names))?);
        Ok(())
    }

    #[inline]
    pub(super) fn feel<const PIECES: usize>(&self, player: &State<PIECES>) -> &ArenaSettings {
        &self.feels[self.index(player)].settings
    }

    pub(super) fn next_feel<const PIECES: usize>(&self, player: &mut State<PIECES>) -> bool {
        self.hand_over(player, (self.index(player) + 1) % self.feels.len())
    }

    fn hand_over<const PIECES: usize>(&self, player: &mut State<PIECES>, to: usize) -> bool {
        let from = self.index(player);
        player.feel = to as u8;
        from != to
    }

    #[inline]
    fn index<const PIECES: usize>(&self, player: &State<PIECES>) -> usize {
        Some(usize::from(player.feel)).filter(|&index| index < self.feels.len()).unwrap_or(0)
    }
}
