//! Picks spawns that are far from each other and clear of walls and edges.

use std::collections::VecDeque;
use std::iter::successors;

use super::Spawn;
use super::floors::{Floors, HEADINGS};
use super::walker::Walker;

const WANTED: usize = 32;
/// Metres of free floor wanted on every side.
const ELBOW_ROOM: f32 = 2.0;
/// Metres between spawns, below which a level gets fewer.
const LEAST_APART: f32 = 1.0;

pub(super) fn over(floors: &Floors, cells: &[usize], walker: &Walker) -> Vec<Spawn> {
    // Each candidate has its distance to the nearest spawn, and the farthest is taken next.
    let mut candidates: Vec<_> = roomiest(floors, cells).map(|cell| (cell, f32::INFINITY)).collect();
    let mut spawns = Vec::new();
    while spawns.len() < WANTED
        && let Some(farthest) = (0..candidates.len()).max_by(|&a, &b| candidates[a].1.total_cmp(&candidates[b].1))
        && candidates[farthest].1 >= LEAST_APART
    {
        let (cell, _) = candidates.swap_remove(farthest);
        let ground = floors.cells[cell].ground;
        let Some(feet) = walker.stand(ground) else { continue };
        spawns.push(Spawn::new(feet, longest_run_yaw(floors, cell)));
        for (other, nearest) in &mut candidates {
            *nearest = floors.cells[*other].ground.distance(ground).clamp(0.0, *nearest);
        }
    }
    spawns
}

/// The cells with elbow room, or the roomier half where corridors are too narrow for that.
fn roomiest(floors: &Floors, cells: &[usize]) -> impl Iterator<Item = usize> {
    let room = cells_from_edge(floors);
    let mut sorted: Vec<_> = cells.iter().map(|&cell| room[cell]).collect();
    sorted.sort_unstable();
    let median = sorted.get(sorted.len() / 2).copied().unwrap_or_default();
    let enough = median.min((ELBOW_ROOM / floors.spacing).ceil() as u32);
    cells.iter().copied().filter(move |&cell| room[cell] >= enough)
}

fn cells_from_edge(floors: &Floors) -> Vec<u32> {
    let mut room: Vec<_> =
        floors.cells.iter().map(|cell| if cell.neighbours.contains(&None) { 0 } else { u32::MAX }).collect();
    let mut queue: VecDeque<_> = (0..room.len()).filter(|&cell| room[cell] == 0).collect();
    while let Some(cell) = queue.pop_front() {
        for next in floors.cells[cell].neighbours.into_iter().flatten() {
            if room[next] == u32::MAX {
                room[next] = room[cell] + 1;
                queue.push_back(next);
            }
        }
    }
    room
}

fn longest_run_yaw(floors: &Floors, from: usize) -> f32 {
    let run = |&way: &usize| successors(Some(from), |&cell| floors.cells[cell].neighbours[way]).count();
    let way = (0..HEADINGS.len()).max_by_key(run).unwrap_or_default();
    [0.0, 90.0, 180.0, -90.0][way]
}
