use surefoot::motion::SettingsError;
use surefoot::{ChangeError, SetupError, net};

/// Why a match cannot start or go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The level has no spawn point.
    #[error("the level has nowhere to stand; check that +Y is up, and its scale")]
    NoSpawns,
    /// The 2D level has none.
    #[error("the level has nowhere to stand")]
    NoSpawns2d,
    /// The movement settings were refused.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// They were refused once they had been fitted to a map.
    #[error("at a scale of {0}: {1}")]
    ScaledSettings(f32, SettingsError),
    /// Settings could not be written or read.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// The netcode refused something.
    #[error(transparent)]
    Protocol(#[from] net::Error),
    /// The players were refused.
    #[error(transparent)]
    Players(#[from] SetupError),
    /// A change in mid-match was refused.
    #[error(transparent)]
    Change(#[from] ChangeError),
    /// The match was not made to be retuned.
    #[error("this match's settings are fixed")]
    Fixed,
    /// A packed world is cut short, or is another version's.
    #[error("the world cannot be read: {0}")]
    Packed(#[from] postcard::Error),
    /// A recipe is too large to be packed or unpacked.
    #[error("its level is over the limit for a recording: a million triangles or solids, and 64 MiB")]
    TooLarge,
    /// The bytes are no recipe.
    #[error("it is not of one of the sample games")]
    Foreign,
    /// A packed world is no level.
    #[error(transparent)]
    Level(#[from] surefoot::level::LoadError),
}
