use std::collections::VecDeque;

use crate::ids::Lineage;
use crate::limits::MAX_RECEIPTS;
use crate::packet::{Receipt, Receipts};
use crate::{Entity, Tick};

/// One client's predicted spawns that the server has made, until it has acknowledged hearing so.
#[derive(Debug, Default)]
pub(super) struct PendingReceipts {
    spawns: VecDeque<(Tick, Lineage, Entity)>,
    acknowledged: u64,
}

impl PendingReceipts {
    pub(super) fn has_room(&self) -> bool {
        self.spawns.len() < MAX_RECEIPTS
    }

    pub(super) fn push(&mut self, tick: Tick, lineage: Lineage, entity: Entity) {
        self.spawns.push_back((tick, lineage, entity));
    }

    /// Lists the `most` oldest, when no more can come up to tick `complete`. Returns where they end among all that there
    /// ever were.
    pub(super) fn list(&self, most: usize, complete: Tick, owned: &[Entity], outgoing: &mut Receipts) -> u64 {
        let before_omitted = self.spawns.iter().skip(most).map(|(tick, ..)| tick.0 - 1);
        outgoing.clear();
        outgoing.complete_through = Some(Tick(before_omitted.fold(complete.0, u64::min)));
        let receipt = |&(_, lineage, entity): &(Tick, Lineage, Entity)| Receipt {
            lineage,
            entity,
            is_held: owned.contains(&entity),
        };
        outgoing.list.extend(self.spawns.iter().take(most).map(receipt));
        self.acknowledged + outgoing.list.len() as u64
    }

    pub(super) fn acknowledge(&mut self, end: u64) {
        self.spawns.drain(..end.saturating_sub(self.acknowledged) as usize);
        self.acknowledged = self.acknowledged.max(end);
    }
}
