//! Chooses the levels of a project that make one world, and places them.

use glam::{DVec2, dvec2};

use super::document::{Layout, Level, World};
use crate::LoadErrorKind::BadOption;
use crate::error::{Fault, excerpt};
use crate::planar::contents::listed;

/// Each level of each world, with its top left corner if it is taken.
pub(super) fn choose(worlds: Vec<World>, wanted: Option<&str>) -> Result<Vec<(Level, Option<DVec2>)>, Fault> {
    let (taken_world, only_level) = match wanted {
        Some(name) => find(&worlds, name)?,
        None => (0, None),
    };
    let mut levels = Vec::new();
    for (world_index, world) in worlds.into_iter().enumerate() {
        // Worlds lie over each other, and so do the depths of one world.
        let depth = world.levels.iter().map(|level| level.world_depth).min_by_key(|depth| depth.unsigned_abs());
        let mut lengths_before = DVec2::ZERO;
        for (index, level) in world.levels.into_iter().enumerate() {
            // A linear layout stores no positions.
            let corner = match world.world_layout {
                Some(Layout::LinearHorizontal) => lengths_before.with_y(0.0),
                Some(Layout::LinearVertical) => lengths_before.with_x(0.0),
                Some(Layout::Free | Layout::GridVania) | None => dvec2(level.world_x.into(), level.world_y.into()),
            };
            lengths_before += dvec2(level.px_wid.into(), level.px_hei.into());
            let fits = only_level.map_or(Some(level.world_depth) == depth, |only| only == index);
            levels.push((level, (world_index == taken_world && fits).then_some(corner)));
        }
    }
    Ok(levels)
}

/// The index of a world, and of one of its levels unless all are meant. Worlds may repeat a level's name.
fn find(worlds: &[World], name: &str) -> Result<(usize, Option<usize>), Fault> {
    let (world_name, level_name) = name.split_once('/').map_or((None, name), |(world, level)| (Some(world), level));
    let is = |identifier: &str, name: &str| !name.is_empty() && identifier.eq_ignore_ascii_case(name);
    let found = worlds.iter().enumerate().find_map(|(index, world)| {
        let level = world.levels.iter().position(|level| is(&level.identifier, level_name));
        let level = level.filter(|_| world_name.is_none_or(|name| is(&world.identifier, name)));
        (level.is_some() || is(&world.identifier, name)).then_some((index, level))
    });
    found.ok_or_else(|| {
        let world_names = worlds.iter().map(|world| world.identifier.as_str()).filter(|name| !name.is_empty());
        let level_names = worlds.iter().flat_map(|world| &world.levels).map(|level| level.identifier.as_str());
        let held = listed(world_names.chain(level_names));
        BadOption.because(format_args!("the level name {} matches nothing; it holds {held}", excerpt(name)))
    })
}
