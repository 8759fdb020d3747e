//! How the players move, and how that is fitted to a map.

use serde::{Deserialize, Serialize};
use surefoot::collide::{Solid2d, World2d, math};
use surefoot::glam::Vec2;
use surefoot::motion::{BodyShape2d, Buttons, Platformer, PlatformerSettings, SettingsError, Switch2d};

pub(super) const PLAIN: &str = "plain";
/// The size of the tiles that the presets are made for.
const TILE: f32 = 16.0;

/// The two controllers that a player changes between with the ability button: one with these settings, and a plain one
/// that is round and has no acceleration, short jumps or wall moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Movement {
    /// For tiles of 16.
    pub settings: PlatformerSettings,
    /// Multiplies every length and speed among them, so that each move takes as long as before.
    pub scale: f32,
}

impl Movement {
    /// The size of a tile in the level's units.
    pub fn tile(&self) -> f32 {
        TILE * self.scale
    }

    pub(super) fn controller(&self, tick_rate: u32) -> Result<Switch2d, SettingsError> {
        let mut plain = self.scaled();
        (plain.acceleration, plain.braking, plain.jump_cut) = (0.0, 0.0, 1.0);
        (plain.wall_slide_speed, plain.wall_jump_speed) = (0.0, 0.0);
        if let BodyShape2d::Box { size: [width, height] } = plain.shape {
            plain.shape = BodyShape2d::Capsule { radius: math::min(width, height) / 2.0, height };
        }
        let switch = Switch2d::new("tuned", Platformer::new(self.scaled(), tick_rate)?);
        Ok(switch.with(PLAIN, Platformer::new(plain, tick_rate)?)?.cycling_on(Buttons::ABILITY))
    }

    /// The settings in the level's units.
    pub fn scaled(&self) -> PlatformerSettings {
        self.settings.scaled(self.scale)
    }
}

/// A scale that suits a world. A map's grid says little, since art often spans several cells, so this takes the thinner
/// of the walls and floors to be one tile thick.
pub fn scale_of(world: &World2d) -> f32 {
    let blocks = world.solids().iter().filter(|solid| solid.one_way_normal().is_none());
    let mut thicknesses: Vec<f32> = blocks.flat_map(Solid2d::parts).filter_map(thickness).collect();
    thicknesses.sort_by(f32::total_cmp);
    thicknesses.get(thicknesses.len() / 4).map_or(1.0, |thickness| (thickness / TILE).clamp(0.5, 16.0))
}

/// A line has none.
fn thickness((corners, radius): (Vec<Vec2>, f32)) -> Option<f32> {
    let size = corners.iter().copied().reduce(Vec2::max)? - corners.iter().copied().reduce(Vec2::min)?;
    (corners.len() > 2 || radius > 0.0).then(|| size.min_element() + 2.0 * radius)
}
