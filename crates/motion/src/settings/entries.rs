//! Settings as names with values, which is how every source gives them.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{SettingsError, unknown_name};

/// A struct of settings, by name.
#[doc(hidden)]
pub trait Fields: Default {
    /// Of its fields.
    const NAMES: &[&str];

    /// `None` if there is no such field.
    fn assign(&mut self, name: &str, value: &Value) -> Option<serde_json::Result<()>>;
}

pub(super) fn set<S: Fields>(settings: &mut S, name: &str, value: &Value) -> Result<(), SettingsError> {
    let outcome =
        settings.assign(name, value).ok_or_else(|| unknown_name("setting", name, S::NAMES.iter().copied()))?;
    // Programs that have only floats write 5 as 5.0.
    let whole = value.as_f64().filter(|number| *number == f64::from(*number as u32)).map(|number| number as u32);
    outcome
        .or_else(|error| whole.and_then(|whole| settings.assign(name, &whole.into())).unwrap_or(Err(error)))
        .map_err(|error| SettingsError::unreadable(format_args!("{name}: {error}")))
}

/// Reads an object of settings over the defaults.
pub fn deserialize<'de, S: Fields, D: Deserializer<'de>>(deserializer: D) -> Result<S, D::Error> {
    let mut settings = S::default();
    for (name, value) in Entries::deserialize(deserializer)?.0 {
        set(&mut settings, &name, &value).map_err(Error::custom)?;
    }
    Ok(settings)
}

/// An object in which no name comes twice, since one of the two values would be lost.
#[derive(Default)]
pub(super) struct Entries(pub(super) BTreeMap<String, Value>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object of settings")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, Value>()? {
            if self.0.insert(name.clone(), value).is_some() {
                return Err(Error::custom(format_args!("`{}` is set twice", name.escape_debug())));
            }
        }
        Ok(self)
    }
}
