//! `--game blobs`.

mod keys;

use std::path::{Path, PathBuf};

use anyhow::Result;
use surefoot_games::blobs::Blobs;
use surefoot_games::command_line::load_settings;
use surefoot_games::{Place, Tuning};

use self::keys::Keys;
use super::Args;
use super::game::{Listing, Match, Referee};
use crate::picture::{self, PlayerPath};

/// How long the last changes to the pellets may take to arrive, in ticks.
const DELIVERY_LIMIT: u64 = 600;

pub(super) const LISTING: Listing = Listing { flags: &["arena", "arena-"], run };

#[derive(clap::Args)]
#[group(id = "blobs")]
#[command(next_help_heading = "Blobs")]
pub(super) struct Flags {
    /// Arena settings, under the SUREFOOT_ARENA_* variables and the --arena-* flags
    #[arg(long, value_name = "FILE.json")]
    arena: Option<PathBuf>,
}

fn run(args: &Args) -> Result<()> {
    let arena = load_settings(args.settings_folder.as_deref(), args.blobs.arena.as_deref())?;
    let tuning = Tuning { arena, ..Tuning::default() };
    super::play(
        args,
        Blobs::new(tuning.arena.clone(), args.settings())?,
        (Place::Blobs, tuning),
        Steward { last_tick: None },
    )
}

struct Steward {
    last_tick: Option<u64>,
}

impl Referee<Blobs> for Steward {
    type Keys = Keys;

    const INTERFERENCE: &'static str = "pieces that were eaten";
    const UPDATED: &'static str = "other player or lump that moved";

    /// The clients' pellets can be compared only once the field stands still.
    fn wind_down(&mut self, Match { host, .. }: &mut Match<Blobs>) -> bool {
        let tick = host.server.tick().0;
        host.is_fasting = true;
        host.has_delivered_pellets() || tick >= *self.last_tick.get_or_insert(tick + DELIVERY_LIMIT)
    }

    fn keys(&self, play: &Match<Blobs>) -> Keys {
        Keys::new(&play.game, &play.host, &play.bots)
    }

    fn place(game: &Blobs, _: &Args) -> String {
        let size = game.arena().bounds().size();
        format!("an arena of {} by {}", size.x, size.y)
    }

    fn units_per_metre(game: &Blobs) -> f32 {
        game.arena().bounds().size().max_element() / 100.0
    }

    fn save_picture(play: &Match<Blobs>, paths: &[PlayerPath], file: &Path) -> Result<()> {
        picture::save_blobs(&play.game, &play.host, paths, file)
    }
}
