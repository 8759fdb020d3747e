use crate::{ClientId, Entity, Settings, Tick};

/// What a game's step is told besides the state and the input.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The tick that the input belongs to. Ask the world about this tick and no other: a client replays old ticks,
    /// and the server runs a late input after its tick.
    pub tick: Tick,
    /// The length of a tick, in seconds.
    pub dt: f32,
    /// The entity that is being stepped.
    pub entity: Entity,
    /// The client whose input this is.
    pub owner: ClientId,
    /// Whether this client has run the tick before. Skip sounds and other effects then, but change the state alike.
    pub is_replay: bool,
}

impl Step {
    pub(crate) fn new(settings: &Settings, tick: Tick, entity: Entity, owner: ClientId) -> Self {
        Self { tick, dt: 1.0 / settings.tick_rate as f32, entity, owner, is_replay: false }
    }
}
