//! Stands in front of renetcode's server, and does what version 2.0 leaves undone.
//!
//! - It admits a token once. renetcode forgets all but the last 2,048, and lets the same address use one again.
//! - It gives up on a handshake that stalls. renetcode keeps its place until the token expires.
//! - It keeps a connection from using a nonce twice. renetcode numbers its challenges from 0, and then the connection's
//!   packets from 0 again, under the same key.
//! - It drops a stranger's packets unread, but for a few requests.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use renetcode::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};

use crate::framing::{Request, TokenId, body, body_start, is_well_framed, sequence};
use crate::quota::{MAX_REQUESTS, Quota};
use crate::token::{PROTOCOL_ID, unix_time};
use crate::{Admission, Key, UdpServer};

/// Of handshakes under way, which is half of what renetcode has room for, and of the time that each may take.
const MAX_HANDSHAKES: usize = 2048;
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// Of one [`Quota`]. A client repeats its request every 250 ms.
const REQUEST_PERIOD: Duration = Duration::from_millis(100);
/// Of those that have been shown and have not expired.
const MAX_TOKENS: usize = 1 << 18;
/// To one token.
const MAX_ANSWERS: usize = 128;

pub(crate) struct Porter {
    netcode: NetcodeServer,
    /// What it takes to make a token that renetcode accepts.
    door: (Key, SocketAddr),
    /// An open server's traffic is no secret, and its clients make their own tokens.
    tokens: Option<BTreeMap<TokenId, Shown>>,
    handshakes: BTreeMap<SocketAddr, Handshake>,
    /// Each with the nonces that it has yet to skip.
    connections: BTreeMap<SocketAddr, Vec<u64>>,
    /// With the start of its period.
    quota: (Quota, Duration),
}

/// A token that has been answered.
#[derive(Default)]
struct Shown {
    nonces: Vec<u64>,
    is_spent: bool,
}

struct Handshake {
    request: Request,
    since: Duration,
}

/// What a packet has led to. The bytes of an answer are to be sent back.
pub(crate) enum Arrival<'a> {
    Rejected,
    KeepAlive,
    Answer(Vec<u8>),
    Connected(u64, Vec<u8>),
    Datagram(u64, &'a [u8]),
    Left(u64),
}

impl Porter {
    pub(crate) fn new(admission: Admission, bound: SocketAddr) -> Self {
        let (authentication, door, tokens) = match admission {
            Admission::Open => (ServerAuthentication::Unsecure, (Key::OF_OPEN_SERVERS, bound), None),
            Admission::Tokens { key, public_address } => (
                ServerAuthentication::Secure { private_key: key.to_bytes() },
                (key, public_address.unwrap_or(bound)),
                Some(BTreeMap::new()),
            ),
        };
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: unix_time(),
            max_clients: UdpServer::MAX_CLIENTS,
            protocol_id: PROTOCOL_ID,
            public_addresses: vec![door.1],
            authentication,
        });
        let (handshakes, connections, quota) = Default::default();
        Self { netcode, door, tokens, handshakes, connections, quota }
    }

    pub(crate) fn now(&self) -> Duration {
        self.netcode.current_time()
    }

    pub(crate) fn advance(&mut self, elapsed: Duration, max_clients: usize) {
        self.netcode.set_max_clients(max_clients);
        self.netcode.update(elapsed);
        let now = self.now();
        if now - self.quota.1 >= REQUEST_PERIOD {
            self.quota = (Quota::default(), now);
            while let Some(oldest) = self.tokens.as_mut().and_then(BTreeMap::first_entry)
                && oldest.key().expires < now.as_secs()
            {
                oldest.remove();
            }
            self.give_up_handshakes();
        }
    }

    pub(crate) fn receive<'a>(&mut self, from: SocketAddr, packet: &'a mut [u8]) -> Arrival<'a> {
        if !is_well_framed(packet) {
            return Arrival::Rejected;
        } else if Request::is_one(packet) {
            return self.hear(from, |_| Request::read(packet));
        } else if !self.connections.contains_key(&from) {
            if !self.may_respond(from) {
                return Arrival::Rejected;
            } else if self.netcode.connected_clients() >= self.netcode.max_clients() {
                // It has filled up since the challenge, and renetcode says so only to a request.
                return self.hear(from, |porter| Some(porter.handshakes.get(&from)?.request.clone()));
            }
        }
        let sealed = body_start(packet);
        let (client, length) = match self.netcode.process_packet(from, packet) {
            ServerResult::Payload { client_id, payload } => (client_id, payload.len()),
            ServerResult::PacketToSend { .. } | ServerResult::None => {
                return if body_start(packet) == sealed { Arrival::Rejected } else { Arrival::KeepAlive };
            }
            ServerResult::ClientConnected { client_id, payload, .. } => {
                let greeting = payload.to_vec();
                self.admit(from, client_id);
                return Arrival::Connected(client_id, greeting);
            }
            ServerResult::ClientDisconnected { client_id, .. } => {
                self.connections.remove(&from);
                return Arrival::Left(client_id);
            }
        };
        Arrival::Datagram(client, body(packet, length))
    }

    /// Gives `send` the packet that carries a datagram, unless the client has left since.
    pub(crate) fn seal(&mut self, client: u64, datagram: &[u8], send: impl FnOnce(&[u8], SocketAddr)) {
        if let Ok((address, packet)) = self.netcode.generate_payload_packet(client, datagram) {
            send(packet, address);
            let used = sequence(packet);
            self.skip_used_nonces(address, client, used);
        }
    }

    /// Gives `send` a keep-alive, if one is due. Returns whether the client is still connected.
    pub(crate) fn keep_alive(&mut self, client: u64, send: impl FnOnce(&[u8], SocketAddr)) -> bool {
        match self.netcode.update_client(client) {
            ServerResult::PacketToSend { addr, payload } => {
                send(payload, addr);
                let used = sequence(payload);
                self.skip_used_nonces(addr, client, used);
            }
            ServerResult::ClientDisconnected { addr, .. } => {
                self.connections.remove(&addr);
                return false;
            }
            _ => {}
        }
        true
    }

    /// Gives `send` the goodbye.
    pub(crate) fn disconnect(&mut self, client: u64, send: impl FnOnce(&[u8], SocketAddr)) {
        if let ServerResult::ClientDisconnected { addr, payload, .. } = self.netcode.disconnect(client) {
            self.connections.remove(&addr);
            if let Some(goodbye) = payload {
                send(goodbye, addr);
            }
        }
    }

    /// A challenge, or a refusal if the server is full.
    pub(crate) fn answer(&mut self, from: SocketAddr, request: Request) -> Option<Vec<u8>> {
        let token = request.token();
        let is_usable = self.tokens.as_ref().is_none_or(|tokens| match tokens.get(&token) {
            Some(shown) => !shown.is_spent && shown.nonces.len() < MAX_ANSWERS,
            None => tokens.len() < MAX_TOKENS,
        });
        if !is_usable {
            return None;
        }
        // renetcode would go on with the keys of the first token.
        if self.handshakes.get(&from).is_some_and(|earlier| earlier.request.token() != token) {
            self.give_up(from);
        }
        let answer = self.ask(from, &request)?;
        // That nonce goes to a connection's first packet, which cannot be skipped.
        let answer = if sequence(&answer) == 0 { self.ask(from, &request)? } else { answer };
        self.tokens.iter_mut().for_each(|tokens| tokens.entry(token).or_default().nonces.push(sequence(&answer)));
        let since = self.now();
        self.handshakes.entry(from).or_insert(Handshake { request, since });
        Some(answer)
    }

    fn hear(&mut self, from: SocketAddr, request: impl FnOnce(&Self) -> Option<Request>) -> Arrival<'static> {
        let Some(request) = self.quota.0.allows(from).then(|| request(self)).flatten() else {
            return Arrival::Rejected;
        };
        self.quota.0.spend(from);
        self.answer(from, request).map_or(Arrival::Rejected, Arrival::Answer)
    }

    /// Whether it has a handshake under way, with a token that no other has spent meanwhile.
    fn may_respond(&self, from: SocketAddr) -> bool {
        let is_spent =
            |token| self.tokens.as_ref().and_then(|tokens| tokens.get(&token)).is_some_and(|shown| shown.is_spent);
        self.handshakes.get(&from).is_some_and(|handshake| !is_spent(handshake.request.token()))
    }

    fn ask(&mut self, from: SocketAddr, request: &Request) -> Option<Vec<u8>> {
        match self.netcode.process_packet(from, &mut request.to_bytes()) {
            ServerResult::PacketToSend { payload, .. } => Some(payload.to_vec()),
            _ => None,
        }
    }

    fn admit(&mut self, from: SocketAddr, client: u64) {
        let token = self.handshakes.remove(&from).map(|handshake| handshake.request.token());
        let shown = self.tokens.as_mut().zip(token).map(|(tokens, token)| tokens.entry(token).or_default());
        let spent = shown.map(|shown| std::mem::replace(shown, Shown { nonces: Vec::new(), is_spent: true }));
        self.connections.insert(from, spent.unwrap_or_default().nonces);
        self.skip_used_nonces(from, client, 0);
    }

    /// Makes and throws away the packets that would have the nonce of a challenge, if any follow that of `used`.
    fn skip_used_nonces(&mut self, address: SocketAddr, client: u64, mut used: u64) {
        let Some(nonces) = self.connections.get_mut(&address) else { return };
        while nonces.first() == Some(&(used + 1)) {
            used = nonces.remove(0);
            _ = self.netcode.generate_payload_packet(client, &[]);
        }
    }

    /// Those that have stalled, and the oldest if there are too many.
    fn give_up_handshakes(&mut self) {
        let mut ages: Vec<_> = self.handshakes.iter().map(|(from, handshake)| (handshake.since, *from)).collect();
        ages.sort_unstable();
        let stalled = ages.partition_point(|(since, _)| self.now() - *since >= HANDSHAKE_TIME);
        let surplus = ages.len().saturating_sub(MAX_HANDSHAKES);
        ages.iter().take(stalled.max(surplus).min(2 * MAX_REQUESTS)).for_each(|(_, from)| self.give_up(*from));
    }

    /// renetcode forgets a handshake when it finds itself full at the next request from there. It would not get that far
    /// with the handshake's own token if that client has since connected from elsewhere.
    fn give_up(&mut self, from: SocketAddr) {
        let ((key, address), max_clients) = (&self.door, self.netcode.max_clients());
        let request = Request::of_nobody(key, *address, self.now());
        self.handshakes.remove(&from);
        self.netcode.set_max_clients(0);
        request.iter().for_each(|request| _ = self.ask(from, request));
        self.netcode.set_max_clients(max_clients);
    }
}
