//! The part of a netcode.io packet that comes before its authentication.

const TAG_BYTES: usize = 16;

/// Whether renetcode can safely be given `packet`. Version 2.0 trusts the prefix byte before it authenticates, and
/// panics on a sequence number that is too long, too large, or leaves no room for the tag.
pub(crate) fn is_well_framed(packet: &[u8]) -> bool {
    let Some((prefix, rest)) = packet.split_first() else { return false };
    let sequence_bytes = usize::from(prefix >> 4);
    rest.len() >= sequence_bytes + TAG_BYTES && (sequence_bytes < 8 || sequence_bytes == 8 && rest[7] < u8::MAX)
}

/// The first bytes after the sequence number. renetcode answers a keep-alive and a forgery alike, with nothing, but
/// decrypts only an authentic packet in place. So these bytes tell them apart, for the counters.
pub(crate) fn body_start(packet: &[u8]) -> Option<[u8; 8]> {
    let (prefix, rest) = packet.split_first()?;
    rest.get(usize::from(prefix >> 4)..)?.first_chunk().copied()
}
