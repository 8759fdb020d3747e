//! Remembers where a player went, for the picture.

use surefoot::glam::Vec3;

use crate::picture::PlayerPath;

/// Metres between the points that are kept.
const SPACING: f32 = 0.25;
/// No frame moves a player this many metres, so it respawned.
const JUMP: f32 = 5.0;
/// Some 20 minutes of running. More would only be a blot.
const MAX_POINTS: usize = 32_768;

#[derive(Default)]
pub(super) struct Trail(Vec<Vec3>);

impl Trail {
    pub(super) fn extend(&mut self, position: Option<Vec3>) {
        let is_new = |position: &Vec3| self.0.last().is_none_or(|last| last.distance(*position) >= SPACING);
        self.0.extend(position.filter(|position| self.0.len() < MAX_POINTS && is_new(position)));
    }

    pub(super) fn into_path(self) -> PlayerPath {
        self.0.chunk_by(|from, to| from.distance(*to) < JUMP).map(<[Vec3]>::to_vec).collect()
    }
}
