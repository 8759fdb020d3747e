//! Unpacks the cells of a layer or a chunk, and never more than it says that it has.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use crate::LoadErrorKind::{Malformed, Unsupported};
use crate::error::{Fault, excerpt};

/// In a cell's last byte. Tiled keeps this bit when a hexagonal map is made orthogonal, and `tiled` does not clear it.
const HEXAGONAL_TURN: u8 = 0x10;

/// Turns `count` cells in any of Tiled's encodings into plain base64. With no encoding, `text` is as for CSV.
pub(super) fn repack(text: &str, encoding: &str, compression: &str, count: u64) -> Result<String, Fault> {
    let mut bytes = match encoding {
        "" | "csv" => from_csv(text, count)?,
        "base64" => {
            let packed = BASE64_STANDARD.decode(text.split_ascii_whitespace().collect::<String>());
            let packed = packed.map_err(|error| Malformed.because(format_args!("the base64 is damaged: {error}")))?;
            inflate(&packed, compression, 4 * count)?
        }
        _ => return Err(Unsupported.because(format_args!("the encoding {} is unknown", excerpt(encoding)))),
    };
    let found = bytes.len() as u64;
    if found > 4 * count {
        return Err(Malformed.because(format_args!("it has more than the {count} cells that its size gives")));
    }
    if found < 4 * count {
        return Err(Malformed.because(format_args!("it has {} of the {count} cells that its size gives", found / 4)));
    }
    bytes.iter_mut().skip(3).step_by(4).for_each(|flags| *flags &= !HEXAGONAL_TURN);
    Ok(BASE64_STANDARD.encode(bytes))
}

fn from_csv(text: &str, count: u64) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    for cell in text.trim().split_terminator(',').map(str::trim).take(count as usize + 1) {
        let id: u32 = cell.parse().map_err(|_| Malformed.because(format_args!("{} is not a tile", excerpt(cell))))?;
        bytes.extend(id.to_le_bytes());
    }
    Ok(bytes)
}

/// Stops one byte past the expected length.
fn inflate(packed: &[u8], compression: &str, length: u64) -> Result<Vec<u8>, Fault> {
    let damaged =
        |error: &dyn std::fmt::Display| Malformed.because(format_args!("the {compression} is damaged: {error}"));
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(|error| damaged(&error))?),
        _ => return Err(Unsupported.because(format_args!("the compression {} is unknown", excerpt(compression)))),
    };
    let mut bytes = Vec::new();
    stream.take(length + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
