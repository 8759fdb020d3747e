//! A client's word on its corrections, for the server's counters. It gives totals, so loss only delays them.

use surefoot_wire::{BitReader, BitWriter};

use super::{Dropped, NUMBER_GROUP};
use crate::Corrections;

/// After a change, one packet in this many has the totals, this many times.
const EVERY: u8 = 4;
const REPEATS: u8 = 12;

#[derive(Debug, Default)]
pub(crate) struct CorrectionsReport {
    totals: Corrections,
    packets_left: u8,
}

impl CorrectionsReport {
    pub(crate) fn write(&mut self, totals: Corrections, out: &mut BitWriter<'_>) {
        let has_changed = std::mem::replace(&mut self.totals, totals) != totals;
        let next = self.packets_left.saturating_sub(1);
        // The rhythm stays, or a correction in every tick would put the totals in every packet.
        self.packets_left = if has_changed { EVERY * REPEATS + next % EVERY } else { next };
        let is_due = self.packets_left > 0 && self.packets_left.is_multiple_of(EVERY);
        out.write_bool(is_due);
        if is_due {
            let Corrections { late_input, interference, unexplained } = totals;
            for total in [late_input, interference, unexplained] {
                out.write_varint(total.min(u32::MAX.into()), NUMBER_GROUP);
            }
        }
    }
}

pub(crate) fn read_corrections(input: &mut BitReader<'_>) -> Result<Option<Corrections>, Dropped> {
    if !input.read_bool()? {
        return Ok(None);
    }
    let [late_input, interference, unexplained] = [(); 3].map(|()| input.read_varint(NUMBER_GROUP));
    Ok(Some(Corrections { late_input: late_input?, interference: interference?, unexplained: unexplained? }))
}
