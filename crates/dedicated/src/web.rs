//! Browsers, and the page that they open.

use std::fs;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use surefoot_transport::{Certificate, UdpServer};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::http::{Files, HttpServer, type_of};
use crate::secrets::read_secret;
use crate::{DedicatedSettings, Error};

const INDEX: &str = "index.html";
const MAX_PAGE_BYTES: u64 = 256 << 20;

/// How browsers reach a server. [`publish`](crate::Dedicated::publish) what the page needs of this.
#[derive(Debug)]
#[non_exhaustive]
pub struct Web {
    /// The page's address, from this machine.
    pub page: String,
    /// Of WebTransport.
    pub port: u16,
    /// See [`Certificate::hash`].
    pub certificate_hash: Option<String>,
    _site: HttpServer,
}

impl Web {
    pub(crate) fn open(
        folder: &Path,
        settings: &DedicatedSettings,
        listener: &mut UdpServer,
        published: Files,
    ) -> Result<Self, Error> {
        let (files, (certificate, tls)) = (read_page(folder)?, certificates(settings)?);
        let port = if settings.listen.port() == 0 { 0 } else { settings.listen.port() + 1 };
        let (address, scheme) =
            (SocketAddr::new(settings.listen.ip(), port), if tls.is_some() { "https" } else { "http" });
        let port = listener.accept_browsers(address, &certificate)?.port();

        let find =
            move |name: &str| published.get(name).or_else(|| files.get(if name.is_empty() { INDEX } else { name }));
        let site = TcpListener::bind(address).and_then(|listener| HttpServer::start(listener, tls, find));
        let site = site.map_err(Error::system(format_args!("serve the page at {address}")))?;
        let host = match address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            host => host,
        };
        let page = format!("{scheme}://{}/", SocketAddr::new(host, site.address.port()));
        Ok(Self { page, port, certificate_hash: certificate.hash(), _site: site })
    }
}

/// Takes the files of known types that are in the folder itself.
fn read_page(folder: &Path) -> Result<Files, Error> {
    if !folder.join(INDEX).is_file() {
        return Err(Error::file(folder, format_args!("there is no {INDEX}")));
    }
    let (files, mut bytes) = (Files::default(), 0);
    for entry in folder.read_dir().map_err(|cause| Error::file(folder, cause))? {
        let path = entry.map_err(|cause| Error::file(folder, cause))?.path();
        let (name, refuse) =
            (path.file_name().unwrap_or_default().to_string_lossy(), |cause| Error::file(&path, cause));
        if path.is_file() && type_of(&name).is_some() {
            bytes += path.metadata().map_err(refuse)?.len();
            if bytes > MAX_PAGE_BYTES {
                return Err(Error::file(folder, format_args!("it holds more than {} MiB", MAX_PAGE_BYTES >> 20)));
            }
            files.add(&name, fs::read(&path).map_err(refuse)?);
        }
    }
    Ok(files)
}

/// That of the game, and that of the page unless it needs none.
fn certificates(settings: &DedicatedSettings) -> Result<(Certificate, Option<TlsAcceptor>), Error> {
    match (&settings.certificate, &settings.certificate_key) {
        (Some(chain_file), Some(key_file)) => {
            let (chain, key) = (read_secret(chain_file)?, read_secret(key_file)?);
            let certificate = Certificate::from_pem(&chain, &key).map_err(|cause| Error::file(chain_file, cause))?;
            Ok((certificate, tls(&chain, &key)))
        }
        _ if settings.listen.ip().is_loopback() => Ok((Certificate::for_development(), None)),
        // From another machine, only a page that came by HTTPS may use WebTransport.
        _ => {
            tracing::warn!("with no certificate, a browser warns before it opens the page");
            let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).ok();
            let tls =
                made.and_then(|made| tls(made.cert.pem().as_bytes(), made.signing_key.serialize_pem().as_bytes()));
            Ok((Certificate::for_development(), tls))
        }
    }
}

/// The pair has just been checked or made.
#[allow(deprecated, reason = "the game's connections use ring too")]
fn tls(chain: &[u8], key: &[u8]) -> Option<TlsAcceptor> {
    let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>().ok()?;
    let builder = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let builder = builder.with_safe_default_protocol_versions().ok()?.with_no_client_auth();
    Some(Arc::new(builder.with_single_cert(chain, PrivateKeyDer::from_pem_slice(key).ok()?).ok()?).into())
}
