use std::collections::VecDeque;

use surefoot_wire::BitWriter;

use crate::ids::Lineage;
use crate::limits::MAX_RECEIPTS;
use crate::packet::{Receipt, Receipts};
use crate::{Entity, Tick};

/// One client's predicted spawns that the server has made, until it has acknowledged hearing so.
#[derive(Debug, Default)]
pub(super) struct PendingReceipts {
    spawns: VecDeque<(Tick, Lineage, Entity)>,
    acknowledged: u64,
    outgoing: Receipts,
}

impl PendingReceipts {
    pub(super) fn has_room(&self) -> bool {
        self.spawns.len() < MAX_RECEIPTS
    }

    pub(super) fn push(&mut self, tick: Tick, lineage: Lineage, entity: Entity) {
        self.spawns.push_back((tick, lineage, entity));
    }

    /// Writes the `most` oldest, and returns where they end among all that there ever were.
    pub(super) fn write(
        &mut self,
        most: usize,
        input_run: Tick,
        behind: u8,
        owned: &[Entity],
        out: &mut BitWriter<'_>,
    ) -> u64 {
        let before_omitted = self.spawns.iter().skip(most).map(|(tick, ..)| tick.0 - 1);
        self.outgoing.clear();
        self.outgoing.complete_through = Some(Tick(before_omitted.fold(input_run.0 - u64::from(behind), u64::min)));
        let receipt = |&(_, lineage, entity): &(Tick, Lineage, Entity)| Receipt {
            lineage,
            entity,
            is_held: owned.contains(&entity),
        };
        self.outgoing.list.extend(self.spawns.iter().take(most).map(receipt));
        self.outgoing.write(input_run, out);
        self.acknowledged + self.outgoing.list.len() as u64
    }

    pub(super) fn acknowledge(&mut self, end: u64) {
        self.spawns.drain(..end.saturating_sub(self.acknowledged) as usize);
        self.acknowledged = self.acknowledged.max(end);
    }
}
