use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use renetcode::{ConnectToken, generate_random_bytes};
use surefoot_net::ClientId;

use crate::Error;

/// The same for every game and version, so that the netcode's handshake is the one to say what differs.
pub(crate) const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"Surefoot");
/// Off. `Settings::timeout` is the one that counts, because it knows a stall of this process from a silent peer.
const TIMEOUT_SECONDS: i32 = -1;
const MAX_VALID_SECONDS: u64 = 365 * 24 * 60 * 60;
/// The token for an open server only has to outlast the difference between two wall clocks.
const OPEN_TOKEN_LIFE: Duration = Duration::from_secs(24 * 60 * 60);

/// The secret that a server shares with whatever issues its connect tokens. Clients must never have it.
#[derive(Clone)]
pub struct Key([u8; 32]);

/// Lets one client connect to one server. It holds the connection's keys, so hand it over a secure channel.
#[derive(Clone)]
pub struct Token(pub(crate) ConnectToken);

impl Key {
    /// With it, a client can issue its own token.
    pub(crate) const OF_OPEN_SERVERS: Self = Self([0; 32]);

    /// A new key from the operating system's random source.
    pub fn generate() -> Self {
        Self(generate_random_bytes())
    }

    /// The key that [`to_bytes`](Self::to_bytes) saved.
    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The secret itself, to be stored.
    pub fn to_bytes(&self) -> [u8; 32] {
        self.0
    }

    /// The secret in Base64, for a file. [`str::parse`] reads it.
    pub fn to_text(&self) -> String {
        BASE64_STANDARD.encode(self.0)
    }

    /// A token for `client` to join the server whose public address is `server`, within `valid_for` (1 s to a year)
    /// by the wall clock.
    pub fn issue(&self, client: ClientId, server: SocketAddr, valid_for: Duration) -> Result<Token, Error> {
        let seconds = valid_for.as_secs();
        if !(1..=MAX_VALID_SECONDS).contains(&seconds) {
            return Err(Error::token(format!("`valid_for` is {valid_for:?}, but must be 1 s to a year")));
        }
        self.issue_at(unix_time(), client, server, seconds)
    }

    /// For a client with a random id, by a clock that says `now`.
    pub(crate) fn issue_to_anyone(&self, server: SocketAddr, now: Duration) -> Result<Token, Error> {
        self.issue_at(now, ClientId(u64::from_le_bytes(generate_random_bytes())), server, OPEN_TOKEN_LIFE.as_secs())
    }

    fn issue_at(&self, now: Duration, client: ClientId, server: SocketAddr, seconds: u64) -> Result<Token, Error> {
        ConnectToken::generate(now, PROTOCOL_ID, seconds, client.0, TIMEOUT_SECONDS, vec![server], None, &self.0)
            .map(Token)
            .map_err(Error::token)
    }
}

impl Token {
    pub(crate) fn for_open_server(server: SocketAddr) -> Result<Self, Error> {
        Key::OF_OPEN_SERVERS.issue_to_anyone(server, unix_time())
    }

    /// The token as bytes, to be sent to its client.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.0.write(&mut bytes).expect("a vector takes any number of bytes");
        bytes
    }

    /// The token in Base64. [`str::parse`] reads it.
    pub fn to_text(&self) -> String {
        BASE64_STANDARD.encode(self.to_bytes())
    }

    /// The token that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self, Error> {
        let token = ConnectToken::read(&mut bytes).map_err(Error::token)?;
        // renetcode reads such tokens, and panics when it uses them.
        if token.server_addresses[0].is_none() {
            return Err(Error::token("it names no server"));
        }
        if token.expire_timestamp < token.create_timestamp {
            return Err(Error::token("it expires before it was made"));
        }
        Ok(Self(token))
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        decode(text).and_then(|bytes| bytes.try_into().ok()).map(Self).ok_or(Error::Key)
    }
}

impl FromStr for Token {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_bytes(&decode(text).ok_or_else(|| Error::token("it is not Base64"))?)
    }
}

/// The cause of a failure would quote the secret.
fn decode(text: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(text.trim()).ok()
}

pub(crate) fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Key").finish_non_exhaustive()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Token").field("client", &self.0.client_id).finish_non_exhaustive()
    }
}
