//! A row as its changes from the row before, which takes a bit for eight columns that have none.

use surefoot_wire::{BitReader, BitWriter};

use super::Malformed;

const COLUMNS_A_GROUP: usize = 8;
const VARINT_GROUP: u32 = 3;

/// How the difference in one column is written.
#[derive(Clone, Copy)]
pub(crate) enum Coding {
    Varint,
    /// For rows of which only the lowest byte counts.
    Byte,
    /// The new value itself, for a reader whose row may not be the writer's.
    Whole,
}

impl Coding {
    /// For a change by the game. Only an entity with an owner is simulated, and so can have diverged.
    pub(crate) fn of_set(has_owner: bool) -> Self {
        if has_owner { Self::Whole } else { Self::Varint }
    }

    /// Also turns `known` into `row`.
    pub(crate) fn write(self, known: &mut [u32], row: &[u32], out: &mut BitWriter<'_>) {
        for (known, row) in known.chunks_mut(COLUMNS_A_GROUP).zip(row.chunks(COLUMNS_A_GROUP)) {
            out.write_bool(known != row);
            if known == row {
                continue;
            }
            for (known, &value) in known.iter_mut().zip(row) {
                let change = value.wrapping_sub(std::mem::replace(known, value));
                out.write_bool(change != 0);
                match self {
                    _ if change == 0 => {}
                    Self::Varint => out.write_signed_varint(change.cast_signed().into(), VARINT_GROUP),
                    Self::Byte => out.write(change, u8::BITS),
                    Self::Whole => out.write(value, u32::BITS),
                }
            }
        }
    }

    pub(crate) fn read(self, row: &mut [u32], input: &mut BitReader<'_>) -> Result<(), Malformed> {
        for group in row.chunks_mut(COLUMNS_A_GROUP) {
            if !input.read_bool()? {
                continue;
            }
            for value in group {
                *value = match self {
                    _ if !input.read_bool()? => continue,
                    Self::Varint => value.wrapping_add(input.read_signed_varint(VARINT_GROUP)? as u32),
                    Self::Byte => (value.wrapping_add(input.read(u8::BITS)?) as u8).into(),
                    Self::Whole => input.read(u32::BITS)?,
                };
            }
        }
        Ok(())
    }
}
