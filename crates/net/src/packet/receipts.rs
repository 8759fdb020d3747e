//! The server's answers to a client's predicted spawns. They follow the header of a snapshot's first datagram.

use surefoot_wire::{BitReader, BitWriter};

use super::{Dropped, NUMBER_GROUP, read_generation, require};
use crate::ids::Lineage;
use crate::limits::MAX_DATAGRAM;
use crate::{Entity, Tick};

const LAG_GROUP: u32 = 1;

/// A predicted spawn that the server made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Receipt {
    pub(crate) lineage: Lineage,
    pub(crate) entity: Entity,
    /// Whether the client still owns it.
    pub(crate) is_held: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Receipts {
    /// Any spawn up to this tick that is neither listed nor acknowledged was not made. `None` if nothing is said.
    pub(crate) complete_through: Option<Tick>,
    pub(crate) list: Vec<Receipt>,
}

impl Receipts {
    /// As many as leave a datagram room for more.
    pub(crate) fn most(datagram_bytes: usize) -> usize {
        datagram_bytes / 16
    }

    pub(crate) fn write(&self, input_run: Tick, out: &mut BitWriter<'_>) {
        out.write_bool(self.complete_through.is_some());
        let Some(through) = self.complete_through else { return };
        out.write_varint(input_run.0 - through.0, LAG_GROUP);
        for receipt in &self.list {
            out.write_bool(true);
            out.write(receipt.lineage.0, u32::BITS);
            out.write(receipt.entity.index.into(), u16::BITS);
            out.write_varint(receipt.entity.generation.into(), NUMBER_GROUP);
            out.write_bool(receipt.is_held);
        }
        out.write_bool(false);
    }

    pub(crate) fn read(&mut self, input_run: Tick, input: &mut BitReader<'_>) -> Result<(), Dropped> {
        self.clear();
        if !input.read_bool()? {
            return Ok(());
        }
        let through = input_run.0.checked_sub(input.read_varint(LAG_GROUP)?).ok_or(Dropped::Malformed)?;
        self.complete_through = Some(Tick(through));
        while input.read_bool()? {
            require(self.list.len() < Self::most(MAX_DATAGRAM))?;
            let lineage = Lineage(input.read(u32::BITS)?);
            let entity = Entity { index: input.read(u16::BITS)? as u16, generation: read_generation(input)? };
            self.list.push(Receipt { lineage, entity, is_held: input.read_bool()? });
        }
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.complete_through = None;
        self.list.clear();
    }
}
