//! `/healthz` and `/metrics`.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use hyper::StatusCode;
use prometheus::{Registry, TextEncoder};

use crate::Error;
use crate::http::{Answer, Files, HttpServer, TEXT};

/// A game that has run no tick for this long is not healthy.
const STALL: Duration = Duration::from_secs(2);

/// What the game's thread tells the others of itself. A clone is the same.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pulse(Arc<Mutex<Option<(Instant, usize)>>>);

impl Pulse {
    pub(crate) fn beat(&self, clients: usize) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some((Instant::now(), clients));
    }

    /// How many clients there are, if the game is ticking.
    pub(crate) fn clients(&self) -> Option<usize> {
        let last = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.filter(|(beat, _)| beat.elapsed() < STALL).map(|(_, clients)| clients)
    }
}

/// With no `address`, it is on loopback: at the game's port if that is free, so that tools can guess it.
pub(crate) fn serve(
    address: Option<SocketAddr>,
    game: SocketAddr,
    (pulse, registry, published): (Pulse, Registry, Files),
) -> Result<HttpServer, Error> {
    let host = if game.ip().is_loopback() { game.ip() } else { Ipv4Addr::LOCALHOST.into() };
    let addresses = address.map_or_else(|| vec![(host, game.port()).into(), (host, 0).into()], |address| vec![address]);
    let find = move |name: &str| match name {
        "healthz" | "health" => Some(health(&pulse)),
        "metrics" => {
            let text = TextEncoder::new().encode_to_string(&registry.gather()).ok()?;
            Some((StatusCode::OK, prometheus::TEXT_FORMAT, text.into()))
        }
        _ => published.get(name),
    };
    let started = TcpListener::bind(&addresses[..]).and_then(|listener| HttpServer::start(listener, None, find));
    started.map_err(Error::system(format_args!("serve the status at {}", addresses[0])))
}

fn health(pulse: &Pulse) -> Answer {
    match pulse.clients() {
        Some(_) => (StatusCode::OK, TEXT, "ok\n".into()),
        None => (StatusCode::SERVICE_UNAVAILABLE, TEXT, "the game is not ticking\n".into()),
    }
}
