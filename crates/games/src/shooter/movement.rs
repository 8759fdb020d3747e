//! How the players move, and what the tags of a level mean.

use serde::{Deserialize, Serialize};
use surefoot::collide::Tag;
use surefoot::motion::{
    Buttons, CrouchSlide, FirstPerson, FirstPersonSettings, Ladder, Modifier, Rulebook, RulebookSettings,
    SettingsError, Surface, Swim, Switch, ThirdPerson, ThirdPersonSettings,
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
    /// The surfaces, modifiers and modes of both controllers.
    pub fn rulebook() -> Result<Rulebook, SettingsError> {
        Rulebook::new(&rules())
    }

    /// The same, as the `surfaces`, `modifiers` and `modes` of a scenario for `surefoot trace`.
    pub fn scenario_rules() -> impl Serialize {
        rules()
    }

    pub(super) fn controller(&self, tick_rate: u32) -> Result<Switch, SettingsError> {
        let first = FirstPerson::new(self.first_person.clone(), tick_rate)?.with_rulebook(Self::rulebook()?);
        let third = ThirdPerson::new(self.third_person.clone(), tick_rate)?.with_rulebook(Self::rulebook()?);
        Ok(Switch::new("first_person", first).with(THIRD_PERSON, third)?.cycling_on(Buttons::ABILITY))
    }
}

fn rules() -> RulebookSettings {
    let ice = Surface::with(|ice| (ice.friction, ice.acceleration) = (0.1, 0.2));
    let mud = Surface::with(|mud| (mud.speed, mud.jump) = (0.5, 0.5));
    let launcher = Modifier::with(|launcher| launcher.impulse = [0.0, 14.0, 0.0]);
    let mut rules = RulebookSettings::default();
    rules.surfaces = [("ice".into(), ice), ("mud".into(), mud)].into();
    rules.modifiers = [("launcher".into(), launcher)].into();
    rules.modes.ladder = Some(Ladder::default());
    rules.modes.swim = Some(Swim::default());
    rules.modes.slide = Some(CrouchSlide::default());
    rules
}
