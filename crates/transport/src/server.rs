use std::collections::BTreeMap;
use std::fmt;
use std::net::SocketAddr;
use std::time::Duration;

use surefoot_net::wire::Value;
use surefoot_net::{ClientId, Server};

use crate::porter::{Arrival, Porter};
use crate::socket::{MAX_PACKETS_PER_RECEIVE, Socket, receive_buffer};
use crate::stopwatch::Stopwatch;
use crate::{Error, Key, TransportStats};

/// renetcode searches all its clients to see whether one needs a keep-alive, so it is asked only after this much silence.
const SILENCE: Duration = Duration::from_millis(100);

/// Who may connect to a [`UdpServer`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Admission {
    /// Anyone, under any id, and an eavesdropper can read the traffic. For development and trusted networks.
    Open,
    /// Those with a [`Token`](crate::Token) from `key`. [`Admission::tokens`] makes it.
    #[non_exhaustive]
    Tokens {
        /// The key that tokens are issued with.
        key: Key,
        /// The address that tokens name, if not the bound one.
        public_address: Option<SocketAddr>,
    },
}

impl Admission {
    /// Admits those with a token from `key`. Give the address that tokens name, where that is not the bound one: behind a
    /// NAT, or bound to `0.0.0.0`.
    pub fn tokens(key: Key, public_address: Option<SocketAddr>) -> Self {
        Self::Tokens { key, public_address }
    }
}

/// Carries a [`Server`]'s datagrams over one UDP socket, for up to 1,024 clients. Dropping it tells them goodbye.
pub struct UdpServer {
    porter: Porter,
    socket: Socket,
    buffer: Vec<u8>,
    stopwatch: Stopwatch,
    /// The clients that this transport has connected to the server, each with the start of its silence.
    clients: BTreeMap<ClientId, Duration>,
    #[cfg(feature = "webtransport")]
    browsers: Option<crate::web::Browsers>,
}

impl UdpServer {
    /// The most clients that it carries over UDP at one time.
    #[doc(hidden)]
    pub const MAX_CLIENTS: usize = 1024;

    /// Listens on `address`. Port 0 takes any free port.
    ///
    /// The wall clock is read here, once, to judge when tokens expire. After that only `now` moves time.
    pub fn bind(address: SocketAddr, admission: Admission) -> Result<Self, Error> {
        let socket = Socket::bind(address)?;
        socket.widen();
        Ok(Self {
            porter: Porter::new(admission, socket.local),
            socket,
            buffer: receive_buffer(),
            stopwatch: Stopwatch::default(),
            clients: BTreeMap::new(),
            #[cfg(feature = "webtransport")]
            browsers: None,
        })
    }

    /// Also takes up to 1,024 browsers, over WebTransport on a second UDP address, which it returns. They are admitted by
    /// the same tokens, and [`receive`](Self::receive) and [`send`](Self::send) serve them too.
    ///
    /// It starts a thread for QUIC. A second call is an error. Needs the feature `webtransport`.
    #[cfg(feature = "webtransport")]
    pub fn accept_browsers(
        &mut self,
        address: SocketAddr,
        certificate: &crate::Certificate,
    ) -> Result<SocketAddr, Error> {
        if self.browsers.is_some() {
            return Err(Error::Bind(address, std::io::Error::other("this server takes browsers already")));
        }
        Ok(self.browsers.insert(crate::web::Browsers::listen(address, certificate)?).local_addr())
    }

    /// Gives `server` the connections, disconnections and datagrams that have come.
    pub fn receive<I: Value>(&mut self, now: Duration, server: &mut Server<I>) -> Result<(), Error> {
        // Before a UDP client can take the id of a browser that the game has just dropped.
        #[cfg(feature = "webtransport")]
        self.browsers.iter_mut().for_each(|browsers| browsers.close_ended(server));
        self.porter.advance(self.stopwatch.lap(now), server.settings().max_clients);
        for _ in 0..MAX_PACKETS_PER_RECEIVE {
            let Some((packet, from)) = self.socket.receive(&mut self.buffer)? else { break };
            match self.porter.receive(from, packet) {
                Arrival::Datagram(client, datagram) => server.handle_datagram(now, ClientId(client), datagram),
                Arrival::Rejected => self.socket.stats.rejected += 1,
                Arrival::KeepAlive => {}
                Arrival::Answer(answer) => self.socket.send(&answer, from),
                Arrival::Connected(client, greeting) => {
                    self.socket.send(&greeting, from);
                    match server.connect(ClientId(client)) {
                        Ok(()) => drop(self.clients.insert(ClientId(client), Duration::ZERO)),
                        Err(_) => self.porter.disconnect(client, |packet, to| self.socket.send_goodbye(packet, to)),
                    }
                }
                Arrival::Left(client) => {
                    if self.clients.remove(&ClientId(client)).is_some() {
                        server.disconnect(ClientId(client));
                    }
                }
            }
        }
        #[cfg(feature = "webtransport")]
        if let Some(browsers) = &mut self.browsers {
            browsers.receive(now, server, &mut self.porter, &mut self.socket.stats);
        }
        Ok(())
    }

    /// Sends `server`'s datagrams to the clients of this socket, and closes the connections that it has ended.
    pub fn send<I: Value>(&mut self, server: &mut Server<I>) {
        #[cfg(feature = "webtransport")]
        if let Some(browsers) = &mut self.browsers {
            browsers.send(server, &mut self.socket.stats);
        }
        let (now, Self { porter, socket, clients, .. }) = (self.porter.now(), self);
        clients.retain(|&client, silent_since| {
            while let Some(datagram) = server.poll_datagram(client) {
                porter.seal(client.0, datagram, |packet, to| {
                    socket.stats.count_datagram(datagram, packet);
                    socket.send(packet, to);
                    *silent_since = now;
                });
            }
            if !server.is_connected(client) {
                porter.disconnect(client.0, |packet, to| socket.send_goodbye(packet, to));
            } else if now - *silent_since >= SILENCE {
                *silent_since = now;
                if !porter.keep_alive(client.0, |packet, to| socket.send(packet, to)) {
                    server.disconnect(client);
                }
            }
            server.is_connected(client)
        });
    }

    /// The address that the socket is bound to.
    pub fn local_addr(&self) -> SocketAddr {
        self.socket.local
    }

    /// The counters so far.
    pub fn stats(&self) -> TransportStats {
        self.socket.stats
    }
}

impl Drop for UdpServer {
    fn drop(&mut self) {
        for client in self.clients.keys() {
            self.porter.disconnect(client.0, |packet, to| self.socket.send_goodbye(packet, to));
        }
    }
}

impl fmt::Debug for UdpServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UdpServer").field("address", &self.socket.local).finish_non_exhaustive()
    }
}
