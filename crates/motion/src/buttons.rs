use std::ops::{BitOr, BitOrAssign, Sub};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use surefoot_wire::Wire;

/// A set of the eight buttons in a command. In JSON it is a list of names, such as `["jump", "crouch"]`.
///
/// There will be no ninth. A game with more puts them in an input of its own, beside the command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Wire)]
pub struct Buttons(u8);

impl Buttons {
    /// No button.
    pub const NONE: Self = Self(0);
    /// Jumps when pressed.
    pub const JUMP: Self = Self(1);
    /// Crouches while held.
    pub const CROUCH: Self = Self(1 << 1);
    /// Runs faster while held.
    pub const SPRINT: Self = Self(1 << 2);
    /// Moves slowly while held.
    pub const WALK: Self = Self(1 << 3);
    /// Aims or zooms while held.
    pub const AIM: Self = Self(1 << 4);
    /// The game's own, by convention a shot. No controller reads it.
    pub const FIRE: Self = Self(1 << 5);
    /// The game's own, by convention a door or a lever. No controller reads it.
    pub const USE: Self = Self(1 << 6);
    /// The game's own, by convention a dash or a grapple. No controller reads it.
    pub const ABILITY: Self = Self(1 << 7);

    /// In the order of their bits.
    const NAMES: &[&str] = &["jump", "crouch", "sprint", "walk", "aim", "fire", "use", "ability"];

    /// The buttons whose bits are set.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// One bit for each button.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Whether all of `other` are in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether any of `other` is in this set.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// These buttons if `held`, else none: `Buttons::JUMP.when(space) | Buttons::CROUCH.when(control)`.
    #[must_use]
    pub const fn when(self, held: bool) -> Self {
        if held { self } else { Self::NONE }
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Buttons {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sub for Buttons {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Serialize for Buttons {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let held = (0..).zip(Self::NAMES).filter(|(bit, _)| self.contains(Self(1 << bit)));
        serializer.collect_seq(held.map(|(_, name)| name))
    }
}

impl<'de> Deserialize<'de> for Buttons {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<String>::deserialize(deserializer)?.iter().try_fold(Self::NONE, |buttons, name| {
            let bit = Self::NAMES.iter().position(|known| known == name);
            bit.map(|bit| buttons | Self(1 << bit)).ok_or_else(|| D::Error::unknown_variant(name, Self::NAMES))
        })
    }
}
