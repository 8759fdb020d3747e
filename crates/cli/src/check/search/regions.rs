//! Walks the graph of places, above all for the regions that no known move leads out of.

use std::collections::BTreeSet;

use super::atlas::Place;

/// The ground that leads to a region is counted up to this many times the region's own.
const MOST_APPROACH: usize = 8;

/// Places that all lead to each other, and to nowhere else.
pub(in crate::check) struct Region {
    pub(in crate::check) places: Vec<usize>,
    /// How many other places lead into it.
    pub(in crate::check) approach: usize,
}

pub(super) fn closed_regions(exits: &[&[u32]]) -> Vec<Region> {
    let mut entrances = vec![Vec::new(); exits.len()];
    for (from, exits) in (0..).zip(exits) {
        exits.iter().for_each(|&to| entrances[to as usize].push(from));
    }
    let entrances: Vec<&[u32]> = entrances.iter().map(Vec::as_slice).collect();

    // The last place that leads to no earlier pick is in a closed region, and so on back through the picks.
    let picks = pick(0..exits.len(), &entrances);
    let mut seen = vec![false; exits.len()];
    let region_of = |place| {
        let places = flood(place, exits, usize::MAX, |place| !std::mem::replace(&mut seen[place], true));
        let mut upstream = BTreeSet::new();
        let leading_in = flood(place, &entrances, (MOST_APPROACH + 1) * places.len(), |place| upstream.insert(place));
        Region { approach: leading_in.len().saturating_sub(places.len()), places }
    };
    pick(picks.into_iter().rev(), &entrances).into_iter().map(region_of).collect()
}

pub(super) fn exits_of(places: &[Place]) -> Vec<&[u32]> {
    places.iter().map(|place| place.exits.as_slice()).collect()
}

/// Whether each place can be reached from a spawn without a jump.
pub(in crate::check) fn on_foot(places: &[Place]) -> Vec<bool> {
    let walks: Vec<_> = places.iter().map(|place| place.walks.as_slice()).collect();
    let mut seen = vec![false; places.len()];
    for home in (0..places.len()).filter(|&place| places[place].spawn.is_some()) {
        flood(home, &walks, usize::MAX, |place| !std::mem::replace(&mut seen[place], true));
    }
    seen
}

/// Those of the candidates that lead to none that was picked before them.
fn pick(candidates: impl Iterator<Item = usize>, entrances: &[&[u32]]) -> Vec<usize> {
    let mut seen = vec![false; entrances.len()];
    let mut is_new = |place: usize| !std::mem::replace(&mut seen[place], true);
    candidates.filter(|&place| !flood(place, entrances, usize::MAX, &mut is_new).is_empty()).collect()
}

fn flood(start: usize, links: &[&[u32]], enough: usize, mut is_new: impl FnMut(usize) -> bool) -> Vec<usize> {
    let (mut found, mut next) = (Vec::from_iter(is_new(start).then_some(start)), 0);
    while next < found.len() && found.len() < enough {
        found.extend(links[found[next]].iter().map(|&place| place as usize).filter(|&place| is_new(place)));
        next += 1;
    }
    found
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn closed_regions_are_those_whose_every_exit_leads_back() {
        for seed in 0..300 {
            let mut random = Pcg32::seed_from_u64(seed);
            let mut any_exits = || (0..random.random_range(0..3)).map(|_| random.random_range(0..12)).collect();
            let exits: Vec<Vec<u32>> = (0..12).map(|_| any_exits()).collect();
            let exits: Vec<&[u32]> = exits.iter().map(Vec::as_slice).collect();
            let reach = |start| {
                let mut seen = BTreeSet::new();
                flood(start, &exits, usize::MAX, |place| seen.insert(place));
                seen
            };
            let is_closed = |&place: &usize| reach(place).iter().all(|&other| reach(other).contains(&place));
            let expected: BTreeSet<_> = (0..12).filter(is_closed).map(reach).collect();

            let found = closed_regions(&exits);
            assert_eq!(found.len(), expected.len());
            assert!(found.iter().all(|region| expected.contains(&region.places.iter().copied().collect())));
        }
    }
}
