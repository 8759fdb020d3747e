//! Bytes from disk, and text from bytes.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use crate::LoadErrorKind::Unreadable;
use crate::error::Fault;
use crate::limits::Budget;

pub(crate) fn read(path: &Path, bytes: &mut Budget) -> Result<Vec<u8>, Fault> {
    let unreadable = |error| Unreadable.because(format_args!("cannot be read: {error}"));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    // A pipe or a device may never end.
    if !metadata.is_file() {
        return Err(Unreadable.because("is not a regular file"));
    }
    bytes.spend(metadata.len())?;
    fs::read(path).map_err(unreadable)
}

pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
