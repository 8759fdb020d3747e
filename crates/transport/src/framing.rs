//! The part of a netcode.io packet that comes before its authentication.

const KEEP_ALIVE: u8 = 4;
const PAYLOAD: u8 = 5;
const TAG_BYTES: usize = 16;

/// Whether renetcode can safely be given `packet`. Version 2.0 trusts the prefix byte before it authenticates, and
/// panics on a sequence number that is too long, too large, or leaves no room for the tag.
pub(crate) fn is_well_framed(packet: &[u8]) -> bool {
    let Some((prefix, rest)) = packet.split_first() else { return false };
    let sequence_bytes = usize::from(prefix >> 4);
    rest.len() >= sequence_bytes + TAG_BYTES && (sequence_bytes < 8 || sequence_bytes == 8 && rest[7] < u8::MAX)
}

pub(crate) fn is_keep_alive(packet: &[u8]) -> bool {
    packet_type(packet) == Some(KEEP_ALIVE)
}

pub(crate) fn is_payload(packet: &[u8]) -> bool {
    packet_type(packet) == Some(PAYLOAD)
}

fn packet_type(packet: &[u8]) -> Option<u8> {
    packet.first().map(|prefix| prefix & 0xf)
}
