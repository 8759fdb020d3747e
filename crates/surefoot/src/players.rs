//! Where movement meets netcode.

use surefoot_collide::World;
use surefoot_motion::{Command, Events, FirstPerson, FirstPersonState, SIMULATION_REVISION};
use surefoot_net::{Error, Kind, Protocol, Step};
use surefoot_wire::Value;

/// Characters as a predicted kind of entity: a controller and a world, which the handshake compares.
///
/// Make it in the same way on the server and on each client, and call [`step`](Self::step) from both.
#[derive(Clone, Debug)]
pub struct Players {
    controller: FirstPerson,
    world: World,
    kind: Kind<FirstPersonState>,
}

impl Players {
    /// Adds the kind `player` to a protocol, with fingerprints of the controller and the world.
    pub fn new(protocol: &mut Protocol<impl Value>, controller: FirstPerson, world: World) -> Result<Self, Error> {
        protocol.add_fingerprint("movement revision", SIMULATION_REVISION.to_le_bytes())?;
        protocol.add_fingerprint("tunables", controller.fingerprint().to_le_bytes())?;
        protocol.add_fingerprint("level", world.fingerprint().to_le_bytes())?;
        Ok(Self { kind: protocol.add_kind("player")?, controller, world })
    }

    /// The kind of entity, for spawning, stepping and drawing.
    pub fn kind(&self) -> Kind<FirstPersonState> {
        self.kind
    }

    /// The controller.
    pub fn controller(&self) -> &FirstPerson {
        &self.controller
    }

    /// Moves one character through one tick.
    pub fn step(&self, state: &mut FirstPersonState, command: &Command, _step: &Step) -> Events {
        self.controller.step(state, *command, &self.world)
    }
}
