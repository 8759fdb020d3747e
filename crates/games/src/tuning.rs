use serde::{Deserialize, Serialize};
use surefoot::arena::ArenaSettings;
use surefoot::motion::{FirstPersonSettings, PlatformerSettings, ThirdPersonSettings};
use surefoot::net::{Server, Tick};
use surefoot::wire::Value;

/// How long before it takes effect a change is sent, in seconds. A client that hears of it later has to replay.
const NOTICE: f32 = 0.25;

/// The movement settings of all the games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tuning {
    /// Of the shooter.
    pub first_person: FirstPersonSettings,
    /// Of the shooter.
    pub third_person: ThirdPersonSettings,
    /// For tiles of 16.
    pub platformer: PlatformerSettings,
    /// Of blobs.
    pub arena: ArenaSettings,
}

impl Default for Tuning {
    /// The platformer has the preset with the most moves to show.
    fn default() -> Self {
        let (first_person, third_person, arena) = Default::default();
        Self { first_person, third_person, platformer: PlatformerSettings::agile(), arena }
    }
}

/// The tick for a change of settings. An empty match has nobody to warn.
pub(crate) fn tick_for_change(server: &Server<impl Value>) -> Tick {
    let notice = server.clients().next().map_or(0.0, |_| NOTICE * server.settings().tick_rate as f32);
    Tick(server.tick().0 + 1 + notice as u64)
}
