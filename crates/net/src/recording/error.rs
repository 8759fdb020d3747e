use std::{fmt, io};

use surefoot_wire::ReadError;

use crate::{Entity, Tick};

/// Why a recording cannot be read, or does not come out the same.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordingError {
    /// The file cannot be read.
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
    /// It does not start as a recording does.
    #[error("it is not a Surefoot recording")]
    NotARecording,
    /// A later release wrote it.
    #[error("it is of version {0}, which needs a later release of Surefoot")]
    Version(u32),
    /// It was cut off, or is damaged, before its first tick.
    #[error("its header is cut short or damaged")]
    Header,
    /// The second that starts after this tick holds what no server writes.
    #[error("it is damaged after tick {0}")]
    Damaged(Tick),
    /// It can be watched, but this protocol cannot simulate it. The text names what differs.
    #[error("it can be watched but not simulated, because {0}")]
    Incompatible(String),
    /// The game did not step this kind in a tick, or not in the order that the server did.
    #[error("in tick {tick} the server stepped the kind `{kind}`, which the replay has left out or stepped too early")]
    #[non_exhaustive]
    NotStepped {
        /// Its name.
        kind: String,
        /// The first tick without it.
        tick: Tick,
    },
    /// The simulation gives another result than the server had.
    #[error(transparent)]
    Diverged(Box<Divergence>),
}

/// Where a [`Replay`](crate::Replay) first differed from its recording.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The first tick after which the states differed.
    pub tick: Tick,
    /// The name of the kind of entity. Once in some hundred times, in a recording's last seconds, it cannot be told.
    pub kind: Option<String>,
    /// The path of the first field that differed then. `None` if the entities themselves did.
    pub field: Option<String>,
    /// A recording has values only in its full states. These are from the next, if the field still differs there.
    pub values: Option<DivergedValues>,
}

/// What one entity has in the field of a [`Divergence`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DivergedValues {
    /// That of the full state.
    pub tick: Tick,
    /// The first whose field differs.
    pub entity: Entity,
    /// The server's value.
    pub recorded: String,
    /// The replay's.
    pub simulated: String,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, kind, field, values } = self;
        write!(f, "it first differs at tick {tick}")?;
        match (kind, field) {
            (Some(kind), Some(field)) => write!(f, ", in `{field}` of a `{kind}`")?,
            (Some(kind), None) => write!(f, ", in which entities of `{kind}` there are")?,
            (None, _) => {}
        }
        values.iter().try_for_each(|DivergedValues { tick, entity, recorded, simulated }| {
            write!(f, "; by tick {tick} entity {entity} has {simulated}, where {recorded} was recorded")
        })
    }
}

impl std::error::Error for Divergence {}

/// Bytes that pass their checksum, and yet make no sense.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Malformed;

impl From<ReadError> for Malformed {
    fn from(_: ReadError) -> Self {
        Self
    }
}

pub(crate) fn require(well_formed: bool) -> Result<(), Malformed> {
    if well_formed { Ok(()) } else { Err(Malformed) }
}
