use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use surefoot::net::Recording;

use crate::{AnyGame, Recipe};

/// Opens a recording of a sample game, and sets its match up again.
pub fn open_recording(file: &Path) -> Result<(Recording, Recipe, AnyGame)> {
    let open = || -> Result<_> {
        let recording = Recording::open(File::open(file).context("cannot be read")?)?;
        let recipe = Recipe::unpack(recording.about())?;
        Ok(recipe.make().map(|game| (recording, recipe, game))?)
    };
    open().with_context(|| file.display().to_string())
}
