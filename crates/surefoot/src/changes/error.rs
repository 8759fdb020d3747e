use surefoot_collide::ShapeError;
use surefoot_net::Tick;

/// Why a change in mid-match was refused. It has then changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ChangeError {
    /// The server has stepped the tick already.
    #[error("tick {tick} has been stepped; the earliest that can still change is {earliest}")]
    #[non_exhaustive]
    TooLate {
        /// What was given.
        tick: Tick,
        /// The first tick that has not been stepped.
        earliest: Tick,
    },
    /// The tick is more than three seconds ahead.
    #[error("tick {tick} is too far ahead; the latest that can change yet is {latest}")]
    #[non_exhaustive]
    TooEarly {
        /// What was given.
        tick: Tick,
        /// The last tick that is allowed now.
        latest: Tick,
    },
    /// The change does not fit in a message.
    #[error("the change has {size} bytes, but the limit of {of} is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// Its bytes.
        size: usize,
        /// The most that it may have.
        limit: usize,
        /// Which limit that is.
        of: &'static str,
    },
    /// Too many changes are for recent or coming ticks, or have never been sent.
    #[error("{limit} changes are under way; make fewer, and call `send_changes` in every frame")]
    #[non_exhaustive]
    TooMany {
        /// The most that are allowed.
        limit: usize,
    },
    /// The scene refuses the change.
    #[error(transparent)]
    Scene(#[from] ShapeError),
    /// The settings give no controller, or not the one that they gave the server.
    #[error("the settings cannot change: {reason}")]
    #[non_exhaustive]
    Settings {
        /// What is wrong.
        reason: String,
    },
    /// The bytes are no change, or it has a shape or a rotation that cannot be.
    #[error("the change is malformed, or has a shape or a rotation that cannot be")]
    Malformed,
    /// One [`Players`](crate::Players) or [`Players2d`](crate::Players2d) was used for the changes of both a server and a client.
    #[error("these `Players` hold a server's changes; give each client its own, made or cloned before any change")]
    BothEnds,
    /// The server was made from another protocol.
    #[error(transparent)]
    Net(#[from] surefoot_net::Error),
}

impl ChangeError {
    pub(super) fn settings(reason: impl ToString) -> Self {
        Self::Settings { reason: reason.to_string() }
    }
}
