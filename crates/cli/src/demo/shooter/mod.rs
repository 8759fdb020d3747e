//! `--game shooter`.

mod keys;
mod shots;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use surefoot_games::command_line::{load_settings, open_shooter_level};
use surefoot_games::shooter::{Movement, Shooter};
use surefoot_games::{Place, Tuning};

use self::keys::Keys;
use self::shots::Tally;
use super::Args;
use super::game::{Listing, Match, Referee};
use crate::picture::{self, PlayerPath};

pub(super) const LISTING: Listing =
    Listing { flags: &["level", "scale", "first-person", "third-person", "no-rewind", "fps-", "tps-"], run };

#[derive(clap::Args)]
#[group(id = "shooter")]
#[command(next_help_heading = "Shooter")]
pub(super) struct Flags {
    /// First-person settings, under the SUREFOOT_FPS_* variables and the --fps-* flags
    #[arg(long, value_name = "FILE.json")]
    first_person: Option<PathBuf>,
    /// Third-person settings, under the SUREFOOT_TPS_* variables and the --tps-* flags
    #[arg(long, value_name = "FILE.json")]
    third_person: Option<PathBuf>,
    /// Judge shots by where the targets are on the server, to show what lag compensation is worth
    #[arg(long)]
    no_rewind: bool,
}

fn run(args: &Args) -> Result<()> {
    let level = open_shooter_level(&args.level, args.scale)?;
    let (flags, folder, mut settings) = (&args.shooter, args.settings_folder.as_deref(), args.settings());
    let movement = Movement {
        first_person: load_settings(folder, flags.first_person.as_deref())?,
        third_person: load_settings(folder, flags.third_person.as_deref())?,
    };
    if flags.no_rewind {
        settings.max_rewind = Duration::ZERO;
    }
    let Movement { first_person, third_person } = movement.clone();
    let game = Shooter::new(&level, movement, settings).with_context(|| args.level.display().to_string())?;
    super::play(
        args,
        game,
        (Place::Shooter(level), Tuning { first_person, third_person, ..Tuning::default() }),
        Tally::default(),
    )
}

impl Referee<Shooter> for Tally {
    type Keys = Keys;

    const INTERFERENCE: &'static str = "respawns and knock-backs";

    fn observe(&mut self, play: &Match<Shooter>) {
        self.count(&play.host, &play.bots);
    }

    /// The last shots have yet to reach the server.
    fn wind_down(&mut self, play: &mut Match<Shooter>) -> bool {
        play.bots.iter_mut().for_each(|bot| bot.holds_fire = true);
        !self.is_waiting()
    }

    fn keys(&self, play: &Match<Shooter>) -> Keys {
        Keys::new(&play.host, &play.bots, self.shots)
    }

    fn save_picture(play: &Match<Shooter>, paths: &[PlayerPath], file: &Path) -> Result<()> {
        picture::save(play.game.level(), paths, file)
    }
}
