//! A small HTTP server for what is in memory, so no request can name anything on the disk.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;
use std::{future, io, thread};

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

const MAX_CONNECTIONS: usize = 256;
const GREETING_TIME: Duration = Duration::from_secs(10);
/// Enough to download a large level slowly.
const CONNECTION_TIME: Duration = Duration::from_secs(300);
pub(crate) const TEXT: &str = "text/plain; charset=utf-8";
const TYPES: [(&str, &str); 7] = [
    ("html", "text/html; charset=utf-8"),
    ("js", "text/javascript"),
    ("css", "text/css"),
    ("wasm", "application/wasm"),
    ("json", "application/json"),
    ("svg", "image/svg+xml"),
    ("bin", "application/octet-stream"),
];

/// A status, a type and the contents.
pub(crate) type Answer = (StatusCode, &'static str, Bytes);

/// It serves until it is dropped.
#[derive(Debug)]
pub(crate) struct HttpServer {
    pub(crate) address: SocketAddr,
    _stop: oneshot::Sender<()>,
}

/// By name. A clone is the same files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files(Arc<RwLock<BTreeMap<String, Bytes>>>);

impl Files {
    pub(crate) fn add(&self, name: &str, contents: Vec<u8>) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned(), contents.into());
    }

    pub(crate) fn get(&self, name: &str) -> Option<Answer> {
        let contents = self.0.read().unwrap_or_else(PoisonError::into_inner).get(name)?.clone();
        Some((StatusCode::OK, type_of(name).unwrap_or("application/octet-stream"), contents))
    }
}

pub(crate) fn type_of(name: &str) -> Option<&'static str> {
    let (_, extension) = name.rsplit_once('.')?;
    TYPES.iter().find(|(known, _)| *known == extension).map(|(_, kind)| *kind)
}

impl HttpServer {
    /// On a thread of its own. `find` is given a request's path without its first slash.
    pub(crate) fn start(
        listener: TcpListener,
        tls: Option<TlsAcceptor>,
        find: impl Fn(&str) -> Option<Answer> + Clone + Send + Sync + 'static,
    ) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let (address, (stop, stopped)) = (listener.local_addr()?, oneshot::channel());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let serve = async move {
            let listener = tokio::net::TcpListener::from_std(listener).ok()?;
            tokio::select! {
                () = accept(listener, tls, find) => None,
                stop = stopped => stop.ok(),
            }
        };
        thread::Builder::new().name("http".into()).spawn(move || runtime.block_on(serve))?;
        Ok(Self { address, _stop: stop })
    }
}

async fn accept(
    listener: tokio::net::TcpListener,
    tls: Option<TlsAcceptor>,
    find: impl Fn(&str) -> Option<Answer> + Clone + Send + Sync + 'static,
) {
    let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = room.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // The system is out of something, which asking again at once would not change.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let (find, tls) = (find.clone(), tls.clone());
        tokio::spawn(timeout(CONNECTION_TIME, async move {
            let _place = place;
            match tls {
                Some(tls) => talk(timeout(GREETING_TIME, tls.accept(stream)).await.ok()?.ok()?, find).await,
                None => talk(stream, find).await,
            }
        }));
    }
}

async fn talk(stream: impl AsyncRead + AsyncWrite + Unpin, find: impl Fn(&str) -> Option<Answer>) -> Option<()> {
    let service = service_fn(|request| future::ready(Ok::<_, Infallible>(answer(&request, &find))));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(GREETING_TIME).max_buf_size(64 << 10);
    http.serve_connection(TokioIo::new(stream), service).await.ok()
}

fn answer<Body>(request: &Request<Body>, find: impl Fn(&str) -> Option<Answer>) -> Response<Full<Bytes>> {
    let (status, kind, contents) = if [Method::GET, Method::HEAD].contains(request.method()) {
        find(request.uri().path().trim_start_matches('/')).unwrap_or((StatusCode::NOT_FOUND, TEXT, "not found".into()))
    } else {
        (StatusCode::METHOD_NOT_ALLOWED, TEXT, "only GET and HEAD".into())
    };
    let mut response = Response::new(Full::new(contents));
    *response.status_mut() = status;
    // A server that starts again has another certificate, and perhaps another level.
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-cache"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
