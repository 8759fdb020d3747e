//! What the search needs of a player and of a level, alike in 3D and 2D.
//!
//! Points are a player's feet, with +Y up. A 2D level lies in the plane Z = 0.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use surefoot::collide::Bounds;
use surefoot::glam::Vec3;
use surefoot::motion::Buttons;

use crate::picture::Chart;

pub(super) const TICK_RATE: u32 = 60;
/// Just under a body's width, so that no wall fits between two bodies in one place.
const SPACING: f32 = 0.95;

/// A controller on a level.
pub(super) trait Player: Sync {
    type State: Copy + Send + Sync;

    fn gauge(&self) -> &Gauge;

    fn spawn(&self, feet: Vec3) -> Self::State;

    fn press(&self, input: Input) -> Press;

    fn step(&self, state: &mut Self::State, press: Press, tick: u64);

    fn pose(&self, state: &Self::State) -> Pose;

    /// As `trace` prints it.
    fn position(&self, state: &Self::State) -> Vec<f32>;
}

/// A level's geometry, as it concerns a body of the player's size.
pub(super) trait Terrain: Sync {
    fn spawns(&self) -> Vec<Vec3>;

    /// Whether the spawns are the designer's, and not the loader's guesses. It can be slow.
    fn names_spawns(&self) -> bool;

    /// Where to start if no spawn is any good.
    fn other_starts(&self) -> Vec<Vec3>;

    /// The height of whatever lies straight below, however far.
    fn ground_under(&self, point: Vec3) -> Option<f32>;

    /// Whether a body here is further into a solid than a slope or a careless mark explains.
    fn buries(&self, feet: Vec3) -> bool;

    /// Whether a body that can go nowhere but `range` is in the hollow of a mesh.
    fn encloses(&self, feet: Vec3, range: Bounds) -> bool;

    /// Whether a volume is at hand that a game would move or kill a player with.
    fn has_scripted_exit(&self, feet: Vec3) -> bool;

    /// The middles of nearby openings in the ground that a body would fit through, the nearest first.
    fn openings(&self, feet: Vec3) -> Vec<Vec3>;

    /// Up to this many points, spread evenly over the ground that has room for a body.
    fn samples(&self, count: usize) -> Vec<Sample>;

    /// What the designer calls the nearest solid, among those below too or not.
    fn name_near(&self, feet: Vec3, looks_down: bool) -> Option<&str>;

    /// In the level's own coordinates.
    fn in_level(&self, point: Vec3) -> Vec3;

    fn save_picture(&self, chart: &Chart, file: &Path) -> Result<()>;
}

/// The sizes and abilities that bots go by, in the level's units.
pub(super) struct Gauge {
    pub(super) is_2d: bool,
    pub(super) width: f32,
    pub(super) height: f32,
    pub(super) speed: f32,
    pub(super) step_height: f32,
    pub(super) jump_height: f32,
    /// How many jumps can follow the first in one flight, off walls or in the air.
    pub(super) kicks: u8,
    pub(super) has_movers: bool,
    /// The height of the level's lowest point.
    pub(super) bottom: f32,
}

impl Gauge {
    /// How far apart places are.
    pub(super) fn spacing(&self) -> f32 {
        SPACING * self.width
    }

    pub(super) fn axes(&self) -> usize {
        if self.is_2d { 2 } else { 3 }
    }

    pub(super) fn length(&self, length: f32) -> String {
        if self.is_2d { format!("{length:.0} px") } else { format!("{length:.1} m") }
    }
}

/// What a bot wants in one tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Input {
    /// In degrees to the left of -Z.
    pub(super) heading: f32,
    pub(super) pitch: f32,
    /// From 0 to 1.
    pub(super) push: f32,
    pub(super) buttons: Buttons,
}

/// The same, as the keys of a scenario's step.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) struct Press {
    #[serde(rename = "move")]
    pub(super) movement: [f32; 2],
    #[serde(skip_serializing_if = "is_default")]
    pub(super) yaw: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) pitch: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) buttons: Buttons,
}

#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) feet: Vec3,
    pub(super) velocity: Vec3,
    pub(super) support: Support,
    pub(super) crouch: f32,
    /// Whether another jump may work in mid-flight.
    pub(super) can_kick: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Support {
    Ground,
    Ladder,
    Water,
    Nothing,
}

pub(super) struct Sample {
    pub(super) feet: Vec3,
    /// Not so for an underside, or for the very top of a level.
    pub(super) is_likely_floor: bool,
    pub(super) is_roofed: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// To the hundredth, which keeps a scenario readable.
pub(super) fn rounded(value: f32) -> f32 {
    (value * 100.0).round() / 100.0 + 0.0
}
