use std::collections::VecDeque;
use std::fmt;

use crate::limits::MAX_EVENTS;
use crate::{ClientId, Effect, Entity, Mismatch, Tick};

/// Something that happened on a [`Server`](crate::Server).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// The client passed the handshake and its inputs are arriving. It can own entities now.
    #[non_exhaustive]
    Joined {
        /// The client.
        client: ClientId,
    },
    /// A client that had joined is gone. The next call of `next_tick` despawns what it owned. Until then its entities
    /// can be read, or kept with [`set_owner`](crate::Server::set_owner).
    #[non_exhaustive]
    Left {
        /// The client.
        client: ClientId,
        /// Why.
        departure: Departure,
    },
    /// The client's protocol differs from the server's.
    #[non_exhaustive]
    Refused {
        /// The client.
        client: ClientId,
        /// What differs.
        mismatch: Mismatch,
    },
    /// A field of the entity left its declared range, and others get the nearest value that fits. It is not
    /// repeated while the entity stays outside.
    #[non_exhaustive]
    OutOfRange {
        /// The entity.
        entity: Entity,
        /// Names the field, the value and the range.
        message: String,
    },
}

/// Why a client left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Departure {
    /// [`Server::disconnect`](crate::Server::disconnect) was called, by the game or by a transport.
    Disconnected,
    /// It was silent for [`Settings::timeout`](crate::Settings::timeout).
    TimedOut,
}

/// Something that happened on a [`Client`](crate::Client).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent {
    /// The entity appeared, because it is new or came within interest: at once if this client owns it, and otherwise
    /// when interpolation reached it.
    #[non_exhaustive]
    Spawned {
        /// The entity.
        entity: Entity,
    },
    /// The entity was destroyed, by the same timing.
    #[non_exhaustive]
    Despawned {
        /// The entity.
        entity: Entity,
    },
    /// The entity left this client's interest. It may come back with `Spawned`; if it is destroyed first, nothing is said.
    #[non_exhaustive]
    Hidden {
        /// The entity.
        entity: Entity,
    },
    /// The entity has another owner, or none.
    #[non_exhaustive]
    OwnerChanged {
        /// The entity.
        entity: Entity,
    },
    /// The server made this predicted spawn too. That is said even if it has been despawned since.
    #[non_exhaustive]
    Confirmed {
        /// The id that it had until now.
        provisional: Entity,
        /// Its id from now on.
        entity: Entity,
    },
    /// The server did not make this predicted spawn. `Despawned` follows, unless that has been said.
    #[non_exhaustive]
    Rejected {
        /// The entity.
        entity: Entity,
    },
    /// A replay showed that this effect did not happen.
    Cancelled(Effect),
    /// A prediction was wrong, and was replayed from the server's state.
    Corrected(Correction),
    /// A field of an input left its declared range, and the nearest value that fits was used. It is not
    /// repeated while inputs stay outside.
    #[non_exhaustive]
    InputOutOfRange {
        /// Names the field, the value and the range.
        message: String,
    },
}

/// A prediction that differed from the server's state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Correction {
    /// The entity that was predicted.
    pub entity: Entity,
    /// The tick after which the states were compared.
    pub tick: Tick,
    /// Why they differ.
    pub cause: Cause,
    /// The path of the first field that differs, such as `position.x`.
    pub field: String,
    /// The client's value of it, printed in full.
    pub predicted: String,
    /// The server's value of it, printed in full.
    pub actual: String,
}

/// Why a prediction was wrong. An excuse counts only if the server recorded it since the last comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The server had to guess an input.
    LateInput,
    /// The game changed the entity on the server outside its step, or noted that something unpredicted touched it.
    Interference,
    /// Both ends ran the same inputs from the same state: the step is not deterministic, or their worlds differ.
    Unexplained,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LateInput => "late_input",
            Self::Interference => "interference",
            Self::Unexplained => "unexplained",
        })
    }
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { entity, tick, cause, field, predicted, actual } = self;
        write!(f, "{cause} at tick {tick}: `{field}` of entity {entity} was predicted as {predicted}, but is {actual}")
    }
}

/// Events that wait to be polled. The oldest give way, so a game that never polls does not leak.
#[derive(Debug)]
pub(crate) struct Events<E> {
    queue: VecDeque<E>,
    pub(crate) dropped: u64,
}

impl<E> Events<E> {
    pub(crate) fn new() -> Self {
        Self { queue: VecDeque::new(), dropped: 0 }
    }

    pub(crate) fn push(&mut self, event: E) {
        if self.queue.len() == MAX_EVENTS {
            self.queue.pop_front();
            self.dropped += 1;
        }
        self.queue.push_back(event);
    }

    pub(crate) fn pop(&mut self) -> Option<E> {
        self.queue.pop_front()
    }
}

impl Events<ServerEvent> {
    /// Pushes it, and with the feature `tracing` logs it.
    pub(crate) fn announce(&mut self, event: ServerEvent) {
        #[cfg(feature = "tracing")]
        match &event {
            ServerEvent::Joined { client } => tracing::info!(%client, "joined"),
            ServerEvent::Left { client, departure } => tracing::info!(%client, ?departure, "left"),
            ServerEvent::Refused { client, mismatch } => tracing::warn!(%client, %mismatch, "refused"),
            ServerEvent::OutOfRange { entity, message: cause } => tracing::warn!(%entity, cause, "out of range"),
        }
        self.push(event);
    }
}
