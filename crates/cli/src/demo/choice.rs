//! The games that there are, and which flags go with which.

use std::ffi::OsString;

use anyhow::Result;
use clap::ValueEnum;
use surefoot_games::command_line::wrong_usage;

use super::game::Listing;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Choice {
    Shooter,
    Platformer,
    Blobs,
}

impl Choice {
    pub(super) fn listing(self) -> Listing {
        match self {
            Self::Shooter => super::shooter::LISTING,
            Self::Platformer => super::platformer::LISTING,
            Self::Blobs => super::blobs::LISTING,
        }
    }

    /// Refuses a flag that only other games have.
    pub(super) fn check_flags(self, arguments: impl Iterator<Item = OsString>) -> Result<()> {
        for argument in arguments {
            let argument = argument.to_string_lossy();
            let Some(flag) = argument.strip_prefix("--").and_then(|rest| rest.split('=').next()) else { continue };
            let games: Vec<_> = Self::all().filter(|game| game.has_flag(flag)).map(Self::name).collect();
            if !games.is_empty() && !self.has_flag(flag) {
                let (games, chosen) = (games.join(" or "), self.name());
                return Err(wrong_usage(&format!("--{flag} is for --game {games}, not {chosen}")));
            }
        }
        Ok(())
    }

    fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    fn has_flag(self, flag: &str) -> bool {
        self.listing().flags.iter().any(|&own| flag == own || (own.ends_with('-') && flag.starts_with(own)))
    }

    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}
