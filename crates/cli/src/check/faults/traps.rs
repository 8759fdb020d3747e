//! Tells a trap from an area that is meant for play, though neither has a way back.

use std::collections::BTreeMap;

use super::clusters::{Cell, clusters};
use super::{Fault, Kind, bounds_of, feet_in, most_central};
use crate::check::search::{Place, Region, Search};
use crate::check::venue::{Player, Support};

/// A closed region is a trap if it has at most so many places, in 3D and in 2D, and more than so many times as many lead
/// into it. At the default size, a place is about 0.7 m², or a tile.
const TRAPS: [([usize; 2], usize); 3] = [([16, 4], 0), ([140, 20], 1), ([560, 40], 4)];
/// Traps within this many spacings of each other are one place.
const NEAR: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Trap,
    OneWay,
    Sound,
}

pub(super) fn judge<P: Player>(search: &Search<P>, region: &Region, started_elsewhere: bool) -> Verdict {
    let (size, is_2d) = (region.places.len(), search.player.gauge().is_2d);
    let is_dwarfed_by =
        |others: usize| TRAPS.iter().any(|&(most, times)| size <= most[usize::from(is_2d)] && others > times * size);
    let has_spawn = region.places.iter().any(|&place| search.atlas.places[place].spawn.is_some());
    let elsewhere = search.atlas.places.len() - size;
    let is_cell = || has_spawn && !started_elsewhere && is_dwarfed_by(elsewhere / 4) && search.terrain.names_spawns();
    if has_spawn && size > elsewhere {
        Verdict::Sound
    } else if is_dwarfed_by(region.approach) || is_cell() {
        Verdict::Trap
    } else if has_spawn && region.approach < size {
        Verdict::Sound
    } else {
        Verdict::OneWay
    }
}

pub(super) fn group<'a, P: Player>(search: &Search<P>, traps: impl Iterator<Item = &'a Region>) -> Vec<Fault> {
    let mut cells = BTreeMap::<Cell, Vec<usize>>::new();
    for &place in traps.flat_map(|trap| &trap.places) {
        let cell = search.atlas.places[place].feet / (NEAR * search.player.gauge().spacing());
        cells.entry(cell.floor().as_ivec3().to_array()).or_default().push(place);
    }
    let places_in = |cluster: Vec<Cell>| cluster.iter().flat_map(|cell| &cells[cell]).copied().collect::<Vec<_>>();
    clusters(cells.keys().copied().collect()).into_iter().map(|cluster| fault(search, &places_in(cluster))).collect()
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
