//! `--game blobs`.

mod keys;

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use surefoot::arena::{ArenaSettings, Layered};
use surefoot::net::{Client, Server};
use surefoot_games::blobs::{Blobs, Bot, Host, Input};

use self::keys::Keys;
use super::Args;
use super::choice::blame;
use super::game::{Game, Listing, Progress};
use crate::picture::{self, PlayerPath};

/// How long the last changes to the pellets may take to arrive, in ticks.
const DELIVERY_LIMIT: u64 = 600;

pub(super) const LISTING: Listing = Listing {
    flags: &["arena", "arena-"],
    take_settings: |arguments| Layered::<ArenaSettings>::new().flags(arguments).map(drop),
    run,
};

#[derive(clap::Args)]
#[group(id = "blobs")]
#[command(next_help_heading = "Blobs")]
pub(super) struct Flags {
    /// Arena settings, under the SUREFOOT_ARENA_* variables and the --arena-* flags
    #[arg(long, value_name = "FILE.json")]
    arena: Option<PathBuf>,
}

fn run(args: &Args) -> Result<()> {
    let settings = Layered::load(args.blobs.arena.as_deref(), &mut env::args_os().collect()).map_err(blame)?;
    let game = &Blobs::new(settings, args.settings())?;
    let sabotaged = args.sabotage.then(|| game.sabotaged()).transpose()?;
    let of_clients = sabotaged.as_ref().unwrap_or(game);
    super::play(args, Match { game, host: Host::new(game), of_clients, last_tick: None })
}

struct Match<'a> {
    game: &'a Blobs,
    host: Host<'a>,
    of_clients: &'a Blobs,
    last_tick: Option<u64>,
}

impl<'a> Game for Match<'a> {
    type Input = Input;
    type Bot = Bot<'a>;
    type Keys = Keys;

    const INTERFERENCE: &'static str = "pieces that were eaten";
    const UPDATED: &'static str = "other player or lump that moved";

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
            position: bot.position().map(|position| position.extend(0.0)),
            predicted_ticks: usage.predicted_ticks,
            replayed_ticks: usage.replayed_ticks,
            distance: usage.distance,
            first_unexplained: bot.first_unexplained(),
        }
    }

    /// The clients' pellets can be compared only once the field stands still.
    fn wind_down(&mut self, _: &mut [Self::Bot]) -> bool {
        let tick = self.host.server.tick().0;
        self.host.is_fasting = true;
        self.host.has_delivered_pellets() || tick >= *self.last_tick.get_or_insert(tick + DELIVERY_LIMIT)
    }

    fn keys(&self, bots: &[Self::Bot]) -> Keys {
        Keys::new(self.game, &self.host, bots)
    }

    fn place(&self, _: &Args) -> String {
        let size = self.game.arena().bounds().size();
        format!("an arena of {} by {}", size.x, size.y)
    }

    fn units_per_metre(&self) -> f32 {
        self.game.arena().bounds().size().max_element() / 100.0
    }

    fn save_picture(&self, paths: &[PlayerPath], file: &Path) -> Result<()> {
        picture::save_blobs(self.game, &self.host, paths, file)
    }
}
