//! Turns the level and scale of a command line into a level.

use std::path::Path;

use anyhow::Result;

use surefoot::level::{Level, LoadErrorKind, LoadOptions};

use crate::wrong_usage;

/// The word that names the built-in course.
pub(crate) const COURSE: &str = "course";

/// Opens a level file, or the built-in course. A scale that cannot be used is a [`clap::Error`].
pub(crate) fn open_level(level: &Path, scale: Option<f64>) -> Result<Level> {
    if level == Path::new(COURSE) {
        return match scale {
            Some(_) => Err(wrong_usage("--scale is for level files, not the built-in course")),
            None => Ok(Level::course()),
        };
    }
    let options = scale.map_or_else(LoadOptions::default, |scale| LoadOptions::default().with_scale(scale));
    Level::load(level, &options).map_err(|error| match error.kind() {
        LoadErrorKind::BadOption => wrong_usage(&error.to_string()),
        _ => error.into(),
    })
}
