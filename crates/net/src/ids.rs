use std::fmt;
use std::marker::PhantomData;

/// The number of a simulation tick. A server and its clients count alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tick(pub u64);

/// Names a client. The transport chooses it; with connect tokens it is the id in the token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub u64);

/// Names a replicated entity, alike on the server and every client. It never comes to name a later entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    pub(crate) index: u16,
    pub(crate) generation: u32,
}

/// A kind of entity whose state is a `T`, from [`Protocol::add_kind`](crate::Protocol::add_kind).
#[derive(Debug)]
pub struct Kind<T> {
    pub(crate) index: usize,
    /// Tells this kind from one at the same index of a different protocol.
    pub(crate) hash: u64,
    pub(crate) state: PhantomData<fn() -> T>,
}

/// The number of a snapshot: its tick, divided by the ticks between snapshots. They start at 1, so 0 means never.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Frame(pub(crate) u64);

impl Frame {
    pub(crate) const NEVER: Self = Self(0);

    /// How many snapshots ago `earlier` was.
    pub(crate) fn since(self, earlier: Self) -> u64 {
        self.0.saturating_sub(earlier.0)
    }
}

impl Entity {
    /// The entity as one number, for engines and scripts.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 16 | u64::from(self.index)
    }

    /// The entity whose [`to_bits`](Self::to_bits) is `bits`.
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u16, generation: (bits >> 16) as u32 }
    }
}

impl<T> Copy for Kind<T> {}

impl<T> Clone for Kind<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}
