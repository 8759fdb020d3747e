/// What a transport has carried. Bytes are those of UDP payloads: IPv4 and UDP add 28 to each packet.
///
/// Of browsers it counts only what was `rejected`, which is their tokens, and the `send_failures`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TransportStats {
    /// Packets sent, with the transport's own handshake and keep-alives.
    pub packets_sent: u64,
    /// Their bytes.
    pub bytes_sent: u64,
    /// Packets received.
    pub packets_received: u64,
    /// Their bytes.
    pub bytes_received: u64,
    /// The sent packets that carried a datagram of the netcode.
    pub datagrams_sent: u64,
    /// The bytes that the transport added to those datagrams: 18 each for the first 256, then 19, and 20 after 65,536.
    pub overhead_bytes: u64,
    /// Received packets that were dropped as malformed, forged or repeated.
    pub rejected: u64,
    /// Packets that the operating system would not take. They count as lost.
    pub send_failures: u64,
}

impl TransportStats {
    pub(crate) fn count_datagram(&mut self, datagram: &[u8], packet: &[u8]) {
        self.datagrams_sent += 1;
        self.overhead_bytes += (packet.len() - datagram.len()) as u64;
    }
}
