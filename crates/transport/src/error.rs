use std::io;
use std::net::SocketAddr;

/// A failure of a transport. What a peer sends never causes one: bad packets are counted and dropped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A socket could not be opened.
    #[error("cannot open a UDP socket on {0}: {1}")]
    Bind(SocketAddr, io::Error),
    /// The socket can no longer be read.
    #[error("cannot read from the UDP socket: {0}")]
    Receive(io::Error),
    /// A connect token could not be made or read.
    #[error("bad connect token: {0}")]
    Token(String),
    /// A key could not be read.
    #[error("it is not a key, which is 32 bytes in Base64, as `surefoot token` makes them")]
    Key,
    /// A certificate or its key cannot be used.
    #[error("bad certificate: {0}")]
    Certificate(String),
    /// The netcode refused something, such as the conditions of a simulated link.
    #[error(transparent)]
    Net(#[from] surefoot_net::Error),
}

impl Error {
    pub(crate) fn token(cause: impl ToString) -> Self {
        Self::Token(cause.to_string())
    }
}
