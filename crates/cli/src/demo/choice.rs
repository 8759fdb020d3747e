//! Which flags go with which game.

use std::ffi::OsString;

use anyhow::Result;
use surefoot_games::command_line::{Choice, wrong_usage};

use super::game::Listing;

pub(super) fn listing(game: Choice) -> Listing {
    match game {
        Choice::Shooter => super::shooter::LISTING,
        Choice::Platformer => super::platformer::LISTING,
        Choice::Blobs => super::blobs::LISTING,
    }
}

/// Refuses a flag that only other games have.
pub(super) fn check_flags(chosen: Choice, arguments: impl Iterator<Item = OsString>) -> Result<()> {
    for argument in arguments {
        let argument = argument.to_string_lossy();
        let Some(flag) = argument.strip_prefix("--").and_then(|rest| rest.split('=').next()) else { continue };
        let games: Vec<_> = Choice::ALL.into_iter().filter(|game| has_flag(*game, flag)).map(Choice::name).collect();
        if !games.is_empty() && !has_flag(chosen, flag) {
            let (games, chosen) = (games.join(" or "), chosen.name());
            return Err(wrong_usage(&format!("--{flag} is for --game {games}, not {chosen}")));
        }
    }
    Ok(())
}

fn has_flag(game: Choice, flag: &str) -> bool {
    listing(game).flags.iter().any(|&own| flag == own || (own.ends_with('-') && flag.starts_with(own)))
}
