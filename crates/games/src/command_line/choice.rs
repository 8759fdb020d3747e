use std::path::Path;

use super::is_2d;

/// One of the games, as `--game` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[allow(missing_docs, reason = "clap would put them into the help")]
pub enum Choice {
    Shooter,
    Platformer,
    Blobs,
}

impl Choice {
    /// In the order of the menu.
    pub const ALL: [Self; 3] = [Self::Shooter, Self::Platformer, Self::Blobs];

    /// The game that a level is for.
    pub fn of(level: &Path) -> Self {
        if is_2d(level) { Self::Platformer } else { Self::Shooter }
    }

    /// As on a command line.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
