//! Readers of the flags' values that several commands have.

use std::ops::RangeInclusive;

use clap::builder::RangedI64ValueParser;
use clap::value_parser;

pub(crate) fn number(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
}

/// In milliseconds.
pub(crate) fn round_trip(text: &str) -> Result<f64, String> {
    number(text, 0.0..=1500.0)
}

/// In bytes a second.
pub(crate) fn budget() -> RangedI64ValueParser<u32> {
    value_parser!(u32).range(1000..=100_000_000)
}
