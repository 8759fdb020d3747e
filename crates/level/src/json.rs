//! Looks over JSON before it is parsed, since two bytes of it can ask for hundreds of memory.

use crate::error::Fault;
use crate::{limits, memory};

/// The most memory that a format's reader makes of each part, in bytes.
pub(crate) struct Costs {
    pub(crate) object: u64,
    pub(crate) list: u64,
    pub(crate) entry: u64,
    pub(crate) byte: u64,
}

/// For each byte of a string that an error might quote with escapes.
const QUOTING: u64 = 16;

/// Refuses JSON that is nested too deeply, or whose contents may not fit in memory.
pub(crate) fn vet(text: &str, costs: &Costs) -> Result<(), Fault> {
    let json = text.as_bytes();
    let (mut at, mut depth, mut longest_quote) = (0, 0_u64, 0);
    let mut cost = costs.byte * json.len() as u64;
    memory::ensure(cost)?;
    while let Some(&byte) = json.get(at) {
        let mut length = 1;
        match byte {
            b'"' => {
                length = string_length(&json[at..]);
                let is_plain = || json[at..].iter().take(length).all(|&byte| byte.is_ascii_graphic() && byte != b'\\');
                if length > longest_quote && !is_plain() {
                    longest_quote = length;
                }
            }
            b'{' | b'[' => {
                cost += if byte == b'{' { costs.object } else { costs.list };
                depth += 1;
                let line = || 1 + memchr::memchr_iter(b'\n', &json[..at]).count();
                limits::JSON_DEPTH.check(depth).map_err(|fault| fault.at(format_args!("line {}", line())))?;
            }
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => cost += costs.entry,
            _ => {}
        }
        limits::MEMORY.check(cost)?;
        at += length;
    }
    memory::ensure(cost + QUOTING * longest_quote as u64)
}

/// With both quotes.
pub(crate) fn string_length(json: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = json.get(at).filter(|&&byte| byte != b'"') {
        at += if byte == b'\\' { 2 } else { 1 };
    }
    at + 1
}
