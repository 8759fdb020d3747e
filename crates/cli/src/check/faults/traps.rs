//! Tells a trap from an area that is meant for play, though neither has a way back.

use std::collections::BTreeMap;

use super::clusters::{Cell, clusters};
use super::{Fault, Kind, bounds_of, feet_in, most_central};
use crate::check::search::{Place, Region, Search};
use crate::check::venue::{Player, Support};

/// A closed region is a trap if it has at most so many places, in 3D and in 2D, and more than so many times as many lead
/// into it. At the default size, a place is about 0.7 m², or a tile.
const TRAPS: [([usize; 2], usize); 3] = [([16, 4], 0), ([140, 20], 1), ([560, 40], 4)];
/// A pen is judged as if one in this many of all other places led into it.
const PEN_RATIO: usize = 4;
/// Traps within this many spacings of each other are one place.
const NEAR: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Trap,
    OneWay,
    Sound,
}

pub(super) fn judge<P: Player>(search: &Search<P>, region: &Region, coverage: f32) -> Verdict {
    let (size, column) = (region.places.len(), usize::from(search.player.gauge().is_2d));
    let is_dwarfed_by =
        |others: usize| TRAPS.iter().any(|&(most, times)| size <= most[column] && others > times * size);
    let has_spawn = region.places.iter().any(|&place| search.atlas.places[place].spawn.is_some());
    let elsewhere = search.atlas.places.len() - size;

    // Nothing need lead into a pen that has a spawn. It shows by its size beside the rest of the level.
    let is_tiny = size <= TRAPS[0].0[column];
    let is_pen = (is_dwarfed_by(elsewhere / PEN_RATIO) && elsewhere > PEN_RATIO * size)
        || (is_tiny && coverage < 1.0 / (1 + PEN_RATIO) as f32);
    let is_home = has_spawn && region.approach < size;
    if has_scripted_exit(search, region) {
        Verdict::Sound
    } else if (!is_home && is_dwarfed_by(region.approach)) || (has_spawn && is_pen && search.terrain.names_spawns()) {
        Verdict::Trap
    } else if is_home {
        Verdict::Sound
    } else {
        Verdict::OneWay
    }
}

pub(super) fn has_scripted_exit<P: Player>(search: &Search<P>, region: &Region) -> bool {
    region.places.iter().any(|&place| search.terrain.has_scripted_exit(search.atlas.places[place].feet))
}

/// A trap is never split, however far apart its ledges are.
pub(super) fn group<P: Player>(search: &Search<P>, traps: &[&Region]) -> Vec<Fault> {
    let side = NEAR * search.player.gauge().spacing();
    let cell_of = |&place: &usize| (search.atlas.places[place].feet / side).floor().as_ivec3().to_array();
    let clusters = clusters(traps.iter().flat_map(|trap| &trap.places).map(cell_of).collect());
    let numbered =
        clusters.iter().enumerate().flat_map(|(number, cells)| cells.iter().map(move |&cell| (cell, number)));
    let cluster_of: BTreeMap<Cell, usize> = numbered.collect();
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for trap in traps {
        groups.entry(cluster_of[&cell_of(&trap.places[0])]).or_default().extend(&trap.places);
    }
    groups.values().map(|places| fault(search, places)).collect()
}

fn fault<P: Player>(search: &Search<P>, places: &[usize]) -> Fault {
    let (gauge, points) = (search.player.gauge(), feet_in(search, places));
    let shown = &search.atlas.places[places[most_central(&points)]];
    let any = |holds: fn(&Place) -> bool| places.iter().any(|&place| holds(&search.atlas.places[place]));
    let bounds = bounds_of(&points);
    let across = gauge.length((bounds.max - bounds.min).with_y(0.0).max_element() + gauge.width);
    let what_happens = if !any(|place| place.support != Support::Nothing) {
        "A player is wedged or slides for ever, with no ground to jump from".to_owned()
    } else if any(|place| place.leaks) {
        format!("A player can leave this spot, {across} across, only by falling out of the world")
    } else {
        format!("A player cannot get out of this spot, {across} across")
    };
    let description = format!("{what_happens}. Give it a way out, or fill it in.");
    Fault { kind: Kind::Stuck, position: shown.feet, points, description, route: shown.route.clone() }
}
