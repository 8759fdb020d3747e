//! Makes one fault of all the falls into one void: the rim of a level, or the sides of a hole.

use std::collections::BTreeSet;

use surefoot::glam::{IVec3, Vec3};

use super::clusters::{Cell, clusters, neighbours};
use super::{Fault, Kind, bounds_of, middle_of};
use crate::check::search::{Leak, Origin, Search, on_foot};
use crate::check::venue::Player;

/// How many columns of void are followed out from each brink, in 3D and in 2D. Brinks whose voids meet are one place.
const VOID_REACH: [usize; 2] = [4, 12];
const VOID_PROBES: usize = 16;
/// In widths of a body.
const LARGEST_HOLE: f32 = 20.0;

pub(super) fn group<P: Player>(search: &Search<P>) -> Vec<Fault> {
    let leaks_in =
        |cluster: Vec<Cell>| cluster.iter().filter_map(|column| search.leaks.get(column)).collect::<Vec<_>>();
    let on_foot = on_foot(&search.atlas.places);
    clusters(with_voids(search)).into_iter().filter_map(|cluster| fault(search, &leaks_in(cluster), &on_foot)).collect()
}

fn with_voids<P: Player>(search: &Search<P>) -> BTreeSet<Cell> {
    let gauge = search.player.gauge();
    let mut columns: BTreeSet<Cell> = search.leaks.keys().copied().collect();
    let mut front: Vec<_> = search.leaks.iter().map(|(&column, leak)| (column, leak.brink.y)).collect();
    for _ in 0..VOID_REACH[usize::from(gauge.is_2d)] {
        for (column, height) in std::mem::take(&mut front) {
            for next in neighbours(column).filter(|&[_, y, z]| y == 0 && (z == 0 || !gauge.is_2d)) {
                let middle = (IVec3::from(next).as_vec3() + 0.5) * gauge.spacing();
                if !columns.contains(&next) && is_void(search, middle.with_y(height)) {
                    columns.insert(next);
                    front.push((next, height));
                }
            }
        }
    }
    columns
}

fn is_void<P: Player>(search: &Search<P>, point: Vec3) -> bool {
    search.terrain.ground_under(point + Vec3::Y * search.player.gauge().height / 2.0).is_none()
}

fn fault<P: Player>(search: &Search<P>, leaks: &[&Leak], on_foot: &[bool]) -> Option<Fault> {
    // Places are numbered outward from the spawns. The first fall is the nearest to the breach that let a player onto a roof.
    let effort = |leak: &Leak| match leak.route.from {
        Origin::Spawn(_) => None,
        Origin::Place(place) => Some((!on_foot[place] || leak.route.takes_a_jump(), leak.route.takes_a_jump(), place)),
    };
    let shown = leaks.iter().min_by_key(|leak| effort(leak))?;
    let points: Vec<_> = leaks.iter().map(|leak| leak.brink).collect();
    let (gauge, middle, bounds) = (search.player.gauge(), middle_of(&points).with_y(shown.brink.y), bounds_of(&points));
    let span = (bounds.max - bounds.min).with_y(0.0).max_element();

    // A hole is best named by its middle, but the middle of a rim is dry land.
    let towards_middle = |probe: usize| shown.brink.lerp(middle, probe as f32 / VOID_PROBES as f32);
    let is_compact = span < LARGEST_HOLE * gauge.width
        && (VOID_PROBES / 4..=VOID_PROBES).all(|probe| is_void(search, towards_middle(probe)));
    let stretch =
        if span > gauge.width { format!(", over a stretch of {}", gauge.length(span)) } else { String::new() };
    let description = match effort(shown) {
        None => "A player falls out of the world from a spawn. Move the spawn, or put ground under it.".into(),
        Some((false, ..)) => format!("A player can walk out of the world{stretch}. Close the gap, or wall it off."),
        Some((true, false, _)) => {
            format!(
                "A player can fall out of the world{stretch}. Close the gap, or bar the way there, which takes a jump."
            )
        }
        Some((true, true, _)) => {
            format!("A player can jump out of the world{stretch}. Close the gap, or raise the wall.")
        }
    };
    let position = if is_compact && effort(shown).is_some() { middle } else { shown.brink };
    Some(Fault { kind: Kind::FallOut, position, points, description, route: shown.route.clone() })
}
