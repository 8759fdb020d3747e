//! Browsers, over WebTransport.

mod certificate;
mod gate;

use std::collections::BTreeMap;
use std::net::{Ipv6Addr, SocketAddr};
use std::time::Duration;

use renetcode::{ClientAuthentication, NetcodeClient};
use surefoot_net::wire::Value;
use surefoot_net::{ClientId, Server};

pub use self::certificate::Certificate;
use self::gate::{Gate, Session};
use crate::framing::Request;
use crate::porter::{Arrival, Porter};
use crate::{Error, Token, TransportStats};

const MAX_BROWSERS: usize = 1024;
/// Judging a token takes some tens of microseconds.
const MAX_ARRIVALS_PER_RECEIVE: usize = 16;
const FULL: &str = "the server is full";
/// The block of addresses that is set aside for discarding, and so is no real peer's.
const NOWHERE: u128 = 0x100 << 112;

pub(crate) struct Browsers {
    /// Before the gate, which waits for their farewells when it is dropped.
    sessions: BTreeMap<ClientId, Session>,
    gate: Gate,
}

impl Browsers {
    pub(crate) fn listen(address: SocketAddr, certificate: &Certificate) -> Result<Self, Error> {
        let gate = Gate::open(address, certificate).map_err(|cause| Error::Bind(address, cause))?;
        Ok(Self { sessions: BTreeMap::new(), gate })
    }

    pub(crate) fn local_addr(&self) -> SocketAddr {
        self.gate.local
    }

    pub(crate) fn receive<I: Value>(
        &mut self,
        now: Duration,
        server: &mut Server<I>,
        porter: &mut Porter,
        stats: &mut TransportStats,
    ) {
        self.sessions.retain(|&client, Session { datagrams, .. }| {
            let is_over = datagrams.is_closed();
            for datagram in (0..datagrams.len()).map_while(|_| datagrams.try_recv().ok()) {
                server.handle_datagram(now, client, &datagram);
            }
            is_over.then(|| server.disconnect(client)).is_none()
        });
        for _ in 0..MAX_ARRIVALS_PER_RECEIVE {
            let Ok((session, token)) = self.gate.arrivals.try_recv() else { break };
            let has_room = self.sessions.len() < MAX_BROWSERS;
            let admitted = if has_room { bearer(&token, porter) } else { Err(FULL.to_owned()) }.and_then(|client| {
                server.connect_limited(client, session.max_datagram()).map(|()| client).map_err(|why| why.to_string())
            });
            match admitted {
                Ok(client) => drop(self.sessions.insert(client, session)),
                Err(reason) => {
                    stats.rejected += 1;
                    session.close(reason);
                }
            }
        }
    }

    pub(crate) fn send<I: Value>(&mut self, server: &mut Server<I>, stats: &mut TransportStats) {
        for (&client, session) in &self.sessions {
            while let Some(datagram) = server.poll_datagram(client) {
                stats.send_failures += u64::from(!session.send(datagram));
            }
        }
        self.close_ended(server);
    }

    pub(crate) fn close_ended<I: Value>(&mut self, server: &Server<I>) {
        for (_, session) in self.sessions.extract_if(.., |&client, _| !server.is_connected(client)) {
            session.close("the server closed the connection".to_owned());
        }
    }
}

/// Whom a token admits. It goes through netcode.io's handshake in memory, with the very server that UDP clients meet. So
/// one rule judges both, and a token that was used on one transport is spent on the other.
fn bearer(token: &[u8], porter: &mut Porter) -> Result<ClientId, String> {
    // A token is bound to the first address that shows it, so each attempt comes from a new one.
    let from = Ipv6Addr::from(NOWHERE | u128::from(u64::from_le_bytes(renetcode::generate_random_bytes())));
    let (refusal, token) = match token {
        [] => ("this server admits only those with a token", Token::for_open_server((from, 1).into())),
        _ => (
            "the token is expired, forged, used before or for another server, or its player is here already",
            Token::from_bytes(token),
        ),
    };
    let connect_token = token.map_err(|error| error.to_string())?.0;
    let mut client =
        NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token }).map_err(|_| refusal)?;
    let from = SocketAddr::from((from, 0));
    let request = client.update(Duration::ZERO).and_then(|(packet, _)| Request::read(packet));
    if let Some(mut answer) = request.and_then(|request| porter.answer(from, request))
        && client.process_packet(&mut answer).is_none()
        && let Some((response, _)) = client.update(Duration::ZERO)
        && let Arrival::Connected(id, _) = porter.receive(from, response)
    {
        porter.disconnect(id, |_, _| {});
        return Ok(ClientId(id));
    }
    let is_full = client.disconnect_reason() == Some(renetcode::DisconnectReason::ConnectionDenied);
    Err(if is_full { FULL } else { refusal }.to_owned())
}
