use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{ValueEnum, value_parser};
use serde::Serialize;
use surefoot_games::command_line::{is_2d, wrong_usage};

use super::map::Map;

const SETTINGS_HELP: &str = "Any setting of movement is a flag or a variable too: --fps-jump-height 1.4, \
    --fps-preset quake, SUREFOOT_TPS_AIR_JUMPS=1, --platformer-wall-jump-speed 0.";

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = SETTINGS_HELP)]
pub(crate) struct Args {
    /// A 3D or 2D level file, or `course` or `course2d` for a built-in course
    pub(super) level: PathBuf,
    /// What the bots move with [default: first_person in 3D, platformer in 2D]
    #[arg(long, value_enum, value_name = "NAME")]
    controller: Option<ControllerName>,
    /// 3D: multiplies the lengths of the level. 2D: the player's size [default: to suit the map]
    #[arg(long)]
    pub(super) scale: Option<f64>,
    #[command(flatten)]
    pub(super) map: Map,
    /// A folder of movement settings, as the playground saves it
    #[arg(long = "settings", value_name = "FOLDER")]
    pub(super) settings_folder: Option<PathBuf>,
    /// First-person settings, under the SUREFOOT_FPS_* variables and the --fps-* flags
    #[arg(long, value_name = "FILE.json")]
    pub(super) first_person: Option<PathBuf>,
    /// Third-person settings, under the SUREFOOT_TPS_* variables and the --tps-* flags
    #[arg(long, value_name = "FILE.json")]
    pub(super) third_person: Option<PathBuf>,
    /// Platformer settings for tiles of 16, under the SUREFOOT_PLATFORMER_* variables and the --platformer-* flags
    #[arg(long, value_name = "FILE.json")]
    pub(super) platformer: Option<PathBuf>,
    /// Decides which moves the bots try
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
    /// Stop after about this many ticks of movement
    #[arg(long, value_name = "N", default_value_t = 50_000_000, value_parser = value_parser!(u64).range(1..=1_000_000_000_000))]
    pub(super) max_ticks: u64,
    /// Where to write a scenario of each fault, for `surefoot trace` [default: surefoot-faults]
    #[arg(long, value_name = "FOLDER")]
    pub(super) scenarios: Option<PathBuf>,
    /// Draw the faults on a map
    #[arg(long, value_name = "FILE.png", value_parser = PathBufValueParser::new().try_map(png_file))]
    pub(super) picture: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

/// Named as in a scenario.
#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub(super) enum ControllerName {
    #[value(alias = "first-person")]
    FirstPerson,
    #[value(alias = "third-person")]
    ThirdPerson,
    Platformer,
}

impl ControllerName {
    pub(super) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    fn owning(flag: &str) -> Option<Self> {
        match flag.strip_prefix("--")?.split('-').next()? {
            "first" | "fps" => Some(Self::FirstPerson),
            "third" | "tps" => Some(Self::ThirdPerson),
            "platformer" => Some(Self::Platformer),
            _ => None,
        }
    }
}

impl Args {
    pub(super) fn controller(&self) -> ControllerName {
        let usual = if is_2d(&self.level) { ControllerName::Platformer } else { ControllerName::FirstPerson };
        self.controller.unwrap_or(usual)
    }

    /// A setting that was passed over in silence would make a clean report a lie.
    pub(super) fn refuse_idle_flags(&self, arguments: impl Iterator<Item = OsString>) -> Result<()> {
        let (chosen, is_2d) = (self.controller(), is_2d(&self.level));
        if is_2d != (chosen == ControllerName::Platformer) {
            let axes = if is_2d { 2 } else { 3 };
            return Err(wrong_usage(&format!("--controller {} cannot move in a {axes}D level", chosen.name())));
        }
        for argument in arguments {
            let argument = argument.to_string_lossy();
            let flag = argument.split('=').next().unwrap_or_default();
            if ControllerName::owning(flag).is_some_and(|owner| owner != chosen) || flag.starts_with("--arena-") {
                return Err(wrong_usage(&format!("{flag} does nothing for --controller {}", chosen.name())));
            }
        }
        if is_2d { Ok(()) } else { self.map.flags.refuse_any() }
    }
}

/// A slip of the hand must not draw over the level.
fn png_file(file: PathBuf) -> Result<PathBuf, &'static str> {
    let is_png = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    if is_png { Ok(file) } else { Err("its name must end in .png") }
}
