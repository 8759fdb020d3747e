use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use surefoot_motion::__private::{Sources, check_range, refusal, settings};
use surefoot_motion::{Layerable, SettingsError};
use surefoot_transport::UdpServer;

/// What a line of the log looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LogFormat {
    /// The time, the level, a message, and `name=value` pairs.
    Text,
    /// One object.
    Json,
}

/// The least that is logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LogLevel {
    /// What has failed.
    Error,
    /// Also clients that were refused, and what needs looking into.
    Warn,
    /// Also the start, the stop, and each client that comes or goes.
    Info,
    /// Also what the game logs for its developers.
    Debug,
}

settings! {
    /// How a [`Dedicated`](crate::Dedicated) server runs. [`Layered`](surefoot_motion::Layered) reads them from a JSON file,
    /// from variables such as `SUREFOOT_SERVE_LISTEN`, and from flags such as `--serve-listen`.
    pub struct DedicatedSettings {
        /// Where UDP clients join. Port 0 is any free one. An address that is not loopback needs `key_file` or `open`.
        listen: SocketAddr = (Ipv4Addr::LOCALHOST, 5760).into();
        /// A file with the key of the connect tokens. Only clients with a token are then admitted.
        key_file: Option<PathBuf> = None;
        /// The address that tokens name, where that is not `listen`. Under Agones it is the one that the fleet gives.
        public_address: Option<SocketAddr> = None;
        /// Lets anyone join without a token, at any address. An eavesdropper can then read the traffic.
        open: bool = false;
        /// The most clients at one time, up to 1,024, in the place of the game's own limit.
        max_clients: Option<u32> = None;
        /// Where `/healthz` and `/metrics` are served by HTTP. If left out, that is on loopback, at the game's port if free.
        status: Option<SocketAddr> = None;
        /// A file to record the match in.
        record: Option<PathBuf> = None;
        /// After how many seconds it stops by itself.
        seconds: Option<f32> = None;
        /// Talks to the Agones sidecar, at the port in `AGONES_SDK_HTTP_PORT`.
        agones: bool = false;
        /// Under Agones, for how many seconds an allocated server stays up with no client.
        idle_seconds: f32 = 60.0, 1.0..=86_400.0;
        /// A folder with a page to serve. Browsers are then taken too, on the port after that of `listen`.
        web: Option<PathBuf> = None;
        /// A certificate chain in PEM, for the page and the browsers. Without one, a short-lived one is made.
        certificate: Option<PathBuf> = None;
        /// Its private key in PEM.
        certificate_key: Option<PathBuf> = None;
        /// What a line of the log looks like.
        log_format: LogFormat = LogFormat::Text;
        /// The least that is logged.
        log_level: LogLevel = LogLevel::Info;
    }
}

impl Sources for DedicatedSettings {
    const PREFIX: &str = "serve";
}

impl Layerable for DedicatedSettings {
    fn check(&self) -> Result<(), SettingsError> {
        self.max_clients.map_or(Ok(()), |clients| check_clients(clients as usize))?;
        self.seconds.map_or(Ok(()), |seconds| check_range("seconds", seconds, 0.1..=1e9))?;
        self.check_ranges()?;
        self.conflict().map_or(Ok(()), |conflict| Err(refusal(conflict)))
    }
}

impl DedicatedSettings {
    fn conflict(&self) -> Option<String> {
        let (&Self { listen, open, public_address, agones, .. }, has_key) = (self, self.key_file.is_some());
        Some(if !has_key && !open && !listen.ip().to_canonical().is_loopback() {
            format!("anyone could join at {listen}; give a `key_file`, or add `open` if that is meant")
        } else if has_key && open {
            "a server with a `key_file` cannot be `open` too".to_owned()
        } else if has_key && listen.ip().is_unspecified() && public_address.is_none() && !agones {
            format!("no token can name {listen}; give the `public_address` that clients reach")
        } else if self.certificate.is_some() != self.certificate_key.is_some() {
            "`certificate` and `certificate_key` go together".to_owned()
        } else if self.certificate.is_some() && self.web.is_none() {
            "a `certificate` is for `web`".to_owned()
        } else if self.web.is_some() && listen.port() == u16::MAX {
            "`web` needs the port after that of `listen`".to_owned()
        } else {
            return None;
        })
    }
}

pub(crate) fn check_clients(clients: usize) -> Result<(), SettingsError> {
    if (1..=UdpServer::MAX_CLIENTS).contains(&clients) {
        return Ok(());
    }
    let needs = format!("from 1 to {}, which is the most that the transport carries", UdpServer::MAX_CLIENTS);
    Err(SettingsError::conflict("max_clients", clients as f32, needs))
}
