//! What scripts do with addresses, tokens and transports of their own.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use godot::global::Error;
use godot::prelude::*;
use surefoot::net::Conditions;
use surefoot::transport::Key;

use super::client_id;
use super::node::SurefootNet;
use super::session::End;
use crate::report::{Outcome, logged};

#[godot_api(secondary)]
impl SurefootNet {
    /// A secret for `token_key` and `issue_token`. Clients must never see it.
    #[func]
    fn generate_key() -> PackedByteArray {
        Key::generate().to_bytes().into()
    }

    /// What admits one client to the server at `address`, for `start_client_with_token`. It is empty on an error.
    #[func]
    fn issue_token(
        key: PackedByteArray,
        client: i64,
        address: GString,
        #[opt(default = 30.0)] seconds: f64,
    ) -> PackedByteArray {
        let issue =
            || Ok(to_key(&key)?.issue(client_id(client), resolve(&address)?, Duration::try_from_secs_f64(seconds)?)?);
        logged(issue()).map(|token| token.to_bytes().into()).unwrap_or_default()
    }

    /// On a UDP client: adds a round trip and jitter in seconds, and a chance of loss each way from 0 to 1.
    #[func]
    fn simulate_link(&self, round_trip: f64, jitter: f64, loss: f64, #[opt(default = 1)] seed: i64) -> Error {
        self.act(|session| {
            let link = Conditions::from_round_trip(
                Duration::try_from_secs_f64(round_trip)?,
                Duration::try_from_secs_f64(jitter)?,
                loss,
            );
            session.with_guest(|guest| {
                Ok(guest.socket.as_mut().ok_or("it has no socket")?.simulate(link, link, seed as u64)?)
            })
        })
    }

    /// On a server: lets a peer of your own transport join, as the client with its number. The transport must know who its
    /// peers are.
    #[func]
    fn open_connection(&self, client: i64) -> Error {
        self.act(|session| {
            session.with_host(|host| {
                host.server.connect(client_id(client))?;
                host.peers.insert(client_id(client));
                Ok(())
            })
        })
    }

    /// On a server: drops a client of any transport. Call it when a peer of your own leaves, or that has to time out.
    #[func]
    fn close_connection(&self, client: i64) -> Error {
        self.act(|session| {
            session.with_server(|server| {
                server.disconnect(client_id(client));
                Ok(())
            })
        })
    }

    /// Takes a datagram from your own transport. A client ignores `peer`, and outside a match it is dropped.
    #[func(gd_self)]
    fn receive_datagram(this: Gd<Self>, peer: i64, datagram: PackedByteArray) {
        let Some(session) = this.bind().session.clone() else { return };
        let (now, peer, bytes) = (session.now.get(), client_id(peer), datagram.as_slice());
        logged(session.with_end(|end| {
            match end {
                End::Server(host) if host.peers.contains(&peer) => host.server.handle_datagram(now, peer, bytes),
                End::Client(guest) => guest.client.handle_datagram(now, bytes),
                _ => {}
            }
            Ok(())
        }));
    }
}

pub(super) fn resolve(address: &GString) -> Outcome<SocketAddr> {
    let found = address.to_string().to_socket_addrs().map_err(|error| format!("the address `{address}`: {error}"))?;
    // A server's address is most often IPv4, and `localhost` names both.
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| format!("the address `{address}` names no host").into())
}

pub(super) fn to_key(bytes: &PackedByteArray) -> Outcome<Key> {
    Ok(Key::from_bytes(
        bytes.as_slice().try_into().map_err(|_| format!("a key has 32 bytes, and not {}", bytes.len()))?,
    ))
}
