//! `--game platformer`.

mod keys;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use surefoot::glam::Vec3;
use surefoot_games::command_line::{MapArgs, load_settings, open_platformer_level};
use surefoot_games::platformer::{Movement, Platforms};
use surefoot_games::{Place, Tuning};

use self::keys::Keys;
use super::Args;
use super::game::{Listing, Match, Referee};
use crate::picture::{self, PlayerPath};

pub(super) const LISTING: Listing =
    Listing { flags: &["level", "scale", "platformer", "platformer-", "solid", "one-way", "spawn", "ldtk-level"], run };

#[derive(clap::Args)]
#[group(id = "platformer")]
#[command(next_help_heading = "Platformer")]
pub(super) struct Flags {
    /// Settings for tiles of 16, under the SUREFOOT_PLATFORMER_* variables and the --platformer-* flags
    #[arg(long = "platformer", value_name = "FILE.json")]
    platformer_file: Option<PathBuf>,
    #[command(flatten)]
    map: MapArgs,
}

fn run(args: &Args) -> Result<()> {
    let (level, scale) = open_platformer_level(&args.level, args.scale, &args.platformer.map)?;
    let platformer = load_settings(args.settings_folder.as_deref(), args.platformer.platformer_file.as_deref())?;
    let tuning = Tuning { platformer, ..Tuning::default() };
    let game = Platforms::new(&level, Movement { settings: tuning.platformer.clone(), scale }, args.settings());
    super::play(
        args,
        game.with_context(|| args.level.display().to_string())?,
        (Place::Platformer(level, scale), tuning),
        Judge { scale },
    )
}

struct Judge {
    scale: f32,
}

impl Referee<Platforms> for Judge {
    type Keys = Keys;

    const INTERFERENCE: &'static str = "respawns";

    fn keys(&self, play: &Match<Platforms>) -> Keys {
        Keys::new(&play.host, &play.bots, self.scale)
    }

    fn units_per_metre(game: &Platforms) -> f32 {
        game.tile()
    }

    fn save_picture(play: &Match<Platforms>, paths: &[PlayerPath], file: &Path) -> Result<()> {
        let flatten = |life: &Vec<Vec3>| life.iter().map(|point| point.truncate()).collect();
        let paths: Vec<_> = paths.iter().map(|lives| lives.iter().map(flatten).collect()).collect();
        picture::save_2d(play.game.level(), &paths, file)
    }
}
