use arrayvec::ArrayVec;
use glam::Vec2;
use surefoot_collide::{SolidId, Tag};

/// What happened to a 2D character during one tick. A replay of the tick reports the same again.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Events2d {
    /// Whether it jumped, from the ground or a wall.
    pub jumped: bool,
    /// Whether that was from a wall.
    pub wall_jumped: bool,
    /// Whether a wall slowed its fall.
    pub wall_slid: bool,
    /// If it landed, how fast it was falling, in units a second.
    pub landed: Option<f32>,
    /// How far it stepped up.
    pub stepped: f32,
    /// How far moving solids carried and pushed it.
    pub carried: Vec2,
    /// A moving solid that left it no room. It stays out of the still solids, and the moving one passes through it.
    pub crushed_by: Option<SolidId>,
    pub(super) impacts: ArrayVec<Impact2d, 8>,
}

/// Something that a 2D character ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact2d {
    /// The solid.
    pub solid: SolidId,
    /// What it is made of.
    pub surface: Tag,
    /// What it counts as.
    pub kind: ImpactKind,
    /// Where they touched, in the world.
    pub point: Vec2,
    /// The unit direction from the solid to the character.
    pub normal: Vec2,
    /// How far the character had gone in this tick's move.
    pub distance: f32,
}

/// What a surface is to a character, by the angle between its normal and up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImpactKind {
    /// Within the slope limit of up, or the corner of a step.
    Ground,
    /// Neither of the others. In the free mode, everything.
    Wall,
    /// Within the slope limit of down.
    Ceiling,
}

impl Events2d {
    /// The first eight things that it ran into, in order. Each is reported on every tick that the push lasts.
    pub fn impacts(&self) -> &[Impact2d] {
        &self.impacts
    }
}
