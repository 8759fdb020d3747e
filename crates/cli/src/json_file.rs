//! JSON files that users edit, with errors that name the place.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;

const MAX_BYTES: u64 = 64 << 20;

pub(crate) struct JsonFile(String);

impl JsonFile {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        read_text(path).map(Self)
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let mut json = serde_json::Deserializer::from_str(&self.0);
        let value = serde_path_to_error::deserialize(&mut json).map_err(|error| anyhow!("{error}"))?;
        json.end()?;
        Ok(value)
    }
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)).context("cannot be read")?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "it is larger than {} MiB", MAX_BYTES >> 20);
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
