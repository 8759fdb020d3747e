use std::fmt;

use renetcode::DisconnectReason;

/// Why the connection of a [`UdpClient`](crate::UdpClient) ended. It prints as words for a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CloseReason {
    /// The server never answered. It is down, or the token is expired, forged, used or for another address.
    NoAnswer,
    /// The server has no room.
    Full,
    /// The protocols differ. The client's status says how.
    Refused,
    /// The server fell silent.
    TimedOut,
    /// The server said goodbye.
    Dismissed,
    /// This client ended it.
    Left,
}

impl CloseReason {
    pub(crate) fn of(reason: DisconnectReason) -> Self {
        match reason {
            DisconnectReason::ConnectTokenExpired
            | DisconnectReason::ConnectionRequestTimedOut
            | DisconnectReason::ConnectionResponseTimedOut => Self::NoAnswer,
            DisconnectReason::ConnectionDenied => Self::Full,
            DisconnectReason::ConnectionTimedOut => Self::TimedOut,
            DisconnectReason::DisconnectedByServer => Self::Dismissed,
            DisconnectReason::DisconnectedByClient => Self::Left,
        }
    }
}

impl fmt::Display for CloseReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoAnswer => "the server does not answer",
            Self::Full => "the server is full",
            Self::Refused => "the server plays by other rules",
            Self::TimedOut => "the server fell silent",
            Self::Dismissed => "the server closed the connection",
            Self::Left => "this client closed the connection",
        })
    }
}
