//! Chooses the reader for a file.

use std::path::Path;

use crate::LoadErrorKind::Unsupported;
use crate::draft::Draft;
use crate::error::Fault;
use crate::{LoadOptions, file, gltf, map, obj};

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Obj,
    Gltf,
    Map,
}

impl Format {
    pub(crate) fn of(name: &Path) -> Result<Self, Fault> {
        let extension = name.extension().unwrap_or_default().to_string_lossy();
        let problem = match extension.to_ascii_lowercase().as_str() {
            "obj" => return Ok(Self::Obj),
            "gltf" | "glb" => return Ok(Self::Gltf),
            "map" => return Ok(Self::Map),
            "tmx" | "ldtk" => format!("the extension .{extension} is that of a 2D level"),
            "" => "the name has no extension".to_owned(),
            _ => format!("the extension .{extension} is unknown"),
        };
        Err(Unsupported.because(format_args!("{problem}; a 3D level is an .obj, .gltf, .glb or .map file")))
    }

    /// `folder` is where the files that this one names are, if it came from disk.
    pub(crate) fn read(self, bytes: &[u8], folder: Option<&Path>, options: &LoadOptions) -> Result<Draft, Fault> {
        file::refuse_placeholder(bytes)?;
        let mut draft = Draft::new(options);
        match self {
            Self::Obj => obj::read(bytes, &mut draft)?,
            Self::Gltf => gltf::read(bytes, folder, &mut draft)?,
            Self::Map => map::read(bytes, &mut draft)?,
        }
        Ok(draft)
    }
}
