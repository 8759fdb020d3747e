use surefoot::arena::{Revision, Scatter};
use surefoot::net::{ClientId, Entity, Error, Server};

use super::{Blobs, Census, Input, Meals, Player};

/// The bytes of one message about pellets, which fit in a datagram.
const MESSAGE: usize = 1000;
/// While this many are on their way, further changes wait in the field itself, where they replace each other.
const MESSAGES_UNDER_WAY: usize = 32;

/// What the server keeps for one client.
#[derive(Debug)]
pub(super) struct Seat {
    pub(super) client: ClientId,
    pub(super) entity: Entity,
    /// A copy of that entity, to work on within a tick.
    pub(super) player: Player,
    pub(super) meals_entity: Entity,
    pub(super) eaten: Meals,
    /// What it had eaten at the last check, and must have digested by the next.
    due: Meals,
    pellets_sent: Revision,
}

impl Seat {
    pub(super) fn new(
        client: ClientId,
        player: Player,
        game: &Blobs,
        server: &mut Server<Input>,
    ) -> Result<Self, Error> {
        let (eaten, due, pellets_sent) = Default::default();
        let entity = server.spawn(game.players, Some(client), &player)?;
        let meals_entity = server.spawn(game.meals, Some(client), &eaten)?;
        Ok(Self { client, entity, player, meals_entity, eaten, due, pellets_sent })
    }

    /// What it has eaten and not yet grown by.
    pub(super) fn undigested(&self) -> f64 {
        self.eaten.claims().map(|claim| f64::from(self.player.digested.mass_to(claim))).sum()
    }

    pub(super) fn mass(&self) -> f64 {
        self.undigested() + self.player.state.iter().map(|(_, piece)| f64::from(piece.mass)).sum::<f64>()
    }

    /// Or a client could stay small and quick while it eats.
    pub(super) fn force_overdue_meals(&mut self, game: &Blobs, census: &mut Census) {
        let before = self.player.digested;
        for claim in std::mem::replace(&mut self.due, self.eaten).claims() {
            census.mass_out += f64::from(self.player.digest(claim, game.motor.rules()));
        }
        census.forced_meals += u64::from(self.player.digested != before);
    }

    /// What is not sent now is sent later, so a full queue loses nothing.
    pub(super) fn send_pellets(
        &mut self,
        field: &Scatter,
        game: &Blobs,
        server: &mut Server<Input>,
        bytes: &mut Vec<u8>,
    ) {
        while self.pellets_sent != field.revision() && server.pending(game.pellets, self.client) < MESSAGES_UNDER_WAY {
            bytes.clear();
            let reached = field.write_changes(self.pellets_sent, MESSAGE, bytes);
            if server.send(game.pellets, self.client, bytes).is_err() {
                break;
            }
            self.pellets_sent = reached;
        }
    }

    pub(super) fn has_all_pellets(&self, field: &Scatter, game: &Blobs, server: &Server<Input>) -> bool {
        self.pellets_sent == field.revision() && server.pending(game.pellets, self.client) == 0
    }
}
