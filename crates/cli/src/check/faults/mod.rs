//! Turns a search into faults, one for each place that needs mending.

mod clusters;
mod falls;
mod traps;

use std::cmp::Reverse;

use serde::Serialize;
use surefoot::collide::Bounds;
use surefoot::glam::Vec3;

use self::traps::Verdict;
use super::coverage;
use super::search::{Origin, Region, Route, Search};
use super::venue::Player;

/// Of each kind. It bounds the report and the files, on a level that is all faults.
const MOST_LISTED: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    SpawnInSolid,
    FallOut,
    Stuck,
}

pub(super) struct Fault {
    pub(super) kind: Kind,
    pub(super) position: Vec3,
    /// All that belongs to it.
    pub(super) points: Vec<Vec3>,
    /// A sentence on what happens, and one on what to do.
    pub(super) description: String,
    pub(super) route: Route,
}

pub(super) struct Findings {
    /// By kind, and then the largest first.
    pub(super) faults: Vec<Fault>,
    pub(super) left_out: usize,
    pub(super) coverage: f32,
    /// The places of each area that has no way back, but is too large for a trap.
    pub(super) one_way_areas: Vec<Vec<Vec3>>,
    /// Whether bots had to start elsewhere than at the spawns.
    pub(super) started_elsewhere: bool,
}

pub(super) fn find<P: Player>(search: &mut Search<P>) -> Findings {
    let terrain = search.terrain;
    let (buried, sound): (Vec<_>, Vec<_>) = terrain.spawns().into_iter().partition(|&feet| terrain.buries(feet));
    let mut regions = search.run(&sound);
    let enclosed = enclosed_spawns(search, &regions);
    let is_enclosed = |search: &Search<P>, place: usize| {
        search.atlas.places[place].spawn.is_some_and(|feet| enclosed.contains(&feet))
    };

    // Or one bad spawn would hide every other fault.
    let mut homes = (0..search.atlas.places.len()).filter(|&place| search.atlas.places[place].spawn.is_some());
    let started_elsewhere = homes.all(|place| is_enclosed(search, place));
    if started_elsewhere {
        regions = search.run(&other_starts(search));
    }
    regions.retain(|region| !region.places.iter().any(|&place| is_enclosed(search, place)));

    let mut faults = falls::group(search);
    if !(buried.is_empty() && enclosed.is_empty()) && terrain.names_spawns() {
        faults.extend(buried.iter().map(|&feet| bad_spawn(feet, "A player starts inside a solid.")));
        faults.extend(enclosed.iter().map(|&feet| bad_spawn(feet, "A player starts shut inside a closed mesh.")));
    }
    let coverage = coverage::measure(search);
    let verdict = |region: &Region| traps::judge(search, region, coverage);
    let with = |wanted: Verdict| regions.iter().filter(move |region| verdict(region) == wanted);
    faults.extend(traps::group(search, &with(Verdict::Trap).collect::<Vec<_>>()));
    let one_way_areas = with(Verdict::OneWay).take(MOST_LISTED).map(|region| feet_in(search, &region.places)).collect();

    faults.sort_by_key(|fault| (fault.kind, Reverse(fault.points.len())));
    let (found, mut listed) = (faults.len(), [0; 3]);
    faults.retain(|fault| {
        listed[fault.kind as usize] += 1;
        listed[fault.kind as usize] <= MOST_LISTED
    });
    Findings { left_out: found - faults.len(), faults, coverage, one_way_areas, started_elsewhere }
}

/// Those on the storey of the first spawn, if there are any: the top of the crate that it is in may be out of bounds.
fn other_starts<P: Player>(search: &Search<P>) -> Vec<Vec3> {
    let (terrain, gauge) = (search.terrain, search.player.gauge());
    let storey = terrain.spawns().first().map_or(0.0, |feet| feet.y);
    let is_new = |&feet: &Vec3| search.atlas.around(feet, gauge.width, gauge.width).next().is_none();
    let starts = terrain.other_starts().into_iter().filter(|feet| is_new(feet) && !terrain.buries(*feet));
    let (level, others): (Vec<_>, Vec<_>) = starts.partition(|feet| (feet.y - storey).abs() < gauge.height);
    if level.is_empty() { others } else { level }
}

/// A mesh has no inside, so a spawn in a large crate touches nothing. It shows by having no way out.
fn enclosed_spawns<P: Player>(search: &Search<P>, regions: &[Region]) -> Vec<Vec3> {
    let of_region = |region: &Region| {
        let spawns: Vec<_> = region.places.iter().filter_map(|&place| search.atlas.places[place].spawn).collect();
        let range = bounds_of(&feet_in(search, &region.places));

        (search.terrain.encloses(*spawns.first()?, range) && !traps::has_scripted_exit(search, region))
            .then_some(spawns)
    };
    regions.iter().filter_map(of_region).flatten().collect()
}

fn bad_spawn(feet: Vec3, what_happens: &str) -> Fault {
    Fault {
        kind: Kind::SpawnInSolid,
        position: feet,
        points: vec![feet],
        description: format!("{what_happens} Move the spawn to open ground."),
        route: Route { from: Origin::Spawn(feet), stunts: Vec::new() },
    }
}

fn feet_in<P: Player>(search: &Search<P>, places: &[usize]) -> Vec<Vec3> {
    places.iter().map(|&place| search.atlas.places[place].feet).collect()
}

pub(super) fn bounds_of(points: &[Vec3]) -> Bounds {
    let corner = |pick: fn(Vec3, Vec3) -> Vec3| points.iter().copied().reduce(pick).unwrap_or_default();
    Bounds { min: corner(Vec3::min), max: corner(Vec3::max) }
}

pub(super) fn middle_of(points: &[Vec3]) -> Vec3 {
    let Bounds { min, max } = bounds_of(points);
    min.midpoint(max)
}

pub(super) fn most_central(points: &[Vec3]) -> usize {
    nearest(points, middle_of(points))
}

pub(super) fn nearest(points: &[Vec3], target: Vec3) -> usize {
    (0..points.len()).min_by(|&a, &b| points[a].distance(target).total_cmp(&points[b].distance(target))).unwrap_or(0)
}
