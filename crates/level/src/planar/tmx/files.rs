//! Serves `tiled` the map and the files that it names, vetted.

use std::io::{self, Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use tiled::{Loader, Map, ResourceReader};

use super::vet::Vet;
use crate::LoadErrorKind::Malformed;
use crate::error::{Fault, excerpt};
use crate::planar::folder::Folder;
use crate::{file, limits};

pub(super) fn parse(bytes: &[u8], folder: Folder) -> Result<Map, Fault> {
    let mut loader =
        Loader::with_reader(Files { map: Some(bytes), folder, vet: Vet::new(), open: Rc::new(()), fault: None });
    // A bare name leaves the paths of other files relative to the folder.
    let map = loader.load_tmx_map("map.tmx");
    map.map_err(|error| loader.reader_mut().fault.take().unwrap_or_else(|| Malformed.because(error)))
}

struct Files<'a> {
    /// It is the first to be asked for.
    map: Option<&'a [u8]>,
    folder: Folder<'a>,
    vet: Vet,
    /// Each file that is still being parsed holds a copy, so their count is the depth of the parser's recursion.
    open: Rc<()>,
    fault: Option<Fault>,
}

struct OpenFile {
    xml: Cursor<String>,
    _counted: Rc<()>,
}

impl Files<'_> {
    fn vetted(&mut self, name: &str) -> Result<String, Fault> {
        if let Some(map) = self.map.take() {
            return self.vet.rewrite(&file::text(map)?);
        }
        limits::FILE_DEPTH
            .check(Rc::strong_count(&self.open) as u64)
            .and_then(|()| self.folder.read(name, &["tsx", "tx", "xml"]))
            .and_then(|bytes| self.vet.rewrite(&file::text(&bytes)?))
            .map_err(|fault| fault.at(excerpt(name)))
    }
}

impl ResourceReader for Files<'_> {
    type Resource = OpenFile;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<OpenFile> {
        match self.vetted(&path.to_string_lossy()) {
            Ok(xml) => Ok(OpenFile { xml: Cursor::new(xml), _counted: self.open.clone() }),
            Err(fault) => {
                self.fault = Some(fault);
                Err(io::ErrorKind::InvalidData.into())
            }
        }
    }
}

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.xml.read(buffer)
    }
}
