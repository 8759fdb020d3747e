//! How the players move, and what the tags of a level mean.

use serde::{Deserialize, Serialize};
use surefoot::collide::Tag;
use surefoot::motion::{
    Buttons, CrouchSlide, FirstPerson, FirstPersonSettings, Ladder, Modifier, Rulebook, SettingsError, Surface, Swim,
    Switch, ThirdPerson, ThirdPersonSettings,
};

pub(super) const THIRD_PERSON: &str = "third_person";
pub(super) const ICE: Tag = Tag::new("ice");
pub(super) const LAUNCHER: Tag = Tag::new("launcher");
pub(super) const WATER: Tag = Tag::new("water");
/// The name of both the surface and the mode.
pub(super) const LADDER: Tag = Tag::new("ladder");
pub(super) const SWIM: Tag = Tag::new("swim");
pub(super) const SLIDE: Tag = Tag::new("slide");

/// The settings of the two controllers that a player changes between with the ability button.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Movement {
    /// Of the one that it starts with.
    pub first_person: FirstPersonSettings,
    /// Of the other.
    pub third_person: ThirdPersonSettings,
}

impl Movement {
    pub(super) fn controller(&self, tick_rate: u32) -> Result<Switch, SettingsError> {
        let first = FirstPerson::new(self.first_person.clone(), tick_rate)?.with_rulebook(rulebook()?);
        let third = ThirdPerson::new(self.third_person.clone(), tick_rate)?.with_rulebook(rulebook()?);
        Ok(Switch::new("first_person", first).with(THIRD_PERSON, third)?.cycling_on(Buttons::ABILITY))
    }
}

fn rulebook() -> Result<Rulebook, SettingsError> {
    let mut rulebook = Rulebook::default();
    rulebook.add_surface("ice", Surface::with(|ice| (ice.friction, ice.acceleration) = (0.1, 0.2)))?;
    rulebook.add_surface("mud", Surface::with(|mud| (mud.speed, mud.jump) = (0.5, 0.5)))?;
    rulebook.add_modifier("launcher", Modifier::with(|launcher| launcher.impulse = [0.0, 14.0, 0.0]))?;
    rulebook.add_mode("ladder", Ladder::default())?;
    rulebook.add_mode("swim", Swim::default())?;
    rulebook.add_mode("slide", CrouchSlide::default())?;
    Ok(rulebook)
}
