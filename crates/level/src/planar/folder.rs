//! Reads the files that a map names.

use std::path::Path;

use crate::LoadErrorKind::{Unreadable, Unsupported};
use crate::error::Fault;
use crate::file;
use crate::limits::{self, Budget};

pub(super) struct Folder<'a> {
    /// A map that was given as bytes has none.
    path: Option<&'a Path>,
    bytes: Budget,
    files: Budget,
}

impl<'a> Folder<'a> {
    pub(super) fn new(path: Option<&'a Path>, bytes: Budget) -> Self {
        Self { path, bytes, files: limits::MAP_FILES.budget() }
    }

    /// Tilesets are often above the map's folder, so it is the extension that keeps a map from the rest of the disk.
    pub(super) fn read(&mut self, name: &str, extensions: &[&str]) -> Result<Vec<u8>, Fault> {
        let name = name.replace('\\', "/");
        if name.starts_with('/') || name.contains(':') {
            return Err(Unsupported.because("the path must be relative to the map"));
        }
        let extension = Path::new(&name).extension().unwrap_or_default();
        if !extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            return Err(Unsupported.because(format_args!("the extension must be .{}", extensions.join(" or ."))));
        }
        let folder = self.path.ok_or_else(|| Unreadable.because("a level given as bytes has no files beside it"))?;
        self.files.spend(1)?;
        let bytes = file::read(&folder.join(name), &mut self.bytes)?;
        file::refuse_placeholder(&bytes)?;
        Ok(bytes)
    }
}
