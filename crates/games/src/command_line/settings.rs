//! Movement settings from a folder, a file, the environment and flags.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use surefoot::arena::ArenaSettings;
use surefoot::motion::{
    FirstPersonSettings, Layerable, Layered, PlatformerSettings, SettingsError, ThirdPersonSettings,
};

use super::wrong_usage;
use crate::Tuning;

/// For the end of `--help`.
pub const SETTINGS_HELP: &str = "Any setting of movement is a flag or a variable too: --fps-run-speed 9, \
    --fps-preset quake, SUREFOOT_TPS_AIR_JUMPS=1, --platformer-jump-height 80, --arena-merge-time 5.";

/// Settings that have a file in the folder of `--settings`.
pub trait Filed: Layerable + Serialize {
    /// Its name.
    const FILE: &str;
    /// What lies under all the layers.
    const PRESET: &str = "default";
}

impl Filed for FirstPersonSettings {
    const FILE: &str = "first_person.json";
}

impl Filed for ThirdPersonSettings {
    const FILE: &str = "third_person.json";
}

impl Filed for PlatformerSettings {
    const FILE: &str = "platformer.json";
    const PRESET: &str = "agile";
}

impl Filed for ArenaSettings {
    const FILE: &str = "arena.json";
}

/// Its file in `folder` if that has one, then `file`, and then this process's variables and flags.
pub fn load_settings<S: Filed>(folder: Option<&Path>, file: Option<&Path>) -> Result<S> {
    if let Some(folder) = folder {
        check_folder(folder).with_context(|| folder.display().to_string())?;
    }
    let saved = folder.map(|folder| folder.join(S::FILE)).filter(|saved| saved.exists());
    let layers = Layered::new().json("the game", &format!(r#"{{"preset": "{}"}}"#, S::PRESET))?;
    let layers = saved.as_deref().into_iter().chain(file).try_fold(layers, Layered::file)?;
    layers.environment(env::vars_os())?.flags(&mut env::args_os().collect()).and_then(Layered::finish).map_err(blame)
}

/// Writes the file that [`load_settings`] reads, and returns its path. A failure leaves the old one whole.
pub fn save_settings<S: Filed>(settings: &S, folder: &Path) -> Result<PathBuf> {
    let (json, file) = (serde_json::to_string_pretty(settings)? + "\n", folder.join(S::FILE));
    let draft = folder.join(format!(".{}", S::FILE));
    let saved =
        fs::create_dir_all(folder).and_then(|()| fs::write(&draft, json)).and_then(|()| fs::rename(draft, &file));
    saved.with_context(|| format!("{}: cannot be written", file.display())).map(|()| file)
}

/// Takes the flags of the movement settings out of a command line, since the parser of the rest does not know them.
pub fn take_settings_flags(arguments: &mut Vec<OsString>) -> Result<()> {
    Layered::<FirstPersonSettings>::new().flags(arguments).map_err(blame)?;
    Layered::<ThirdPersonSettings>::new().flags(arguments).map_err(blame)?;
    Layered::<PlatformerSettings>::new().flags(arguments).map_err(blame)?;
    Layered::<ArenaSettings>::new().flags(arguments).map(drop).map_err(blame)
}

impl Tuning {
    /// Each part as [`load_settings`] gives it.
    pub fn load(folder: Option<&Path>) -> Result<Self> {
        Ok(Self {
            first_person: load_settings(folder, None)?,
            third_person: load_settings(folder, None)?,
            platformer: load_settings(folder, None)?,
            arena: load_settings(folder, None)?,
        })
    }
}

/// A file with a wrong name would otherwise be passed over without a word.
fn check_folder(folder: &Path) -> Result<()> {
    let known = [FirstPersonSettings::FILE, ThirdPersonSettings::FILE, PlatformerSettings::FILE, ArenaSettings::FILE];
    for entry in folder.read_dir().context("cannot be read as a folder of settings")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let is_stray = name.to_lowercase().contains(".json") && !name.starts_with('.') && !known.contains(&&*name);
        let is_backup = known.iter().any(|file| name.starts_with(file) && folder.join(file).exists());
        ensure!(!is_stray || is_backup, "{name} is none of {}; rename it or move it out", known.join(", "));
    }
    Ok(())
}

/// A bad flag is wrong usage, and anything else a refused file.
pub fn blame(error: SettingsError) -> anyhow::Error {
    match &error {
        SettingsError::In { place, .. } if place.starts_with("--") => wrong_usage(&error.to_string()),
        _ => error.into(),
    }
}
