//! Serves a few files from memory, so no request can name anything else on the disk.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, future, thread};

use anyhow::{Context, Result, ensure};
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;

const INDEX: &str = "index.html";
const MAX_BYTES: u64 = 256 << 20;
const MAX_CONNECTIONS: usize = 256;
const GREETING_TIME: Duration = Duration::from_secs(10);
/// Enough to download a large level slowly.
const CONNECTION_TIME: Duration = Duration::from_secs(300);
/// Other files are not served.
const TYPES: [(&str, &str); 7] = [
    ("html", "text/html; charset=utf-8"),
    ("js", "text/javascript"),
    ("css", "text/css"),
    ("wasm", "application/wasm"),
    ("json", "application/json"),
    ("svg", "image/svg+xml"),
    ("bin", "application/octet-stream"),
];

pub(super) struct Site(BTreeMap<String, Bytes>);

impl Site {
    /// Takes the files that are in the folder itself.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let (mut site, mut bytes) = (Self(BTreeMap::new()), 0);
        ensure!(
            folder.join(INDEX).is_file(),
            "{}: there is no {INDEX}; `cargo xtask web` builds the page",
            folder.display()
        );
        for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if path.is_file() && type_of(&name).is_some() {
                bytes += path.metadata()?.len();
                ensure!(bytes <= MAX_BYTES, "{}: it holds more than {} MiB", folder.display(), MAX_BYTES >> 20);
                site.add(&name, fs::read(&path).with_context(|| path.display().to_string())?);
            }
        }
        Ok(site)
    }

    pub(super) fn add(&mut self, name: &str, contents: Vec<u8>) {
        self.0.insert(name.to_owned(), contents.into());
    }

    /// On a thread of its own, until the program ends. Returns the address.
    pub(super) fn serve(self, address: SocketAddr, tls: Option<ServerConfig>) -> Result<SocketAddr> {
        let listener = TcpListener::bind(address).with_context(|| format!("cannot serve the page at {address}"))?;
        listener.set_nonblocking(true)?;
        let (address, runtime) =
            (listener.local_addr()?, tokio::runtime::Builder::new_current_thread().enable_all().build()?);
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let tls = tls.map(|tls| TlsAcceptor::from(Arc::new(tls)));
        thread::Builder::new()
            .name("page".into())
            .spawn(move || runtime.block_on(Arc::new(self).accept(listener, tls)))?;
        Ok(address)
    }

    async fn accept(self: Arc<Self>, listener: tokio::net::TcpListener, tls: Option<TlsAcceptor>) {
        let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        while let Ok(place) = room.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // The system is out of something, which asking again at once would not change.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let (site, tls) = (self.clone(), tls.clone());
            tokio::spawn(timeout(CONNECTION_TIME, async move {
                let _place = place;
                match tls {
                    Some(tls) => site.talk(timeout(GREETING_TIME, tls.accept(stream)).await.ok()?.ok()?).await,
                    None => site.talk(stream).await,
                }
            }));
        }
    }

    async fn talk(&self, stream: impl AsyncRead + AsyncWrite + Unpin) -> Option<()> {
        let answer = service_fn(|request| future::ready(Ok::<_, Infallible>(self.answer(&request))));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(GREETING_TIME).max_buf_size(64 << 10);
        http.serve_connection(TokioIo::new(stream), answer).await.ok()
    }

    fn answer<Body>(&self, request: &Request<Body>) -> Response<Full<Bytes>> {
        let name = Some(request.uri().path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or(INDEX);
        let (status, kind, contents) = match self.0.get(name).zip(type_of(name)) {
            _ if ![Method::GET, Method::HEAD].contains(request.method()) => {
                (StatusCode::METHOD_NOT_ALLOWED, "text/plain", "only GET and HEAD".into())
            }
            Some((contents, kind)) => (StatusCode::OK, kind, contents.clone()),
            None => (StatusCode::NOT_FOUND, "text/plain", "not found".into()),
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
}

fn type_of(name: &str) -> Option<&'static str> {
    let (_, extension) = name.rsplit_once('.')?;
    TYPES.iter().find(|(known, _)| *known == extension).map(|(_, kind)| *kind)
}
