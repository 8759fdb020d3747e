//! The part of a netcode.io packet that comes before its authentication.

use std::net::SocketAddr;
use std::time::Duration;

use renetcode::{ClientAuthentication, NetcodeClient};

use crate::Key;
use crate::token::PROTOCOL_ID;

const TAG_BYTES: usize = 16;
/// A request is a prefix of 0, this, the protocol's id, when the token expires, a nonce, and the token's sealed part.
const VERSION: &[u8; 13] = b"NETCODE 1.02\0";
const REQUEST_BYTES: usize = 1 + VERSION.len() + 8 + 8 + 24 + 1024;

/// A client's first packet, which shows its token.
#[derive(Clone)]
pub(crate) struct Request(Box<[u8; REQUEST_BYTES]>);

/// Tells tokens apart, and sorts them by their end. renetcode authenticates both parts before it answers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TokenId {
    /// In seconds since 1970.
    pub(crate) expires: u64,
    tag: [u8; TAG_BYTES],
}

impl Request {
    /// Whether renetcode would take `packet` for a request.
    pub(crate) fn is_one(packet: &[u8]) -> bool {
        packet.first().is_some_and(|prefix| prefix & 0xf == 0)
    }

    pub(crate) fn read(packet: &[u8]) -> Option<Self> {
        packet.get(1..)?.strip_prefix(VERSION)?.strip_prefix(&PROTOCOL_ID.to_le_bytes())?;
        Some(Self(Box::new(packet.try_into().ok()?)))
    }

    /// A valid one, for an id that nobody has.
    pub(crate) fn of_nobody(key: &Key, server: SocketAddr, now: Duration) -> Option<Self> {
        let connect_token = key.issue_to_anyone(server, now).ok()?.0;
        let mut client = NetcodeClient::new(now, ClientAuthentication::Secure { connect_token }).ok()?;
        Self::read(client.update(Duration::ZERO)?.0)
    }

    pub(crate) fn token(&self) -> TokenId {
        let expires = u64::from_le_bytes(std::array::from_fn(|place| self.0[1 + VERSION.len() + 8 + place]));
        TokenId { expires, tag: std::array::from_fn(|place| self.0[REQUEST_BYTES - TAG_BYTES + place]) }
    }

    pub(crate) fn to_bytes(&self) -> [u8; REQUEST_BYTES] {
        *self.0
    }
}

/// Of a well-framed packet. It is also the packet's nonce.
pub(crate) fn sequence(packet: &[u8]) -> u64 {
    packet[1..][..usize::from(packet[0] >> 4)].iter().rfold(0, |sequence, &byte| sequence << 8 | u64::from(byte))
}

/// What renetcode has decrypted in place, which is `length` bytes.
pub(crate) fn body(packet: &[u8], length: usize) -> &[u8] {
    &packet[packet.len() - TAG_BYTES - length..][..length]
}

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
