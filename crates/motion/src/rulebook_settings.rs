//! A rulebook as data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{CrouchSlide, Ladder, Mode, Modifier, Noclip, Rulebook, SettingsError, Surface, Swim};

/// What a [`Rulebook`] holds, for a file or a message. Modes of your own are added to the rulebook afterwards.
///
/// ```
/// use surefoot_motion::{Rulebook, RulebookSettings};
///
/// let settings: RulebookSettings = serde_json::from_str(r#"{"surfaces": {"ice": {"friction": -1}}, "modes": {"swim": {}}}"#)?;
/// let refusal = Rulebook::new(&settings).unwrap_err();
/// assert_eq!(refusal.to_string(), "surfaces.ice: friction is -1; it must be from 0 to 100");
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RulebookSettings {
    /// By name.
    pub surfaces: BTreeMap<String, Surface>,
    /// By name.
    pub modifiers: BTreeMap<String, Modifier>,
    /// Those of the shipped modes that are on.
    pub modes: ModeSettings,
}

/// The shipped modes. Each is off unless it has settings, and has the name of its field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ModeSettings {
    /// Climbing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ladder: Option<Ladder>,
    /// Swimming.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swim: Option<Swim>,
    /// Flying through solids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub noclip: Option<Noclip>,
    /// Sliding in a crouch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slide: Option<CrouchSlide>,
}

impl Rulebook {
    /// A rulebook with all of this in it. An error names the entry.
    pub fn new(settings: &RulebookSettings) -> Result<Self, SettingsError> {
        let (mut rulebook, RulebookSettings { surfaces, modifiers, modes }) = (Self::default(), settings.clone());
        for (name, surface) in surfaces {
            rulebook.add_surface(&name, surface).map_err(|error| error.in_place(&format!("surfaces.{name}")))?;
        }
        for (name, modifier) in modifiers {
            rulebook.add_modifier(&name, modifier).map_err(|error| error.in_place(&format!("modifiers.{name}")))?;
        }
        rulebook.add_if_on("ladder", modes.ladder)?;
        rulebook.add_if_on("swim", modes.swim)?;
        rulebook.add_if_on("noclip", modes.noclip)?;
        rulebook.add_if_on("slide", modes.slide).map(|()| rulebook)
    }

    fn add_if_on(&mut self, name: &str, mode: Option<impl Mode + 'static>) -> Result<(), SettingsError> {
        let added = mode.map(|mode| self.add_mode(name, mode)).transpose();
        added.map(drop).map_err(|error| error.in_place(&format!("modes.{name}")))
    }
}
