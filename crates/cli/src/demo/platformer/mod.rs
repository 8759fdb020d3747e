//! `--game platformer`.

mod keys;

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use surefoot::glam::Vec3;
use surefoot::level::Level2d;
use surefoot::motion::{Command2d, Layered, PlatformerSettings, SettingsError};
use surefoot::net::{Client, Server};
use surefoot_games::platformer::{Bot, Host, Movement, Playground, scale_of};

use self::keys::Keys;
use super::Args;
use super::choice::blame;
use super::game::{Game, Listing, Progress};
use crate::open_level::{COURSE, COURSE_2D, MapArgs, is_2d, open_level_2d};
use crate::picture::{self, PlayerPath};
use crate::wrong_usage;

pub(super) const LISTING: Listing = Listing {
    flags: &["level", "scale", "platformer", "platformer-", "solid", "one-way", "spawn", "ldtk-level"],
    take_settings: |arguments| Layered::<PlatformerSettings>::new().flags(arguments).map(drop),
    run,
};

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
    let name = if args.level == Path::new(COURSE) { Path::new(COURSE_2D) } else { &args.level };
    if !is_2d(name) {
        return Err(wrong_usage(&format!("{}: --game platformer plays on a .tmx or .ldtk file", name.display())));
    }
    let level = open_level_2d(name, &args.platformer.map)?;
    let scale = match args.scale {
        Some(scale) if (0.01..=64.0).contains(&scale) => scale as f32,
        Some(scale) => return Err(wrong_usage(&format!("--scale is {scale}; it must be from 0.01 to 64"))),
        None if name == Path::new(COURSE_2D) => 1.0,
        None => scale_of(level.world()),
    };
    let movement = Movement { settings: settings(args.platformer.platformer_file.as_deref()).map_err(blame)?, scale };
    let game =
        Playground::new(&level, movement.clone(), args.settings()).with_context(|| name.display().to_string())?;
    let sabotaged = args.sabotage.then(|| game.sabotaged()).transpose()?;
    super::play(
        args,
        Match { host: Host::new(&game), of_clients: sabotaged.as_ref().unwrap_or(&game), level: &level, movement },
    )
}

/// They start from the preset that has the most moves to show.
fn settings(file: Option<&Path>) -> Result<PlatformerSettings, SettingsError> {
    let mut layers = Layered::new().json("the demo", r#"{"preset": "agile"}"#)?;
    if let Some(file) = file {
        layers = layers.file(file)?;
    }
    layers.environment(env::vars_os())?.flags(&mut env::args_os().collect())?.finish()
}

struct Match<'a> {
    host: Host<'a>,
    of_clients: &'a Playground<'a>,
    level: &'a Level2d,
    movement: Movement,
}

impl<'a> Game for Match<'a> {
    type Input = Command2d;
    type Bot = Bot<'a>;
    type Keys = Keys;

    const INTERFERENCE: &'static str = "respawns";

    fn bot(&self, seed: u64) -> Bot<'a> {
        Bot::new(self.of_clients, seed)
    }

    fn server(&mut self) -> &mut Server<Command2d> {
        &mut self.host.server
    }

    fn client(bot: &mut Self::Bot) -> &mut Client<Command2d> {
        &mut bot.client
    }

    fn update_server(&mut self, now: Duration) -> Result<()> {
        Ok(self.host.update(now)?)
    }

    fn update_bot(bot: &mut Self::Bot, now: Duration) {
        bot.update(now);
    }

    fn progress(bot: &Self::Bot) -> Progress<'_> {
        let usage = bot.usage();
        Progress {
            position: bot.player().map(|player| player.position.extend(0.0)),
            predicted_ticks: usage.predicted_ticks,
            replayed_ticks: usage.replayed_ticks,
            distance: usage.distance,
            first_unexplained: bot.first_unexplained(),
        }
    }

    fn keys(&self, bots: &[Self::Bot]) -> Keys {
        Keys::new(&self.host, bots, self.movement.scale)
    }

    fn units_per_metre(&self) -> f32 {
        self.movement.tile()
    }

    fn save_picture(&self, paths: &[PlayerPath], file: &Path) -> Result<()> {
        let flatten = |life: &Vec<Vec3>| life.iter().map(|point| point.truncate()).collect();
        let paths: Vec<_> = paths.iter().map(|lives| lives.iter().map(flatten).collect()).collect();
        picture::save_2d(self.level, &paths, file)
    }
}
