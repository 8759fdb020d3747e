//! What every group of settings shares: each is declared once, with its help, default and range.

use std::ops::RangeInclusive;

/// Why settings were refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// A value is outside its range, or is not a number.
    #[error("{field} is {value}; it must be from {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// The setting's name.
        field: &'static str,
        /// What was given.
        value: f32,
        /// The least that is allowed.
        min: f32,
        /// The most that is allowed.
        max: f32,
    },
    /// A value is possible by itself, but not with the others.
    #[error("{field} is {value}; it must be {needs}")]
    #[non_exhaustive]
    Conflict {
        /// The setting's name.
        field: &'static str,
        /// What was given.
        value: f32,
        /// What the other settings demand of it.
        needs: String,
    },
}

pub(crate) fn check_range(field: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<(), SettingsError> {
    let (min, max) = (*range.start(), *range.end());
    if range.contains(&value) { Ok(()) } else { Err(SettingsError::OutOfRange { field, value, min, max }) }
}

pub(crate) fn require(
    holds: bool,
    field: &'static str,
    value: f32,
    needs: std::fmt::Arguments,
) -> Result<(), SettingsError> {
    if holds { Ok(()) } else { Err(SettingsError::Conflict { field, value, needs: needs.to_string() }) }
}

/// The seconds in one tick.
pub(crate) fn tick_length(tick_rate: u32) -> Result<f32, SettingsError> {
    check_range("tick_rate", tick_rate as f32, 10.0..=1000.0)?;
    Ok(1.0 / tick_rate as f32)
}

/// Declares a struct of settings as `name: type = default, range;`, with its defaults, its JSON form, its range check
/// and its hash.
macro_rules! settings {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ty = $default:expr $(, $range:expr)?;)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[doc = $doc])+
                #[doc = concat!("\nDefault `", stringify!($default), "`", $(", within `", stringify!($range), "`",)? ".")]
                pub $field: $type,
            )+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $name {
            pub(crate) fn check_ranges(&self) -> Result<(), $crate::SettingsError> {
                $($($crate::settings::check_range(stringify!($field), self.$field, $range)?;)?)+
                Ok(())
            }

            #[allow(dead_code, reason = "settings outside the simulation are never compared")]
            pub(crate) fn hash_into(&self, hash: &mut xxhash_rust::xxh3::Xxh3Default) {
                $(surefoot_wire::Wire::to_word_vec(&self.$field).iter().for_each(|word| hash.update(&word.to_le_bytes()));)+
            }
        }
    };
}
pub(crate) use settings;
