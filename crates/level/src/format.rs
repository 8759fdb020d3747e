//! Chooses the reader for a file.

use std::path::Path;

use crate::LoadErrorKind::{Empty, Unsupported};
use crate::draft::Draft;
use crate::error::Fault;
use crate::{LoadOptions, gltf, obj};

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Obj,
    Gltf,
}

impl Format {
    pub(crate) fn of(name: &Path) -> Result<Self, Fault> {
        let extension = name.extension().unwrap_or_default().to_string_lossy();
        let problem = match extension.to_ascii_lowercase().as_str() {
            "obj" => return Ok(Self::Obj),
            "gltf" | "glb" => return Ok(Self::Gltf),
            "" => "the name has no extension".to_owned(),
            _ => format!("the extension .{extension} is unknown"),
        };
        Err(Unsupported.because(format_args!("{problem}; a level is an .obj, .gltf or .glb file")))
    }

    /// `folder` is where the files that this one names are, if it came from disk.
    pub(crate) fn read(self, bytes: &[u8], folder: Option<&Path>, options: &LoadOptions) -> Result<Draft, Fault> {
        if bytes.trim_ascii().is_empty() {
            return Err(Empty.because("the file is empty"));
        }
        // A clone made without Git LFS has these in place of its levels.
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Empty.because("this is a Git LFS pointer and not the level; run `git lfs pull`"));
        }
        let mut draft = Draft::new(options);
        match self {
            Self::Obj => obj::read(bytes, &mut draft)?,
            Self::Gltf => gltf::read(bytes, folder, &mut draft)?,
        }
        Ok(draft)
    }
}
