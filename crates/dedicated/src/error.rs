use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use surefoot_motion::SettingsError;

/// Why a server cannot start or go on. No text of one holds a key.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range, or does not go with another.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// A file cannot be read, written or used.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file or the folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The system has refused a port, a thread or a signal. The text says what it was for.
    #[error("cannot {0}: {1}")]
    System(String, io::Error),
    /// The Agones sidecar does not answer, or not as it should.
    #[error("Agones: {0}")]
    Agones(String),
    /// The netcode refused something.
    #[error(transparent)]
    Net(#[from] surefoot_net::Error),
    /// The game's socket has failed.
    #[error(transparent)]
    Transport(#[from] surefoot_transport::Error),
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn system(what: impl Display) -> impl Fn(io::Error) -> Self {
        move |cause| Self::System(what.to_string(), cause)
    }
}
