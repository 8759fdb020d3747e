//! Fetches buffers when geometry first needs them, so one that holds only textures may be absent.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Component, Path};

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use super::document::Blob;
use crate::LoadErrorKind::{Malformed, Unreadable, Unsupported};
use crate::error::{Fault, excerpt};
use crate::file;
use crate::limits::{self, Budget};
use crate::memory::{self, Forecast};

pub(super) struct Buffers<'a> {
    blob: Blob<'a>,
    folder: Option<&'a Path>,
    fetched: BTreeMap<usize, Cow<'a, [u8]>>,
    bytes: Budget,
    /// Bytes of memory that others count on.
    pub(super) promised: u64,
    memory: Forecast,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(blob: Blob<'a>, folder: Option<&'a Path>) -> Self {
        Self {
            blob,
            folder,
            fetched: BTreeMap::new(),
            bytes: limits::BYTES.budget(),
            promised: 0,
            memory: Forecast::default(),
        }
    }

    pub(super) fn get(&self, index: usize) -> Option<&[u8]> {
        self.fetched.get(&index).map(AsRef::as_ref)
    }

    /// Makes a buffer available to [`get`](Self::get), and returns its real length.
    pub(super) fn fetch(&mut self, index: usize, uri: Option<&str>) -> Result<usize, Fault> {
        if let Some(data) = self.get(index) {
            return Ok(data.len());
        }
        let data = match uri {
            Some(uri) => self.follow(uri).map(Cow::Owned).map_err(|fault| fault.at(excerpt(uri))),
            None => self.blob.take().ok_or_else(|| Malformed.because("it has neither a uri nor a binary chunk")),
        };
        let data = data.map_err(|fault| fault.at(format_args!("buffer {index}")))?;
        if let Cow::Owned(data) = &data {
            self.memory.add(data.len() as u64)?;
            memory::ensure(self.promised)?;
        }
        Ok(self.fetched.entry(index).or_insert(data).len())
    }

    fn follow(&mut self, uri: &str) -> Result<Vec<u8>, Fault> {
        // Only the data of an embedded buffer, which follows a comma, may be long.
        limits::NAME_BYTES.check(uri.find(',').unwrap_or(uri.len()) as u64)?;
        memory::ensure(2 * uri.len() as u64)?;
        if let Ok(embedded) = DataUrl::process(uri) {
            return Ok(embedded.decode_to_vec().map_err(|error| Malformed.because(error))?.0);
        }
        limits::NAME_BYTES.check(uri.len() as u64)?;
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let path = Path::new(&name);
        // A level from a stranger must not read the rest of the disk.
        if name.contains(':') || !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Err(Unsupported.because("a buffer must be in the level's folder or below it"));
        }
        let folder = self.folder.ok_or_else(|| {
            Unreadable.because("a level given as bytes has no files beside it; export a GLB or embed the buffer")
        })?;
        file::read(&folder.join(path), &mut self.bytes)
    }
}
