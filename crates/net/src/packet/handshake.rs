use surefoot_wire::{BitReader, BitWriter};

use super::{Dropped, PacketType, TICK_PARTS, require};
use crate::ClientId;
use crate::limits::MAX_FIRST_TICK;
use crate::terms::{PeerTerms, Terms};

/// A client's first datagram. Its format and that of the refusal never change, so any two versions can say why they
/// do not match.
pub(crate) struct Hello {
    /// The client's uptime in microseconds, for the server to echo.
    pub(crate) stamp: u64,
    pub(crate) terms: PeerTerms,
}

/// The server's answer to a hello that matches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Welcome {
    pub(crate) stamp: u64,
    pub(crate) client: ClientId,
    /// The server's clock when the hello came, in ticks.
    pub(crate) clock: f64,
}

impl Hello {
    pub(crate) fn write(stamp: u64, terms: &Terms, max_datagram: usize, out: &mut BitWriter<'_>) {
        PacketType::Hello.write(out);
        out.write_u64(stamp);
        terms.write(max_datagram, out);
    }

    pub(crate) fn read(mut input: BitReader<'_>) -> Result<Self, Dropped> {
        let hello = Self { stamp: input.read_u64()?, terms: PeerTerms::read(&mut input)? };
        input.finish()?;
        Ok(hello)
    }
}

pub(crate) fn write_refusal(terms: &Terms, max_datagram: usize, out: &mut BitWriter<'_>) {
    PacketType::Refusal.write(out);
    terms.write(max_datagram, out);
}

impl Welcome {
    pub(crate) fn write(&self, out: &mut BitWriter<'_>) {
        PacketType::Welcome.write(out);
        for number in [self.stamp, self.client.0, (self.clock * TICK_PARTS) as u64] {
            out.write_u64(number);
        }
    }

    pub(crate) fn read(mut input: BitReader<'_>) -> Result<Self, Dropped> {
        let (stamp, client) = (input.read_u64()?, ClientId(input.read_u64()?));
        let clock = input.read_u64()? as f64 / TICK_PARTS;
        input.finish()?;
        require(clock <= 2.0 * MAX_FIRST_TICK as f64)?;
        Ok(Self { stamp, client, clock })
    }
}
