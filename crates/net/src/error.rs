use std::fmt::Debug;
use std::ops::RangeInclusive;

use surefoot_wire::SchemaError;

use crate::{ClientId, Entity, Tick};

/// A call that was refused. What a peer sends never causes one: bad datagrams are counted and dropped.
#[derive(Clone, Debug, thiserror::Error, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A setting is outside its range.
    #[error("`{name}` is {value}, but must be {allowed}")]
    #[non_exhaustive]
    Setting {
        /// The name of the setting.
        name: &'static str,
        /// The value that it was given.
        value: String,
        /// The values that it may have.
        allowed: String,
    },
    /// A field's declaration, or the [`Space`](crate::wire::Space), cannot be encoded.
    #[error(transparent)]
    Schema(#[from] SchemaError),
    /// A kind, a channel or a fingerprint has the name of an earlier one.
    #[error("{0} is declared twice")]
    Duplicate(String),
    /// Something does not fit in [`Settings::max_datagram`](crate::Settings::max_datagram).
    #[error("{what} can take {needed} bytes, but `max_datagram` is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What does not fit.
        what: String,
        /// The bytes that it can take, headers included.
        needed: usize,
        /// The bytes that a datagram has.
        limit: usize,
    },
    /// There are already as many of something as there may be.
    #[error("there can be at most {limit} {what}")]
    #[non_exhaustive]
    TooMany {
        /// What has reached its limit.
        what: &'static str,
        /// The limit.
        limit: usize,
    },
    /// An input or a message has fields for only some players, which makes no sense with one receiver.
    #[error("{0} cannot have `owner_only` or `others_only` fields")]
    Audience(String),
    /// The [`Kind`](crate::Kind) comes from a different protocol.
    #[error("the kind is not part of this protocol")]
    UnknownKind,
    /// The entity is gone, or is of another kind.
    #[error("there is no entity {0} of this kind")]
    UnknownEntity(Entity),
    /// The client has not joined, or has left.
    #[error("client {0} is not in the match")]
    UnknownClient(ClientId),
    /// A client with this id is connected.
    #[error("client {0} is already connected")]
    AlreadyConnected(ClientId),
    /// The [`Channel`](crate::Channel) comes from a different protocol.
    #[error("the channel is not part of this protocol")]
    UnknownChannel,
    /// The named channel does not carry messages from this end.
    #[error("channel `{0}` goes the other way")]
    WrongDirection(String),
    /// A message is larger than [`Settings::max_message`](crate::Settings::max_message).
    #[error("the message has {size} bytes, but `max_message` is {limit}")]
    #[non_exhaustive]
    MessageTooLarge {
        /// Its bytes.
        size: usize,
        /// The setting.
        limit: usize,
    },
    /// A field of a message is outside its declared range. The text names the field, the value and the range.
    #[error("{0}")]
    OutOfRange(String),
    /// A message was not queued, because those before it have not got through. It can be sent again later.
    #[error("the queue of channel `{channel}` is full: send less, and have the other end receive what it is sent")]
    #[non_exhaustive]
    QueueFull {
        /// The channel's name.
        channel: String,
        /// On a server, the clients that did not get the message. Any others did.
        clients: Vec<ClientId>,
    },
    /// The client's connection has ended.
    #[error("the connection has ended")]
    Disconnected,
    /// [`Protocol::sync_test`](crate::Protocol::sync_test) got two results from one state and input.
    #[error("the step is not deterministic: at tick {tick}, `{field}` was {first} and in a replay {again}")]
    #[non_exhaustive]
    Desync {
        /// The tick that was replayed.
        tick: Tick,
        /// The path of the first field that differs.
        field: String,
        /// Its value the first time, printed in full.
        first: String,
        /// Its value in the replay.
        again: String,
    },
}

pub(crate) fn check<T: PartialOrd + Debug>(
    name: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::Setting {
        name,
        value: format!("{value:?}"),
        allowed: format!("{:?} to {:?}", range.start(), range.end()),
    })
}

pub(crate) fn check_room(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    if count < limit { Ok(()) } else { Err(Error::TooMany { what, limit }) }
}
