use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};

use crate::{Error, TransportStats};

/// A flood cannot keep one `receive` for more than a part of a tick.
pub(crate) const MAX_PACKETS_PER_RECEIVE: usize = 4096;
/// Some ticks of packets from the most clients, as the system counts them.
const SERVER_BUFFER_BYTES: usize = 4 << 20;
/// Nothing acknowledges a goodbye, so it is said several times.
const GOODBYES: usize = 4;

/// Room for any UDP payload, since Windows reports a larger one as an error of the socket.
pub(crate) fn receive_buffer() -> Vec<u8> {
    vec![0; 1 << 16]
}

/// A non-blocking socket that counts what passes.
#[derive(Debug)]
pub(crate) struct Socket {
    udp: UdpSocket,
    pub(crate) local: SocketAddr,
    pub(crate) stats: TransportStats,
}

impl Socket {
    pub(crate) fn bind(address: SocketAddr) -> Result<Self, Error> {
        let open = || {
            let udp = UdpSocket::bind(address)?;
            udp.set_nonblocking(true)?;
            Ok(Self { local: udp.local_addr()?, udp, stats: TransportStats::default() })
        };
        open().map_err(|cause| Error::Bind(address, cause))
    }

    /// The system gives what it allows, which on Linux is `net.core.rmem_max`.
    pub(crate) fn widen(&self) {
        let socket = socket2::SockRef::from(&self.udp);
        _ = (socket.set_recv_buffer_size(SERVER_BUFFER_BYTES), socket.set_send_buffer_size(SERVER_BUFFER_BYTES));
    }

    pub(crate) fn send(&mut self, packet: &[u8], to: SocketAddr) {
        self.stats.packets_sent += 1;
        self.stats.bytes_sent += packet.len() as u64;
        self.stats.send_failures += u64::from(self.udp.send_to(packet, to).is_err());
    }

    pub(crate) fn send_goodbye(&mut self, packet: &[u8], to: SocketAddr) {
        (0..GOODBYES).for_each(|_| self.send(packet, to));
    }

    /// The next packet and its sender, or `None` if none is waiting.
    pub(crate) fn receive<'a>(&mut self, buffer: &'a mut [u8]) -> Result<Option<(&'a mut [u8], SocketAddr)>, Error> {
        for _ in 0..MAX_PACKETS_PER_RECEIVE {
            match self.udp.recv_from(buffer) {
                Ok((length, from)) => {
                    self.stats.packets_received += 1;
                    self.stats.bytes_received += length as u64;
                    return Ok(Some((&mut buffer[..length], from)));
                }
                Err(error) => match error.kind() {
                    ErrorKind::WouldBlock => break,
                    // These are about an earlier packet to a peer that has gone, and not about this socket.
                    ErrorKind::ConnectionReset | ErrorKind::ConnectionRefused | ErrorKind::Interrupted => {}
                    _ => return Err(Error::Receive(error)),
                },
            }
        }
        Ok(None)
    }
}
