//! The thread that speaks QUIC. It knows nothing of the match.
//!
//! A browser opens one stream, writes its token or nothing, and finishes its half. The server's half carries only the
//! reason for the connection's end, since browsers do not show QUIC's own.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::timeout;
use wtransport::config::QuicTransportConfig;
use wtransport::endpoint::IncomingSession;
use wtransport::endpoint::endpoint_side::Server;
use wtransport::{Connection, Endpoint, SendStream, ServerConfig};

use super::Certificate;

/// Connections that have yet to show a token.
const MAX_GREETING: usize = 256;
/// With more of those, a newcomer must first prove its address.
const MAX_UNPROVEN: usize = 32;
const GREETING_TIME: Duration = Duration::from_secs(10);
const FAREWELL_TIME: Duration = Duration::from_secs(1);
/// A frozen tab's browser still answers these. Whether its game is alive is for the netcode to judge.
const KEEP_ALIVE: Duration = Duration::from_secs(5);
const MAX_TOKEN_BYTES: usize = 2048;
/// Of one browser: two seconds of inputs.
const MAX_WAITING_DATAGRAMS: usize = 128;
const BUFFER_BYTES: u16 = u16::MAX;
/// Two of the netcode's largest snapshots.
const SEND_BUFFER_BYTES: usize = 300_000;
/// The most that HTTP/3 adds to a datagram.
const SESSION_ID_BYTES: usize = 8;
/// What any QUIC path carries, however its limit changes later.
const MAX_DATAGRAM: usize = 1140;

pub(super) struct Gate {
    pub(super) local: SocketAddr,
    /// Each with its token.
    pub(super) arrivals: mpsc::Receiver<(Session, Vec<u8>)>,
    thread: Option<JoinHandle<()>>,
}

/// A browser's connection. It is closed when this is dropped.
pub(super) struct Session {
    connection: Connection,
    /// It ends with the connection.
    pub(super) datagrams: mpsc::Receiver<Vec<u8>>,
    farewell: oneshot::Sender<String>,
}

impl Gate {
    pub(super) fn open(address: SocketAddr, certificate: &Certificate) -> io::Result<Self> {
        let mut limits = QuicTransportConfig::default();
        // HTTP/3 needs three streams one way, and the session and the token take one each of the others.
        limits.max_concurrent_uni_streams(8_u8.into()).max_concurrent_bidi_streams(4_u8.into());
        limits.receive_window(BUFFER_BYTES.into()).datagram_receive_buffer_size(Some(BUFFER_BYTES.into()));
        limits.datagram_send_buffer_size(SEND_BUFFER_BYTES).keep_alive_interval(Some(KEEP_ALIVE));
        let config = ServerConfig::builder().with_bind_address(address);
        let config = config.with_custom_tls_and_transport(certificate.tls.clone(), limits).build();

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let endpoint = {
            let _inside = runtime.enter();
            Endpoint::server(config)
        };
        let endpoint = match endpoint {
            Ok(endpoint) => endpoint,
            Err(error) => {
                // A plain drop would panic inside a caller's own runtime.
                runtime.shutdown_background();
                return Err(error);
            }
        };
        let (local, (announce, arrivals)) = (endpoint.local_addr()?, mpsc::channel(MAX_GREETING));
        let run = move || runtime.block_on(accept(endpoint, announce));
        Ok(Self { local, arrivals, thread: Some(thread::Builder::new().name("webtransport".into()).spawn(run)?) })
    }
}

impl Drop for Gate {
    /// Waits for the farewells to be heard.
    fn drop(&mut self) {
        self.arrivals.close();
        while self.arrivals.try_recv().is_ok() {}
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Session {
    pub(super) fn max_datagram(&self) -> usize {
        let of_quic = self.connection.quic_connection().max_datagram_size().unwrap_or(0);
        of_quic.saturating_sub(SESSION_ID_BYTES).min(MAX_DATAGRAM)
    }

    /// Returns whether it was taken.
    pub(super) fn send(&self, datagram: &[u8]) -> bool {
        self.connection.send_datagram(datagram).is_ok()
    }

    pub(super) fn close(self, reason: String) {
        _ = self.farewell.send(reason);
    }
}

async fn accept(endpoint: Endpoint<Server>, announce: mpsc::Sender<(Session, Vec<u8>)>) {
    let (lobby, mut sessions) = (Arc::new(Semaphore::new(MAX_GREETING)), JoinSet::new());
    loop {
        tokio::select! {
            () = announce.closed() => break,
            Some(_) = sessions.join_next() => {}
            incoming = endpoint.accept() => {
                let is_busy = MAX_GREETING - lobby.available_permits() >= MAX_UNPROVEN;
                match lobby.clone().try_acquire_owned() {
                    _ if is_busy && !incoming.remote_address_validated() => incoming.retry(),
                    Ok(place) => drop(sessions.spawn(attend(incoming, place, announce.clone()))),
                    Err(_) => incoming.refuse(),
                }
            }
        }
    }
    _ = timeout(FAREWELL_TIME, async { while sessions.join_next().await.is_some() {} }).await;
}

async fn attend(
    incoming: IncomingSession,
    place: OwnedSemaphorePermit,
    announce: mpsc::Sender<(Session, Vec<u8>)>,
) -> Option<()> {
    let (connection, mut stream, token) = timeout(GREETING_TIME, greet(incoming)).await.ok()??;
    let ((deliver, datagrams), (farewell, reason)) = (mpsc::channel(MAX_WAITING_DATAGRAMS), oneshot::channel());
    announce.send((Session { connection: connection.clone(), datagrams, farewell }, token)).await.ok()?;
    drop(place);

    let pump = async {
        while let Ok(datagram) = connection.receive_datagram().await {
            // What finds no room is lost, as in a socket.
            _ = deliver.try_send(datagram.to_vec());
        }
    };
    let reason = tokio::select! {
        () = pump => return None,
        reason = reason => reason.unwrap_or_else(|_| "the server has stopped".to_owned()),
    };
    let say = async {
        stream.write_all(reason.as_bytes()).await.ok()?;
        stream.finish().await.ok()?;
        // Closing first could discard what the page has not read yet.
        Some(connection.closed().await)
    };
    _ = timeout(FAREWELL_TIME, say).await;
    connection.close(0_u8.into(), b"");
    Some(())
}

async fn greet(incoming: IncomingSession) -> Option<(Connection, SendStream, Vec<u8>)> {
    let connection = incoming.await.ok()?.accept().await.ok()?;
    let (stream, mut greeting) = connection.accept_bi().await.ok()?;
    let token = greeting.quic_stream_mut().read_to_end(MAX_TOKEN_BYTES).await.ok()?;
    Some((connection, stream, token))
}
