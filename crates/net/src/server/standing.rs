use super::peer::Player;
use super::world::World;
use crate::ids::Frame;
use crate::packet::Receipts;
use crate::{Entity, Tick};

/// Where a client stood at the capture, which its snapshot must tell even if it is built some ticks later.
#[derive(Debug, Default)]
pub(super) struct Standing {
    /// `NEVER` for a client that has joined since.
    pub(super) frame: Frame,
    pub(super) input_run: Tick,
    /// The first snapshot after the latest guess.
    pub(super) guessed: Frame,
    pub(super) owned: Vec<Entity>,
    /// Those of them that had not been stepped through all inputs that were run, and by how many.
    behind: Vec<(Entity, u8)>,
    pub(super) receipts: Receipts,
    /// Where they end among all that there ever were.
    pub(super) receipts_end: u64,
}

impl Standing {
    pub(super) fn behind(&self, entity: Entity) -> u8 {
        self.behind.iter().find(|&&(late, _)| late == entity).map_or(0, |&(_, inputs)| inputs)
    }
}

impl Player {
    pub(super) fn note_standing(&mut self, world: &World, frame: Frame) {
        let Self { standing, inputs, owned, receipts, budget, .. } = self;
        (standing.frame, standing.input_run, standing.guessed) = (frame, inputs.last_run(), inputs.guessed);
        standing.owned.clone_from(owned);
        let behind = owned.iter().filter_map(|&entity| Some((entity, inputs.behind(world.get(entity)?.owed))));
        standing.behind.clear();
        standing.behind.extend(behind.filter(|&(_, inputs)| inputs > 0));
        // A spawn that is still owed ticks may spawn more in them.
        let behind = standing.behind.iter().map(|&(_, inputs)| inputs).max().unwrap_or(0);
        let complete = Tick(standing.input_run.0 - u64::from(behind));
        standing.receipts_end =
            receipts.list(Receipts::most(budget.max_datagram), complete, owned, &mut standing.receipts);
    }
}
