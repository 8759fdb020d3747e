//! Remembers where a player went, for the picture.

use surefoot::glam::Vec3;

use crate::picture::PlayerPath;

/// Metres between the points that are kept.
const SPACING: f32 = 0.25;
/// No frame moves a player this many metres, so it respawned.
const JUMP: f32 = 5.0;
/// Some 20 minutes of running. More would only be a blot.
const MAX_POINTS: usize = 32_768;

pub(super) struct Trail {
    points: Vec<Vec3>,
    units_per_metre: f32,
}

impl Trail {
    pub(super) fn new(units_per_metre: f32) -> Self {
        Self { points: Vec::new(), units_per_metre }
    }

    pub(super) fn extend(&mut self, position: Option<Vec3>) {
        let spacing = SPACING * self.units_per_metre;
        let is_new = |position: &Vec3| self.points.last().is_none_or(|last| last.distance(*position) >= spacing);
        self.points.extend(position.filter(|position| self.points.len() < MAX_POINTS && is_new(position)));
    }

    pub(super) fn into_path(self) -> PlayerPath {
        let jump = JUMP * self.units_per_metre;
        self.points.chunk_by(|from, to| from.distance(*to) < jump).map(<[Vec3]>::to_vec).collect()
    }
}
