use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use renetcode::{ClientAuthentication, NetcodeClient};
use surefoot_net::wire::Value;
use surefoot_net::{Client, Conditions, Link, Status};

use crate::framing::{body_start, is_well_framed};
use crate::socket::{MAX_PACKETS_PER_RECEIVE, Socket, receive_buffer};
use crate::stopwatch::Stopwatch;
use crate::{CloseReason, Error, Token, TransportStats};

/// Carries a [`Client`]'s datagrams over a UDP socket of its own. Dropping it tells the server goodbye.
pub struct UdpClient {
    netcode: NetcodeClient,
    socket: Socket,
    buffer: Vec<u8>,
    stopwatch: Stopwatch,
    up: Option<Link>,
    down: Option<Link>,
    /// Why the client ended it, which the layer below cannot know.
    given_up: Option<CloseReason>,
}

impl UdpClient {
    /// Starts to connect to the server that `token` names.
    pub fn connect(token: &Token) -> Result<Self, Error> {
        let authentication = ClientAuthentication::Secure { connect_token: token.0.clone() };
        let netcode = NetcodeClient::new(Duration::ZERO, authentication).map_err(Error::token)?;
        let local = match netcode.server_addr().ip() {
            // Talking to this machine needs no port that others can reach.
            loopback if loopback.is_loopback() => loopback,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = Socket::bind(SocketAddr::new(local, 0))?;
        Ok(Self {
            netcode,
            socket,
            buffer: receive_buffer(),
            stopwatch: Stopwatch::default(),
            up: None,
            down: None,
            given_up: None,
        })
    }

    /// Starts to connect, under a random id, to a server with [`Admission::Open`](crate::Admission::Open).
    pub fn connect_open(server: SocketAddr) -> Result<Self, Error> {
        Self::connect(&Token::for_open_server(server)?)
    }

    /// Puts a simulated [`Link`] each way in front of the socket. Packets leave a link only in `receive` and `send`,
    /// so the delays are as fine as those calls are frequent.
    ///
    /// A later call changes only the conditions, and what is on its way still arrives.
    pub fn simulate(&mut self, up: Conditions, down: Conditions, seed: u64) -> Result<(), Error> {
        // Made first, so that a refusal of either changes neither.
        let fresh = (Link::new(up, seed)?, Link::new(down, !seed)?);
        self.up.get_or_insert(fresh.0).set_conditions(up)?;
        self.down.get_or_insert(fresh.1).set_conditions(down)?;
        Ok(())
    }

    /// Gives `client` the datagrams that have come, and disconnects it if the server has said goodbye or is full.
    pub fn receive<I: Value>(&mut self, now: Duration, client: &mut Client<I>) -> Result<(), Error> {
        for _ in 0..MAX_PACKETS_PER_RECEIVE {
            let Some((packet, from)) = self.socket.receive(&mut self.buffer)? else { break };
            if from != self.netcode.server_addr() || !is_well_framed(packet) {
                self.socket.stats.rejected += 1;
            } else if let Some(down) = &mut self.down {
                down.send(now, packet);
            } else {
                open(&mut self.netcode, packet, now, client, &mut self.socket.stats);
            }
        }
        while let Some(delayed) = self.down.as_mut().and_then(|down| down.receive(now)) {
            let packet = &mut self.buffer[..delayed.len()];
            packet.copy_from_slice(delayed);
            open(&mut self.netcode, packet, now, client, &mut self.socket.stats);
        }
        if self.netcode.is_disconnected() {
            client.disconnect();
        }
        Ok(())
    }

    /// Sends all of `client`'s datagrams, and closes the connection if the client has ended it.
    pub fn send<I: Value>(&mut self, now: Duration, client: &mut Client<I>) {
        if client.status().is_over() {
            self.given_up = self.close_reason().or(match client.status() {
                Status::TimedOut if self.netcode.is_connected() => Some(CloseReason::TimedOut),
                Status::TimedOut => Some(CloseReason::NoAnswer),
                Status::Refused(_) => Some(CloseReason::Refused),
                _ => None,
            });
            return self.close();
        }
        let server = self.netcode.server_addr();
        let mut transmit = |socket: &mut Socket, packet: &[u8]| match &mut self.up {
            Some(up) => up.send(now, packet),
            None => socket.send(packet, server),
        };
        if let Some((packet, _)) = self.netcode.update(self.stopwatch.lap(now)) {
            transmit(&mut self.socket, packet);
        }
        while self.netcode.is_connected()
            && let Some(datagram) = client.poll_datagram(now)
            && let Ok((_, packet)) = self.netcode.generate_payload_packet(datagram)
        {
            self.socket.stats.count_datagram(datagram, packet);
            transmit(&mut self.socket, packet);
        }
        while let Some(packet) = self.up.as_mut().and_then(|up| up.receive(now)) {
            self.socket.send(packet, server);
        }
    }

    /// Why the transport's connection ended, once it has.
    pub fn close_reason(&self) -> Option<CloseReason> {
        self.given_up.or(self.netcode.disconnect_reason().map(CloseReason::of))
    }

    /// The counters so far. They are taken at the socket, so they leave out what a simulated link lost on the way up.
    pub fn stats(&self) -> TransportStats {
        self.socket.stats
    }

    fn close(&mut self) {
        if !self.netcode.is_disconnected()
            && let Ok((server, packet)) = self.netcode.disconnect()
        {
            self.socket.send_goodbye(packet, server);
        }
    }
}

/// Decrypts a packet, and hands over the datagram in it if there is one.
fn open<I: Value>(
    netcode: &mut NetcodeClient,
    packet: &mut [u8],
    now: Duration,
    client: &mut Client<I>,
    stats: &mut TransportStats,
) {
    let (sealed, was_over) = (body_start(packet), netcode.is_disconnected());
    match netcode.process_packet(packet) {
        Some(datagram) => client.handle_datagram(now, datagram),
        // A goodbye has no body, and shows only in its effect.
        None => stats.rejected += u64::from(body_start(packet) == sealed && netcode.is_disconnected() == was_over),
    }
}

impl Drop for UdpClient {
    fn drop(&mut self) {
        self.close();
    }
}

impl fmt::Debug for UdpClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UdpClient").field("server", &self.netcode.server_addr()).finish_non_exhaustive()
    }
}
