//! What a panel, an editor or a script can learn of the settings at run time.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::Value;

/// One field of a struct of settings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Setting {
    /// As in JSON.
    pub name: &'static str,
    /// What it does, and its unit.
    pub help: &'static str,
    /// As JSON, which also tells its type: a float is never written as an integer.
    pub default: Value,
    /// For a number, what is allowed, if that is less than all of its type. Other settings can narrow it.
    pub range: Option<RangeInclusive<f32>>,
}

/// A struct of settings that can list its fields. Read and write their values with serde. It is not for other types.
///
/// ```
/// use surefoot_motion::{Describe, FirstPersonSettings};
///
/// let gravity = FirstPersonSettings::describe().into_iter().find(|setting| setting.name == "gravity").unwrap();
/// assert_eq!((gravity.default.as_f64(), gravity.range), (Some(20.0), Some(0.0..=1000.0)));
/// ```
pub trait Describe: super::Fields {
    /// Every setting, in the order of the struct.
    fn describe() -> Vec<Setting>;
}

/// What `settings!` describes a field with.
pub fn setting(
    name: &'static str,
    help: &'static str,
    default: &impl Serialize,
    range: Option<RangeInclusive<f32>>,
) -> Setting {
    Setting { name, help: help.trim(), default: to_json(default), range }
}

/// By way of text, so that an `f32` is not widened into a long number that nobody wrote.
pub(super) fn to_json(value: &impl Serialize) -> Value {
    let value = serde_json::to_string(value).and_then(|text| serde_json::from_str(&text));
    value.unwrap_or_else(|error| error.to_string().into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{FirstPersonSettings, Layerable, Layered, PlatformerSettings, SettingsError, ThirdPersonSettings};

    fn assert_is_true_to<S: Layerable + Serialize>() {
        let described = S::describe().into_iter().map(|setting| (setting.name.to_owned(), setting.default));
        assert_eq!(Value::Object(described.collect()), to_json(&S::default()));

        for Setting { name, help, default, range } in S::describe() {
            assert!(help.ends_with('.') && !help.contains("  ") && !help.contains("Default `"), "{name}: {help}");
            let Some(range) = range else { continue };
            let is_out_of_range = |number: f32| {
                let value = if default.is_f64() { json!(number) } else { json!(number as i64) };
                let outcome = Layered::<S>::new().json("", &json!({name: value}).to_string()).and_then(Layered::finish);
                matches!(outcome, Err(SettingsError::In { error, .. })
                    if matches!(*error, SettingsError::OutOfRange { field, .. } if field == name))
            };
            assert!(!is_out_of_range(*range.start()) && !is_out_of_range(*range.end()), "{name}");
            assert!(is_out_of_range(range.end() + 1.0), "{name}");
        }
    }

    #[test]
    fn a_description_has_every_field_with_the_default_and_the_range_that_are_in_force() {
        assert_is_true_to::<FirstPersonSettings>();
        assert_is_true_to::<ThirdPersonSettings>();
        assert_is_true_to::<PlatformerSettings>();
    }

    #[test]
    fn the_presets_are_those_that_a_file_can_name() {
        let presets: Vec<_> = FirstPersonSettings::presets().collect();
        assert_eq!(presets[1], ("quake", FirstPersonSettings::quake()));
        for (name, preset) in presets {
            let file = json!({"preset": name}).to_string();
            assert_eq!(Layered::new().json("", &file).and_then(Layered::finish), Ok(preset));
        }
    }
}
