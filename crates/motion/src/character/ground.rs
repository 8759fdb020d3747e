use surefoot_collide::{SolidId, Tag};
use surefoot_wire::Wire;

/// What a character stands on. Only its owner and the server know which solid; others only that there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Wire)]
pub struct Ground {
    #[wire(owner_only)]
    solid: u32,
    #[wire(owner_only)]
    surface: u32,
}

impl Ground {
    pub(crate) fn new(solid: SolidId, surface: Tag) -> Self {
        Self { solid: solid.number(), surface: surface.bits() }
    }

    /// The solid underfoot.
    pub fn solid(self) -> SolidId {
        SolidId::new(self.solid)
    }

    /// What it is made of.
    pub fn surface(self) -> Tag {
        Tag::from_bits(self.surface)
    }
}
