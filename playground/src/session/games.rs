use std::path::Path;

use anyhow::{Context, Result};
use surefoot::level::{Level, Level2d};
use surefoot_games::Tuning;
use surefoot_games::blobs::Blobs;
use surefoot_games::command_line::{COURSE, Choice, open_platformer_level, open_shooter_level, wrong_usage};
use surefoot_games::platformer::Platforms;
use surefoot_games::shooter::Shooter;

use crate::args::Args;

/// All three games. The first to be played has the command line's level, and the others their own.
pub(crate) struct Games {
    pub(crate) first: Choice,
    pub(crate) shooter: Shooter,
    pub(crate) platformer: Platforms,
    pub(crate) blobs: Blobs,
}

impl Games {
    pub(super) fn open(args: &Args, tuning: &Tuning) -> Result<Self> {
        let first = args.game.unwrap_or(Choice::of(&args.level));
        let (mut level, mut map) = (Level::course(), (Level2d::course(), 1.0));
        match first {
            Choice::Shooter => level = open_shooter_level(&args.level, args.scale)?,
            Choice::Platformer => map = open_platformer_level(&args.level, args.scale, &args.map)?,
            Choice::Blobs if args.level == Path::new(COURSE) && args.scale.is_none() => {}
            Choice::Blobs => return Err(wrong_usage("--level and --scale are not for --game blobs")),
        }
        if first != Choice::Platformer {
            args.map.refuse_any()?;
        }
        let name = || args.level.display().to_string();
        Ok(Self {
            first,
            shooter: Shooter::for_people(&level).with_context(name)?,
            platformer: Platforms::for_people(&map.0, map.1).with_context(name)?,
            blobs: Blobs::for_people(&tuning.arena)?,
        })
    }
}
