//! glTF lets a file spell the integer 4 as `4.0` or `0.4e1`, which serde takes only for a float.

use std::borrow::Cow;
use std::iter::repeat_n;

use crate::json::string_length;

/// The JSON with each whole number spelt as an integer, and padded so that errors keep their columns.
pub(super) fn with_plain_integers(json: &str) -> Cow<'_, str> {
    let (mut plain, mut copied, mut at) = (String::new(), 0, 0);
    while let Some(rest @ [first, ..]) = json.as_bytes().get(at..) {
        let length = match first {
            b'"' => string_length(rest),
            b'-' | b'0'..=b'9' => rest.iter().take_while(|byte| b"0123456789+-.eE".contains(byte)).count(),
            _ => 1,
        };
        if first.is_ascii_digit()
            && let Some(integer) = respelt(&json[at..at + length])
        {
            plain.extend([&json[copied..at], &integer]);
            plain.extend(repeat_n(' ', length.saturating_sub(integer.len())));
            copied = at + length;
        }
        at += length;
    }
    if plain.is_empty() { json.into() } else { (plain + &json[copied..]).into() }
}

fn respelt(number: &str) -> Option<String> {
    if !number.contains(['.', 'e', 'E']) {
        return None;
    }
    let value: f64 = serde_json::from_str(number).ok()?;
    (f64::from(value as u32) == value).then(|| (value as u32).to_string())
}
