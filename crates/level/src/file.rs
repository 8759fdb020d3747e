//! Bytes from disk, and text from bytes.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::LoadErrorKind::{Empty, Unreadable};
use crate::error::Fault;
use crate::limits::{self, Budget};
use crate::memory;

pub(crate) fn read(path: &Path, bytes: &mut Budget) -> Result<Vec<u8>, Fault> {
    let unreadable = |error| Unreadable.because(format_args!("cannot be read: {error}"));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    // A pipe or a device may never end.
    if !metadata.is_file() {
        return Err(Unreadable.because("is not a regular file"));
    }
    bytes.spend(metadata.len())?;
    memory::ensure(metadata.len())?;
    // Some of the system's files say that they are empty and then never end.
    let mut contents = Vec::with_capacity(metadata.len() as usize);
    File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut contents)).map_err(unreadable)?;
    Ok(contents)
}

pub(crate) fn refuse_placeholder(bytes: &[u8]) -> Result<(), Fault> {
    if bytes.trim_ascii().is_empty() {
        return Err(Empty.because("the file is empty"));
    }
    // A clone made without Git LFS has these in place of its levels.
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Empty.because("this is a Git LFS pointer and not the level; run `git lfs pull`"));
    }
    Ok(())
}

pub(crate) fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    if str::from_utf8(bytes).is_err() {
        if encoding_rs::Encoding::for_bom(bytes).is_none_or(|(encoding, _)| encoding == encoding_rs::UTF_8) {
            let mut strays = limits::STRAY_BYTES.budget();
            bytes.utf8_chunks().try_for_each(|chunk| strays.spend(chunk.invalid().len() as u64))?;
        }
        // Only UTF-8 is read in place, and the decoder makes room for the worst.
        memory::ensure(4 * bytes.len() as u64)?;
    }
    Ok(encoding_rs::UTF_8.decode(bytes).0)
}
