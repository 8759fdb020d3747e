use std::fmt;
use std::marker::PhantomData;
use std::ops::Add;

use surefoot_wire::Wire;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The number of a simulation tick. A server and its clients count alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Wire)]
pub struct Tick(#[wire(varint)] pub u64);

/// Names a client. The transport chooses it; with connect tokens it is the id in the token.
///
/// Give tokens ids from 2: the Bevy and Godot bindings keep 0 and 1 for the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Wire)]
pub struct ClientId(#[wire(varint)] pub u64);

/// Names a replicated entity, alike on the server and every client. It never comes to name a later entity.
///
/// It can be a field of a state, an input or a message. The receiver may not have the entity that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Wire)]
pub struct Entity {
    #[wire(varint)]
    pub(crate) index: u16,
    #[wire(varint)]
    pub(crate) generation: u32,
}

/// Names an entity alike on both ends before the server has given it an id: a hash of who spawned it, when, and after
/// how many others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lineage(pub(crate) u32);

/// A kind of entity whose state is a `T`, from [`Protocol::add_kind`](crate::Protocol::add_kind).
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

impl Lineage {
    /// Of an entity that no step spawned.
    pub(crate) fn of(entity: Entity) -> Self {
        Self(xxh3_64_with_seed(&[], entity.to_bits()) as u32)
    }

    pub(crate) fn child(self, tick: Tick, ordinal: usize) -> Self {
        Self(xxh3_64_with_seed(&tick.0.to_le_bytes(), u64::from(self.0) << 32 | ordinal as u64) as u32)
    }
}

impl Entity {
    /// The server's generations stay below this, and a client's own ids have it set.
    pub(crate) const PROVISIONAL: u32 = 1 << 31;

    pub(crate) fn provisional(number: u64) -> Self {
        Self::from_bits(number | u64::from(Self::PROVISIONAL) << 16)
    }

    /// Whether this is a client's own name for a predicted spawn, which the server does not know.
    pub fn is_provisional(self) -> bool {
        self.generation >= Self::PROVISIONAL
    }

    /// The entity as one number below 2⁵³, for engines and scripts. Its bits mean nothing else.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 16 | u64::from(self.index)
    }

    /// The entity whose [`to_bits`](Self::to_bits) is `bits`.
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u16, generation: (bits >> 16) as u32 }
    }
}

impl<T> Kind<T> {
    /// The same kind, with its state as another type that has the same words. A binding can thus read a kind as a
    /// [`Record`](crate::wire::Record) whoever declared it, or step a declared one with typed code.
    pub fn cast<U>(self) -> Kind<U> {
        Kind { index: self.index, hash: self.hash, state: PhantomData }
    }
}

impl<T> Copy for Kind<T> {}

impl<T> Clone for Kind<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> fmt::Debug for Kind<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kind").field(&self.index).finish()
    }
}

impl<T> Eq for Kind<T> {}

impl<T> PartialEq for Kind<T> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

/// So many ticks later.
impl Add<u64> for Tick {
    type Output = Self;

    fn add(self, ticks: u64) -> Self {
        Self(self.0.saturating_add(ticks))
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
        if self.is_provisional() {
            return write!(f, "predicted {}", self.index);
        }
        write!(f, "{}v{}", self.index, self.generation)
    }
}
