//! Follows a jump from the ground to its landing, to tell what kind it was.

use surefoot::collide::{Layers, Queries2d, SceneAt2d, math};
use surefoot::glam::Vec2;
use surefoot::motion::{Character2d, Events2d};

use super::Platforms;

/// In tiles below the centre at take-off: ground that is deeper is the bottom of a gap.
const GAP_DEPTH: f32 = 3.0;
/// A jump that stays below this share of the full height is short.
const SHORT: f32 = 0.75;

#[derive(Clone, Debug)]
pub(super) struct Flight {
    take_off: Vec2,
    highest: f32,
    /// Whether a ceiling or a jump off a wall decided how high it went.
    was_disturbed: bool,
    /// The least and the greatest x at which it had no ground below.
    gap: Option<[f32; 2]>,
}

impl Flight {
    pub(super) fn from(take_off: Vec2) -> Self {
        Self { take_off, highest: take_off.y, was_disturbed: false, gap: None }
    }

    pub(super) fn follow(&mut self, game: &Platforms, player: &Character2d, events: &Events2d, world: &SceneAt2d) {
        self.highest = math::min(self.highest, player.position.y);
        self.was_disturbed |= player.is_on_ceiling() || events.wall_jumped;
        let depth = self.gap_level(game) - player.position.y;
        if depth > 0.0 && world.ray(player.position, Vec2::Y * depth, Layers::ALL).is_none() {
            let (x, [left, right]) = (player.position.x, self.gap.unwrap_or([f32::MAX, f32::MIN]));
            self.gap = Some([math::min(left, x), math::max(right, x)]);
        }
    }

    pub(super) fn was_short(&self, game: &Platforms) -> bool {
        !self.was_disturbed && self.take_off.y - self.highest < SHORT * game.scaled.jump_height
    }

    pub(super) fn crossed_a_gap(&self, game: &Platforms, landing: Vec2) -> bool {
        let tile = game.movement.tile();
        // A player can stand with its centre a little beyond an edge.
        let (from, to) = (self.take_off.min(landing).x + tile / 2.0, self.take_off.max(landing).x - tile / 2.0);
        self.gap.is_some_and(|[left, right]| left < to && right > from) && landing.y + tile < self.gap_level(game)
    }

    /// Whether a wall stands in the level way from its take-off to under its landing.
    pub(super) fn cleared_a_wall(&self, landing: Vec2, world: &SceneAt2d) -> bool {
        let hit = world.ray(self.take_off, Vec2::X * (landing.x - self.take_off.x), Layers::ALL);
        hit.is_some_and(|hit| hit.normal.y.abs() < 0.5)
    }

    fn gap_level(&self, game: &Platforms) -> f32 {
        self.take_off.y + GAP_DEPTH * game.movement.tile()
    }
}
