use std::ops::{BitOr, Sub};

use serde::{Deserialize, Serialize};

/// Names a solid for as long as its world lasts, and on every machine that built the same world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SolidId(u32);

impl SolidId {
    pub(crate) const CHARACTER: u32 = 1 << 31;

    /// The id with this number. A [`World`](crate::World) numbers its solids from 0, in the order given.
    pub const fn new(number: u32) -> Self {
        Self(number)
    }

    /// The id of a character in a [`Crowd`](crate::Crowd), from a number below 2³¹ that the game chooses.
    pub const fn character(number: u32) -> Self {
        Self(number | Self::CHARACTER)
    }

    /// The number that [`character`](Self::character) was given, if this is a character.
    pub const fn as_character(self) -> Option<u32> {
        if self.0 & Self::CHARACTER == 0 { None } else { Some(self.0 & !Self::CHARACTER) }
    }

    /// This id's number.
    pub const fn number(self) -> u32 {
        self.0
    }
}

/// A set out of 32 collision layers. A query sees the solids that share a layer with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layers(u32);

impl Layers {
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);
    /// The first layer alone, on which solids start.
    pub const DEFAULT: Self = Self(1);
    /// The last layer alone, on which the characters of a [`Crowd`](crate::Crowd) are.
    pub const CHARACTERS: Self = Self(1 << 31);
    /// No layer.
    pub const NONE: Self = Self(0);

    /// The layers whose bits are set.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// One bit for each layer.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Whether the two sets share a layer.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Layers {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// What a solid is made of, such as `Tag::new("ice")`.
///
/// It is a hash of the name, so a level and a controller agree on it without sharing a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tag(u32);

impl Tag {
    /// The tag of a solid that was given none.
    pub const NONE: Self = Self(0);

    /// The tag for a name. Case matters, and the empty name gives [`Tag::NONE`].
    pub const fn new(name: &str) -> Self {
        if name.is_empty() { Self::NONE } else { Self(xxhash_rust::const_xxh32::xxh32(name.as_bytes(), 0)) }
    }

    /// The tag that [`bits`](Self::bits) gave.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The hash, for storing or sending.
    pub const fn bits(self) -> u32 {
        self.0
    }
}
