//! Turns the level of a command line, and the flags about it, into a level.

use std::path::Path;

use anyhow::Result;

use surefoot::level::{Level, Level2d, LoadError, LoadErrorKind, LoadOptions, LoadOptions2d};

use super::wrong_usage;
use crate::platformer::scale_of;

/// The word that names the built-in course.
pub const COURSE: &str = "course";
/// The word that names the built-in platformer course.
const COURSE_2D: &str = "course2d";

/// What to take from a 2D map.
#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
pub struct MapArgs {
    /// In a 2D map, only these layers, classes, properties or IntGrid values block [default: the usual names]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    solid: Vec<String>,
    /// In a 2D map, these block only from above
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    one_way: Vec<String>,
    /// In a 2D map, the objects or entities where players start [default: the usual names]
    #[arg(long, value_name = "NAME")]
    spawn: Option<String>,
    /// The one level or world to take from an LDtk project [default: the first world]
    #[arg(long, value_name = "NAME")]
    ldtk_level: Option<String>,
}

impl MapArgs {
    /// For a level that is not a 2D map, where these flags would do nothing.
    pub fn refuse_any(&self) -> Result<()> {
        if *self != Self::default() {
            return Err(wrong_usage("--solid, --one-way, --spawn and --ldtk-level are for .tmx and .ldtk files"));
        }
        Ok(())
    }
}

/// Whether the name is that of a 2D level.
pub fn is_2d(level: &Path) -> bool {
    let extension = level.extension().unwrap_or_default();
    level == Path::new(COURSE_2D) || ["tmx", "ldtk"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Opens a 2D map, or the built-in platformer course. A name that matches nothing is a [`clap::Error`].
pub fn open_level_2d(level: &Path, args: &MapArgs) -> Result<Level2d> {
    if level == Path::new(COURSE_2D) {
        return args.refuse_any().map(|()| Level2d::course());
    }
    let mut options = LoadOptions2d::default();
    MapArgs { solid: options.solid, one_way: options.one_way, spawn: options.spawn, ldtk_level: options.level } =
        args.clone();
    Level2d::load(level, &options).map_err(refusal)
}

/// Opens the shooter's level.
pub fn open_shooter_level(level: &Path, scale: Option<f64>) -> Result<Level> {
    if is_2d(level) {
        return Err(wrong_usage(&format!("{} is a 2D level, for --game platformer", level.display())));
    }
    open_level(level, scale)
}

/// Opens the platformer's level, and finds the players' size unless that is given.
pub fn open_platformer_level(level: &Path, scale: Option<f64>, args: &MapArgs) -> Result<(Level2d, f32)> {
    let name = if level == Path::new(COURSE) { Path::new(COURSE_2D) } else { level };
    if !is_2d(name) {
        return Err(wrong_usage(&format!("{}: --game platformer plays on a .tmx or .ldtk file", name.display())));
    }
    let level = open_level_2d(name, args)?;
    let scale = match scale {
        Some(scale) if (0.01..=64.0).contains(&scale) => scale as f32,
        Some(scale) => return Err(wrong_usage(&format!("--scale is {scale}; it must be from 0.01 to 64"))),
        None if name == Path::new(COURSE_2D) => 1.0,
        None => scale_of(level.world()),
    };
    Ok((level, scale))
}

/// Opens a level file, or the built-in course. A scale that cannot be used is a [`clap::Error`].
pub fn open_level(level: &Path, scale: Option<f64>) -> Result<Level> {
    if level == Path::new(COURSE) {
        return match scale {
            Some(_) => Err(wrong_usage("--scale is for level files, not the built-in course")),
            None => Ok(Level::course()),
        };
    }
    let options = scale.map_or_else(LoadOptions::default, |scale| LoadOptions::default().with_scale(scale));
    Level::load(level, &options).map_err(refusal)
}

fn refusal(error: LoadError) -> anyhow::Error {
    match error.kind() {
        LoadErrorKind::BadOption => wrong_usage(&error.to_string()),
        _ => error.into(),
    }
}
