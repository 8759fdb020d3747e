use surefoot_wire::{BitReader, BitWriter};

use super::{Dropped, PacketType, TICK_PARTS, read_short, require, write_short};
use crate::ids::Frame;
use crate::{Settings, Tick};

/// What every datagram of a snapshot starts with, so that each decodes alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SnapshotHeader {
    /// Counts the datagrams to this client, from 1.
    pub(crate) sequence: u64,
    pub(crate) frame: Frame,
    /// The last of the client's inputs that was run or guessed. Its entities' states are those after this tick.
    pub(crate) input_run: Tick,
    /// The newest input that has arrived.
    pub(crate) input_received: Tick,
    /// Whether any before it is still waited for.
    pub(crate) has_gap: bool,
    /// How many ticks early the newest arrived.
    pub(crate) margin: f64,
    /// Whether the budget held anything back.
    pub(crate) starved: bool,
}

impl SnapshotHeader {
    pub(crate) fn tick(&self, settings: &Settings) -> u64 {
        settings.tick_of(self.frame)
    }

    pub(crate) fn write(&self, settings: &Settings, out: &mut BitWriter<'_>) {
        let tick = self.tick(settings);
        PacketType::Snapshot.write(out);
        write_short(self.sequence, out);
        write_short(self.frame.0, out);
        out.write_varint(tick - self.input_run.0, 2);
        out.write_signed_varint(self.input_received.0 as i64 - tick as i64, 4);
        out.write_signed_varint((self.margin * TICK_PARTS) as i64, 8);
        out.write_bool(self.has_gap);
        out.write_bool(self.starved);
    }

    /// Reads a header whose counters lie near `sequence` and `frame`.
    pub(crate) fn read(
        settings: &Settings,
        sequence: u64,
        frame: Frame,
        input: &mut BitReader<'_>,
    ) -> Result<Self, Dropped> {
        let (sequence, frame) = (read_short(sequence, input)?, Frame(read_short(frame.0, input)?));
        let tick = settings.tick_of(frame);
        let waiting = input.read_varint(2)?;
        require(sequence > 0 && frame > Frame::NEVER && waiting <= settings.wait_ticks().min(tick))?;
        let input_received = Tick(tick.checked_add_signed(input.read_signed_varint(4)?).ok_or(Dropped::Malformed)?);
        let margin = i32::try_from(input.read_signed_varint(8)?).map_err(|_| Dropped::Malformed)?;
        Ok(Self {
            sequence,
            frame,
            input_run: Tick(tick - waiting),
            input_received,
            margin: f64::from(margin) / TICK_PARTS,
            has_gap: input.read_bool()?,
            starved: input.read_bool()?,
        })
    }
}
