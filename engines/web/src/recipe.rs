//! What a controller is made from. It is kept, because a server may send other settings in mid-match.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use surefoot::motion::{Buttons, CrouchSlide, Ladder, Layerable, Mode, Modifier, Noclip, Rulebook, Surface, Swim};

use crate::values::{Outcome, Refusal, layered};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    pub(crate) kind: String,
    #[serde(default)]
    pub(crate) tick_rate: u32,
    #[serde(default)]
    settings: Value,
    #[serde(default)]
    rules: Rules,
    /// Of a switch.
    #[serde(default)]
    pub(crate) members: Vec<(String, Recipe)>,
    #[serde(default)]
    pub(crate) cycle: u8,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Rules {
    surfaces: BTreeMap<String, Surface>,
    modifiers: BTreeMap<String, Modifier>,
    modes: Modes,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Modes {
    ladder: Option<Ladder>,
    swim: Option<Swim>,
    noclip: Option<Noclip>,
    slide: Option<CrouchSlide>,
}

impl Recipe {
    pub(crate) fn settings<S: Layerable>(&self) -> Outcome<S> {
        layered(&self.settings.to_string())
    }

    /// A switch's settings are an object with those of its members, by name.
    pub(crate) fn with_settings(mut self, mut settings: Value) -> Self {
        for (name, member) in &mut self.members {
            if let Some(own) = settings.get_mut(&*name) {
                member.settings = own.take();
            }
        }
        Self { settings, ..self }
    }

    pub(crate) fn cycle(&self) -> Buttons {
        Buttons::from_bits(self.cycle)
    }

    pub(crate) fn rulebook(&self) -> Outcome<Rulebook> {
        let (mut rulebook, Rules { surfaces, modifiers, modes }) = (Rulebook::default(), self.rules.clone());
        for (name, surface) in surfaces {
            rulebook.add_surface(&name, surface).map_err(|cause| Refusal::from(cause).of(&name))?;
        }
        for (name, modifier) in modifiers {
            rulebook.add_modifier(&name, modifier).map_err(|cause| Refusal::from(cause).of(&name))?;
        }
        add_mode(&mut rulebook, "ladder", modes.ladder)?;
        add_mode(&mut rulebook, "swim", modes.swim)?;
        add_mode(&mut rulebook, "noclip", modes.noclip)?;
        add_mode(&mut rulebook, "slide", modes.slide)?;
        Ok(rulebook)
    }
}

fn add_mode(rulebook: &mut Rulebook, name: &str, mode: Option<impl Mode + 'static>) -> Outcome {
    let added = mode.map(|mode| rulebook.add_mode(name, mode)).transpose();
    added.map(drop).map_err(|cause| Refusal::from(cause).of(name))
}

/// Both dimensions' switches have the same calls, and no trait.
macro_rules! switch_of {
    ($switch:ident, $recipe:ident) => {{
        let ((name, first), others) = $recipe.members.split_first().ok_or("a switch needs a controller")?;
        let mut switch = $switch::new(name, Self::of(first.clone())?.controller).cycling_on($recipe.cycle());
        for (name, other) in others {
            switch = switch.with(name, Self::of(other.clone())?.controller)?;
        }
        switch
    }};
}
pub(crate) use switch_of;
