//! How the players move, and what the tags of a level mean.

use std::collections::BTreeMap;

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

/// What the rulebook holds, under the keys that a scenario has for it.
#[derive(Serialize)]
struct Rules {
    surfaces: BTreeMap<&'static str, Surface>,
    modifiers: BTreeMap<&'static str, Modifier>,
    modes: Modes,
}

#[derive(Default, Serialize)]
struct Modes {
    ladder: Ladder,
    swim: Swim,
    slide: CrouchSlide,
}

impl Movement {
    /// The surfaces, modifiers and modes of both controllers.
    pub fn rulebook() -> Result<Rulebook, SettingsError> {
        let (Rules { surfaces, modifiers, modes }, mut rulebook) = (rules(), Rulebook::default());
        for (name, surface) in surfaces {
            rulebook.add_surface(name, surface)?;
        }
        for (name, modifier) in modifiers {
            rulebook.add_modifier(name, modifier)?;
        }
        rulebook.add_mode("ladder", modes.ladder)?;
        rulebook.add_mode("swim", modes.swim)?;
        rulebook.add_mode("slide", modes.slide)?;
        Ok(rulebook)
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

fn rules() -> Rules {
    let ice = Surface::with(|ice| (ice.friction, ice.acceleration) = (0.1, 0.2));
    let mud = Surface::with(|mud| (mud.speed, mud.jump) = (0.5, 0.5));
    let launcher = Modifier::with(|launcher| launcher.impulse = [0.0, 14.0, 0.0]);
    Rules {
        surfaces: [("ice", ice), ("mud", mud)].into(),
        modifiers: [("launcher", launcher)].into(),
        modes: Modes::default(),
    }
}
