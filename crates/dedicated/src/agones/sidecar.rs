//! The REST interface of the Agones SDK.

use std::env;
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use serde::Deserialize;
use ureq::Agent;

use crate::Error;

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
const USUAL_PORT: u16 = 9358;
const TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Debug)]
pub(super) struct Sidecar {
    agent: Agent,
    port: u16,
}

#[derive(Deserialize)]
struct GameServer {
    status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Status {
    pub(super) state: String,
    address: String,
    ports: Vec<Port>,
}

#[derive(Deserialize)]
struct Port {
    port: u16,
}

impl Sidecar {
    pub(super) fn of_this_pod() -> Result<Self, Error> {
        let port = env::var(PORT_VARIABLE).map_or(Ok(USUAL_PORT), |port| port.parse());
        let port = port.map_err(|_| Error::Agones(format!("{PORT_VARIABLE} is not a port")))?;
        let config = Agent::config_builder().timeout_global(Some(TIMEOUT)).proxy(None).max_redirects(0);
        Ok(Self { agent: config.build().into(), port })
    }

    /// One of `ready`, `health`, `allocate` and `shutdown`.
    pub(super) fn call(&self, name: &str) -> Result<(), Error> {
        let answer = self.agent.post(self.url(name)).content_type("application/json").send("{}");
        answer.and_then(|mut answer| answer.body_mut().read_to_vec()).map(drop).map_err(|cause| self.blame(name, cause))
    }

    pub(super) fn status(&self) -> Result<Status, Error> {
        let answer =
            self.agent.get(self.url("gameserver")).call().and_then(|mut answer| answer.body_mut().read_to_vec());
        let server = serde_json::from_slice::<GameServer>(&answer.map_err(|cause| self.blame("gameserver", cause))?);
        server.map(|server| server.status).map_err(|cause| self.blame("gameserver", cause))
    }

    fn url(&self, name: &str) -> String {
        format!("http://localhost:{}/{name}", self.port)
    }

    fn blame(&self, name: &str, cause: impl std::fmt::Display) -> Error {
        Error::Agones(format!("{}: {cause}", self.url(name)))
    }
}

impl Status {
    /// The node's address and the first port, which a new server does not have at once.
    pub(super) fn public_address(&self) -> Result<SocketAddr, Error> {
        let port = self.ports.first().filter(|_| !self.address.is_empty()).map(|first| first.port);
        let found =
            port.and_then(|port| (self.address.as_str(), port).to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6));
        found.ok_or_else(|| Error::Agones(format!("the server has no usable address and port: {:?}", self.address)))
    }
}
