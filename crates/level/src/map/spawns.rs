//! Where a map starts its players.

use glam::DVec3;

use super::document::Entity;
use super::to_level;
use crate::draft::Draft;
use crate::error::Fault;
use crate::names;

/// In the map's units.
const ORIGIN_ABOVE_FEET: f64 = 24.0;
const MATCH_CLASSES: [&str; 5] = [
    "info_player_deathmatch",
    "info_player_team1",
    "info_player_team2",
    "info_player_terrorist",
    "info_player_counterterrorist",
];

/// A map for matches must still have a lone player's start, which is often in a closet or on top of another spawn.
pub(super) fn add(entities: &[Entity], draft: &mut Draft) -> Result<(), Fault> {
    let is_spawn = if entities.iter().any(is_for_matches) { is_for_matches } else { is_start };
    let mut spawns = entities.iter().filter(|entity| is_spawn(entity));
    spawns.try_for_each(|entity| add_one(entity, draft).map_err(|fault| entity.blame(fault)))
}

fn is_for_matches(entity: &Entity) -> bool {
    MATCH_CLASSES.iter().any(|class| entity.is(class))
}

/// Quake's `info_player_start2` is for a player who comes back with a rune.
fn is_start(entity: &Entity) -> bool {
    entity.is("info_player_coop") || (names::marks_spawn(entity.class()) && !entity.is("info_player_start2"))
}

fn add_one(entity: &Entity, draft: &mut Draft) -> Result<(), Fault> {
    let origin = DVec3::from(entity.numbers("origin")?.unwrap_or_default());
    // A map's angle is to the left of east, and a yaw is to the left of north.
    let yaw = libm::remainder(angle(entity)? - 90.0, 360.0) + 0.0;
    draft.add_spawn(to_level(origin - DVec3::Z * ORIGIN_ABOVE_FEET), yaw as f32)
}

fn angle(entity: &Entity) -> Result<f64, Fault> {
    if let Some([_pitch, yaw, _roll]) = entity.numbers("angles")?.or(entity.numbers("mangle")?) {
        return Ok(yaw);
    }
    let [angle] = entity.numbers("angle")?.unwrap_or_default();
    // These two mean straight up and straight down.
    Ok(if angle == -1.0 || angle == -2.0 { 0.0 } else { angle })
}
