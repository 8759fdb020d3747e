//! What a controller is made from. It is kept, because a server may send other settings in mid-match.

use serde::Deserialize;
use serde_json::Value;
use surefoot::motion::{Buttons, Layerable, Rulebook, RulebookSettings};

use crate::values::{Outcome, layered};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    pub(crate) kind: String,
    #[serde(default)]
    pub(crate) tick_rate: u32,
    #[serde(default)]
    settings: Value,
    #[serde(default)]
    rules: RulebookSettings,
    /// Of a switch.
    #[serde(default)]
    pub(crate) members: Vec<(String, Recipe)>,
    #[serde(default)]
    pub(crate) cycle: u8,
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
        Ok(Rulebook::new(&self.rules)?)
    }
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
