//! A change as it travels.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use surefoot_collide::SolidId;
use surefoot_net::Tick;

use super::{ChangeError, Stage};

/// A scene keeps a move for each tick of four seconds, so each must be small. This is about 120 stops of a path.
const MAX_MOVE_BYTES: usize = 4096;

pub(super) type ChangeTo<S> = Change<<S as Stage>::Solid, <S as Stage>::Pose, <S as Stage>::Path>;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Change<Solid, Pose, Path> {
    /// Comes first on each connection, and undoes what an earlier one left.
    Begin,
    Settings {
        json: String,
        fingerprint: u64,
    },
    Add(SolidId, Solid),
    Remove(SolidId),
    Move(SolidId, Pose, Option<Path>),
    Teleport(SolidId, Pose),
}

/// What a change is about. Of two on one topic, the later makes the earlier needless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Begin,
    Settings,
    Arrival(SolidId),
    Motion(SolidId),
    Removal(SolidId),
}

impl<Solid, Pose, Path> Change<Solid, Pose, Path>
where
    Self: Serialize + DeserializeOwned,
{
    pub(super) fn encode(&self, tick: Tick) -> Result<Vec<u8>, ChangeError> {
        postcard::to_allocvec(&(self, tick.0)).map_err(|_| ChangeError::Malformed)
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<(Self, Tick), ChangeError> {
        let Ok(((change, tick), [])) = postcard::take_from_bytes(bytes) else { return Err(ChangeError::Malformed) };
        if matches!(change, Self::Move(..)) && bytes.len() > MAX_MOVE_BYTES {
            return Err(ChangeError::TooLarge { size: bytes.len(), limit: MAX_MOVE_BYTES, of: "a move and its path" });
        }
        Ok((change, Tick(tick)))
    }

    pub(super) fn topic(&self) -> Topic {
        match *self {
            Self::Begin => Topic::Begin,
            Self::Settings { .. } => Topic::Settings,
            Self::Add(solid, _) => Topic::Arrival(solid),
            Self::Remove(solid) => Topic::Removal(solid),
            Self::Move(solid, ..) | Self::Teleport(solid, _) => Topic::Motion(solid),
        }
    }
}

impl Topic {
    pub(super) fn solid(self) -> Option<SolidId> {
        match self {
            Self::Begin | Self::Settings => None,
            Self::Arrival(solid) | Self::Motion(solid) | Self::Removal(solid) => Some(solid),
        }
    }
}
