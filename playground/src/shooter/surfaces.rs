//! What each surface looks like.

use surefoot::collide::{Solid, Tag};

use super::finish::Pattern;

pub(super) struct Surface {
    tag: &'static str,
    pub(super) colour: u32,
    pub(super) pattern: Pattern,
    /// Written above it.
    pub(super) sign: Option<&'static str>,
}

/// The first is for all tags that have none of their own.
pub(super) const SURFACES: [Surface; 11] = [
    Surface { tag: "stone", colour: 0xffe9c9, pattern: Pattern::GridBySlope, sign: None },
    Surface { tag: "wall", colour: 0x6f86b8, pattern: Pattern::Grid, sign: None },
    Surface { tag: "wood", colour: 0xeda95a, pattern: Pattern::Planks, sign: None },
    Surface { tag: "metal", colour: 0x5f86bd, pattern: Pattern::Plates, sign: None },
    Surface { tag: "grass", colour: 0x74cc52, pattern: Pattern::Grid, sign: None },
    Surface { tag: "mud", colour: 0x77523a, pattern: Pattern::Ripples, sign: Some("mud") },
    Surface { tag: "surf", colour: 0xa877ff, pattern: Pattern::Chevrons, sign: Some("surf: strafe into it") },
    Surface { tag: "ice", colour: 0x9be4ff, pattern: Pattern::Streaks, sign: Some("ice") },
    Surface { tag: "launcher", colour: 0xff4f7b, pattern: Pattern::Chevrons, sign: Some("launcher") },
    Surface { tag: "ladder", colour: 0xffd23e, pattern: Pattern::Rungs, sign: Some("ladder") },
    Surface { tag: "water", colour: 0x1e9be8, pattern: Pattern::Ripples, sign: Some("water") },
];

/// An index of [`SURFACES`]. The course's outer walls differ from the rest of its stone, which then stands out.
pub(super) fn surface_of(name: &str, solid: &Solid) -> usize {
    let tag = if (name, solid.surface()) == ("wall", Tag::new("stone")) { Tag::new(name) } else { solid.surface() };
    SURFACES.iter().position(|surface| Tag::new(surface.tag) == tag).unwrap_or(0)
}
