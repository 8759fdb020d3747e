//! What every group of settings shares: each is declared once, with its help, default and range.

mod describe;
mod entries;
mod error;
mod fingerprint;
mod layered;

use std::ops::RangeInclusive;

pub use self::describe::{Describe, Setting, setting};
pub use self::entries::{Fields, deserialize};
pub use self::error::{SettingsError, refusal, taken_name, unknown_name};
pub use self::fingerprint::Fingerprint;
pub use self::layered::{Layerable, Layered, Sources};

/// Refuses a value outside its range, and one that is not a number.
pub fn check_range(field: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<(), SettingsError> {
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

/// Declares a struct of settings as `name: type = default, range;`, with its defaults, JSON form, range check and description.
#[doc(hidden)]
#[macro_export]
macro_rules! __settings {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ty = $default:expr $(, $range:expr)?;)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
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
            /// The defaults, with what `change` sets.
            pub fn with(change: impl FnOnce(&mut Self)) -> Self {
                let mut settings = Self::default();
                change(&mut settings);
                settings
            }

            pub(crate) fn check_ranges(&self) -> Result<(), $crate::SettingsError> {
                $($($crate::__private::check_range(stringify!($field), self.$field.into(), $range)?;)?)+
                Ok(())
            }
        }

        impl $crate::Describe for $name {
            fn describe() -> Vec<$crate::Setting> {
                let defaults = Self::default();
                vec![$($crate::__private::setting(
                    stringify!($field),
                    concat!($($doc),+),
                    &defaults.$field,
                    None$(.or(Some($range)))?,
                ),)+]
            }
        }

        impl $crate::__private::Fields for $name {
            const NAMES: &[&str] = &[$(stringify!($field),)+];

            fn assign(&mut self, name: &str, value: &serde_json::Value) -> Option<serde_json::Result<()>> {
                match name {
                    $(stringify!($field) => Some(serde::Deserialize::deserialize(value).map(|value| self.$field = value)),)+
                    _ => None,
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::__private::deserialize(deserializer)
            }
        }
    };
}
pub use __settings as settings;
