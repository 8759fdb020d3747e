//! What `--web` adds: WebTransport, and the page that uses it.

use std::fs;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::json;
use surefoot::transport::{Certificate, UdpServer};
use surefoot_games::command_line::{flags, wrong_usage};
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::Args;
use super::site::Site;

/// Returns the page's address.
pub(super) fn open(folder: &Path, game: &str, world: Vec<u8>, listener: &mut UdpServer, args: &Args) -> Result<String> {
    let mut site = Site::read(folder)?;
    let (certificate, tls) = match args.certificate.as_deref().zip(args.certificate_key.as_deref()) {
        Some((chain_file, key_file)) => {
            let [chain, key] =
                [chain_file, key_file].map(|file| fs::read(file).with_context(|| file.display().to_string()));
            let (chain, key) = (chain?, key?);
            let certificate = Certificate::from_pem(&chain, &key).with_context(|| chain_file.display().to_string())?;
            (certificate, Some(tls(&chain, &key)?))
        }
        None if args.listen.ip().is_loopback() => (Certificate::for_development(), None),
        // From another machine, only a page that came by HTTPS may use WebTransport.
        None => {
            eprintln!("With no --certificate, a browser warns before it opens the page.");
            let made = rcgen::generate_simple_self_signed(["localhost".to_owned()])?;
            let tls = tls(made.cert.pem().as_bytes(), made.signing_key.serialize_pem().as_bytes())?;
            (Certificate::for_development(), Some(tls))
        }
    };
    let port = match args.listen.port() {
        0 => 0,
        port => port.checked_add(1).ok_or_else(|| wrong_usage("--web needs the port after that of --listen"))?,
    };
    let (address, scheme) = (SocketAddr::new(args.listen.ip(), port), if tls.is_some() { "https" } else { "http" });
    let port = listener.accept_browsers(address, &certificate)?.port();
    site.add(
        "match.json",
        json!({"game": game, "port": port, "certificateHash": certificate.hash()}).to_string().into(),
    );
    site.add("world.bin", world);
    Ok(format!("{scheme}://{}/", flags::from_here(site.serve(address, tls)?)))
}

#[allow(deprecated, reason = "the game's connections use ring too")]
fn tls(chain: &[u8], key: &[u8]) -> Result<ServerConfig> {
    let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>()?;
    let builder = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
    Ok(builder.with_single_cert(chain, PrivateKeyDer::from_pem_slice(key)?)?)
}
