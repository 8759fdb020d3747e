//! `--game shooter`.

mod keys;
mod shots;

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use surefoot::level::Level;
use surefoot::motion::{FirstPersonSettings, Layered, ThirdPersonSettings};
use surefoot::net::{Client, Server};
use surefoot_games::shooter::{Bot, Host, Input, Movement, Shooter};

use self::keys::Keys;
use self::shots::Tally;
use super::Args;
use super::choice::blame;
use super::game::{Game, Listing, Progress};
use crate::open_level::{is_2d, open_level};
use crate::picture::{self, PlayerPath};
use crate::wrong_usage;

pub(super) const LISTING: Listing = Listing {
    flags: &["level", "scale", "first-person", "third-person", "no-rewind", "fps-", "tps-"],
    take_settings: |arguments| {
        Layered::<FirstPersonSettings>::new().flags(arguments)?;
        Layered::<ThirdPersonSettings>::new().flags(arguments).map(drop)
    },
    run,
};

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
    if is_2d(&args.level) {
        return Err(wrong_usage(&format!("{} is a 2D level, for --game platformer", args.level.display())));
    }
    let level = open_level(&args.level, args.scale)?;
    let (flags, arguments, mut settings) = (&args.shooter, &mut env::args_os().collect(), args.settings());
    let movement = Movement {
        first_person: Layered::load(flags.first_person.as_deref(), arguments).map_err(blame)?,
        third_person: Layered::load(flags.third_person.as_deref(), arguments).map_err(blame)?,
    };
    if flags.no_rewind {
        settings.max_rewind = Duration::ZERO;
    }
    let game = Shooter::new(&level, movement, settings).with_context(|| args.level.display().to_string())?;
    let sabotaged = args.sabotage.then(|| game.sabotaged()).transpose()?;
    let of_clients = sabotaged.as_ref().unwrap_or(&game);
    super::play(args, Match { level: &level, host: Host::new(&game), of_clients, tally: Tally::default() })
}

struct Match<'a> {
    level: &'a Level,
    host: Host<'a>,
    of_clients: &'a Shooter<'a>,
    tally: Tally,
}

impl<'a> Game for Match<'a> {
    type Input = Input;
    type Bot = Bot<'a>;
    type Keys = Keys;

    const INTERFERENCE: &'static str = "respawns and knock-backs";

    fn bot(&self, seed: u64) -> Bot<'a> {
        Bot::new(self.of_clients, seed)
    }

    fn server(&mut self) -> &mut Server<Input> {
        &mut self.host.server
    }

    fn client(bot: &mut Self::Bot) -> &mut Client<Input> {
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
            position: bot.position(),
            predicted_ticks: usage.predicted_ticks,
            replayed_ticks: usage.replayed_ticks,
            distance: usage.metres,
            first_unexplained: bot.first_unexplained(),
        }
    }

    fn observe(&mut self, bots: &[Self::Bot]) {
        self.tally.count(&self.host, bots);
    }

    /// The last shots have yet to reach the server.
    fn wind_down(&mut self, bots: &mut [Self::Bot]) -> bool {
        bots.iter_mut().for_each(|bot| bot.holds_fire = true);
        !self.tally.is_waiting()
    }

    fn keys(&self, bots: &[Self::Bot]) -> Keys {
        Keys::new(&self.host, bots, self.tally.shots)
    }

    fn save_picture(&self, paths: &[PlayerPath], file: &Path) -> Result<()> {
        picture::save(self.level, paths, file)
    }
}
