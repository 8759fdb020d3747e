//! A field's changes as bytes.
//!
//! Each change is a 1, its slot, and whether a pellet is there. If so, whether its seed differs from that of the one
//! before, then any new seed, then the difference of their indices. A 0 ends the list.

use surefoot_wire::{BitReader, BitWriter};

use super::{Pellet, Revision, Scatter, ScatterError};

/// The bits of each group of a varint. Indices mostly follow each other.
const GROUP: u32 = 3;
const BEFORE_THE_FIRST: Pellet = Pellet { seed: 0, index: 0, slot: 0 };

impl Scatter {
    /// Where its history stands. A peer that has been sent this much has the same pellets.
    pub fn revision(&self) -> Revision {
        self.slots.revision()
    }

    /// Appends what has changed `since` to `bytes`, oldest first, and returns the revision that this brings a peer to.
    /// It stops within `most_bytes`, but takes at least one change, of up to 14 bytes.
    ///
    /// Send the bytes reliably and in order, and keep the revision only if they were accepted for sending. From the
    /// default revision it describes the whole field, for a late joiner. No backlog is longer than that.
    pub fn write_changes(&self, since: Revision, most_bytes: usize, bytes: &mut Vec<u8>) -> Revision {
        let (mut writer, mut last, mut reached) = (BitWriter::new(bytes), BEFORE_THE_FIRST, since);
        for (slot, revision) in self.slots.changed_since(since) {
            let (start, pellet) = (writer.mark(), self.slots.get(slot));
            writer.write_bool(true);
            writer.write(slot, self.slot_bits());
            writer.write_bool(pellet.is_some());
            if let Some(pellet) = pellet {
                writer.write_bool(pellet.seed != last.seed);
                if pellet.seed != last.seed {
                    writer.write(pellet.seed, 32);
                }
                writer.write_signed_varint(pellet.index.wrapping_sub(last.index).cast_signed().into(), GROUP);
                last = pellet;
            }
            if writer.bits_written() / 8 >= most_bytes && reached != since {
                writer.rewind(start);
                break;
            }
            reached = revision;
        }
        writer.write_bool(false);
        reached
    }

    /// Follows what another end's [`write_changes`](Self::write_changes) wrote. If it is refused, nothing changes.
    pub fn apply(&mut self, bytes: &[u8]) -> Result<(), ScatterError> {
        let bits = self.slot_bits();
        read(bytes, bits, |slot, _| self.check_slot(slot))?;
        read(bytes, bits, |slot, pellet| match pellet {
            Some(pellet) => self.adopt(pellet),
            None => {
                self.put(slot, None);
                Ok(())
            }
        })
    }

    fn slot_bits(&self) -> u32 {
        u32::BITS - self.slots.len().leading_zeros()
    }
}

fn read(
    bytes: &[u8],
    slot_bits: u32,
    mut each: impl FnMut(u32, Option<Pellet>) -> Result<(), ScatterError>,
) -> Result<(), ScatterError> {
    let (mut reader, mut last) = (BitReader::new(bytes), BEFORE_THE_FIRST);
    while reader.read_bool()? {
        let (slot, is_filled) = (reader.read(slot_bits)?, reader.read_bool()?);
        if is_filled {
            let seed = if reader.read_bool()? { reader.read(32)? } else { last.seed };
            last = Pellet { seed, index: last.index.wrapping_add(reader.read_signed_varint(GROUP)? as u32), slot };
        }
        each(slot, is_filled.then_some(last))?;
    }
    Ok(reader.finish()?)
}
