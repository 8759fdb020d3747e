//! How a game starts and stops a match, and what it hears of one.

use std::fmt;
use std::net::SocketAddr;

use bevy::prelude::*;
use surefoot::net::{ClientEvent, ClientId, Conditions, Departure, Mismatch, ServerEvent};
use surefoot::transport::{Admission, CloseReason, Token};

/// Trigger this to be a server, once all colliders have loaded. It ends any match before it.
#[derive(Event, Clone, Debug)]
pub struct StartServer {
    pub(super) address: Option<SocketAddr>,
    pub(super) admission: Admission,
    pub(super) has_player: bool,
}

impl StartServer {
    /// Listens on a UDP address, and lets anyone join. Port 0 takes any free port.
    pub fn udp(address: impl Into<SocketAddr>) -> Self {
        Self { address: Some(address.into()), ..Self::without_socket() }
    }

    /// Opens no socket: for a game alone, or for a transport of your own, which talks to the [`NetServer`](crate::NetServer).
    pub fn without_socket() -> Self {
        Self { address: None, admission: Admission::Open, has_player: false }
    }

    /// Says who may connect, such as only those with a token.
    #[must_use]
    pub fn admitting(self, admission: Admission) -> Self {
        Self { admission, ..self }
    }

    /// Makes it a listen server. The person at this app joins at once as the [`HOST`](crate::HOST), with no delay.
    #[must_use]
    pub fn with_local_player(self) -> Self {
        Self { has_player: true, ..self }
    }
}

/// Trigger this to join a server, once all colliders have loaded. It ends any match before it.
#[derive(Event, Clone, Debug)]
pub struct Connect {
    pub(super) route: Route,
    pub(super) conditions: Option<Conditions>,
}

#[derive(Clone, Debug)]
pub(super) enum Route {
    Open(SocketAddr),
    Token(Box<Token>),
    Own,
}

impl Connect {
    /// To a server that lets anyone join.
    pub fn udp(server: impl Into<SocketAddr>) -> Self {
        Self { route: Route::Open(server.into()), conditions: None }
    }

    /// To the server that a token names.
    pub fn with_token(token: Token) -> Self {
        Self { route: Route::Token(token.into()), conditions: None }
    }

    /// Through a transport of your own, which talks to the [`NetClient`](crate::NetClient).
    pub fn without_socket() -> Self {
        Self { route: Route::Own, conditions: None }
    }

    /// Puts a bad link in front of the socket, each way, to see how the game feels on it.
    #[must_use]
    pub fn simulating(self, conditions: Conditions) -> Self {
        Self { conditions: Some(conditions), ..self }
    }
}

/// Trigger this to end the match, to leave it, or to give up starting one, at the start of the next frame.
#[derive(Event, Clone, Copy, Debug, Default)]
pub struct StopNet;

/// Trigger this on a server to give every player other settings, a quarter of a second later. `C` is the type that
/// [`NetPlugin::players`](crate::NetPlugin::players) was given.
#[derive(Event, Clone, Debug)]
pub struct ChangeSettings<C: Send + Sync + 'static>(pub C);

/// This app has become a server.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct ServerStarted {
    /// Where its socket listens, if it has one.
    pub address: Option<SocketAddr>,
}

/// On a server: a player has joined, and can be given entities.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct ClientJoined {
    /// Who.
    pub client: ClientId,
}

/// On a server: a player is gone. Its entities go next, unless an observer takes their `NetOwner` away.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct ClientLeft {
    /// Who.
    pub client: ClientId,
    /// Why.
    pub departure: Departure,
}

/// On a client: the server has let it in.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct Connected {
    /// The server's name for it.
    pub client: ClientId,
}

/// A match has ended or could not start, and the app is offline. A client's copies of entities are gone, and so are a
/// server's entities that had an owner.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct NetStopped {
    /// Why. It displays as words for the player.
    pub reason: StopReason,
}

/// Why a match ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StopReason {
    /// This app triggered [`StopNet`].
    Requested,
    /// This app is about to start or join another.
    Replaced,
    /// The server's declarations, settings or level are not this client's.
    #[non_exhaustive]
    Refused {
        /// What differs.
        mismatch: Mismatch,
    },
    /// The server does not answer.
    TimedOut,
    /// The connection was closed, as when the server stops or is full.
    #[non_exhaustive]
    Closed {
        /// What the socket says. A transport of your own gives none.
        cause: Option<CloseReason>,
    },
    /// Something went wrong in this app, such as a mistake in the `NetPlugin` or a port in use.
    #[non_exhaustive]
    Failed {
        /// What, in words.
        message: String,
    },
}

impl StopReason {
    pub(super) fn failed(error: impl ToString) -> Self {
        Self::Failed { message: error.to_string() }
    }
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Requested => f.write_str("the match was left"),
            Self::Replaced => f.write_str("the match was left for another"),
            Self::Refused { mismatch } => write!(f, "the server refused this client: {mismatch}"),
            Self::TimedOut => f.write_str("the server does not answer"),
            Self::Closed { cause: Some(cause) } => write!(f, "{cause}"),
            Self::Closed { cause: None } => f.write_str("the connection was closed"),
            Self::Failed { message } => f.write_str(message),
        }
    }
}

/// On a client: the server has removed this entity's solid, as when a door is blown open. Despawn it, or hide it.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ColliderRemoved {
    /// The one with the collider, or with the mesh.
    pub entity: Entity,
}

/// Each event of the library's server, such as a refusal.
#[derive(Message, Clone, Debug, Deref)]
pub struct ServerReport(pub ServerEvent);

/// Each event of the library's client, such as a correction or a cancelled effect.
#[derive(Message, Clone, Debug, Deref)]
pub struct ClientReport(pub ClientEvent);
