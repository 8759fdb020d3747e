//! Tells the floors where players belong from roofs, wall tops and the insides of solids.

use std::cmp::Reverse;
use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

use super::floors::Floors;
use super::triangles;
use crate::draft::NamedSolid;

const LARGEST_CONSIDERED: usize = 16;
const PROBES_PER_FLOOR: usize = 5;
/// A face this near in height to a cell is its ground.
const SAME_HEIGHT: f32 = 0.05;
/// How much a cell counts for. An unlikely floor still serves when there is no other.
const LIKELY: usize = 32;
const UNLIKELY: usize = 1;

/// The cells of the best floor, and of any others at least half as good.
pub(super) fn main_floors(solids: &[NamedSolid], floors: &Floors) -> Vec<usize> {
    let mut largest = floors.connected.clone();
    largest.sort_by_key(|floor| Reverse(floor.len()));
    largest.truncate(LARGEST_CONSIDERED);

    let in_open_air = in_open_air(solids, floors, &largest);
    let mut is_likely = vec![false; floors.cells.len()];
    largest.iter().zip(&in_open_air).for_each(|(floor, &open)| is_likely[floor.clone()].fill(open));
    let score = |floor: &Range<usize>| {
        if !is_likely[floor.start] {
            return UNLIKELY * floor.len();
        }
        // Each covering cell cancels another too, so that wide eaves do not outweigh the room below.
        let covering = floor.clone().filter(|&cell| covers_another_floor(floors, cell, floor, &is_likely)).count();
        LIKELY * floor.len().saturating_sub(2 * covering) + UNLIKELY * floor.len()
    };
    let best = largest.iter().map(score).max().unwrap_or_default();
    largest.into_iter().filter(|floor| 2 * score(floor) >= best).flatten().collect()
}

fn covers_another_floor(floors: &Floors, cell: usize, own: &Range<usize>, is_likely: &[bool]) -> bool {
    let cell = &floors.cells[cell];
    let is_covered =
        |other: &usize| is_likely[*other] && !own.contains(other) && floors.cells[*other].ground.y < cell.ground.y;
    floors.in_column(cell.column).iter().any(is_covered)
}

/// Whether each floor is on the outside of the solids, going by the winding of the faces at most of its probes.
fn in_open_air(solids: &[NamedSolid], floors: &Floors, largest: &[Range<usize>]) -> Vec<bool> {
    let cells = largest.iter().flat_map(|floor| {
        (0..PROBES_PER_FLOOR).map(|probe| floor.start + floor.len() * (2 * probe + 1) / (2 * PROBES_PER_FLOOR))
    });
    let mut probes: Vec<_> = cells.map(|cell| Probe::on(floors.cells[cell].ground)).collect();
    let mut west_to_east: Vec<_> = probes.iter_mut().collect();
    west_to_east.sort_by(|a, b| a.ground.x.total_cmp(&b.ground.x));
    // Queries see both sides of a face alike, so only the triangles themselves tell which way they are wound.
    for [a, b, c] in triangles(solids) {
        let (min, max) = (a.min(b).min(c).xz(), a.max(b).max(c).xz());
        let first = west_to_east.partition_point(|probe| probe.ground.x < min.x);
        let abreast = west_to_east[first..].iter_mut().take_while(|probe| probe.ground.x <= max.x);
        abreast.filter(|probe| (min.y..=max.y).contains(&probe.ground.z)).for_each(|probe| probe.cross([a, b, c]));
    }
    let most_are_open = |probes: &[Probe]| 2 * probes.iter().filter(|probe| probe.is_open()).count() > probes.len();
    probes.chunks(PROBES_PER_FLOOR).map(most_are_open).collect()
}

/// What a vertical line through a point of the ground meets.
struct Probe {
    ground: Vec3,
    ground_faces_up: bool,
    /// The distances to the nearest faces overhead that look up and that look down.
    top: f32,
    ceiling: f32,
}

impl Probe {
    fn on(ground: Vec3) -> Self {
        Self { ground, ground_faces_up: false, top: f32::INFINITY, ceiling: f32::INFINITY }
    }

    fn is_open(&self) -> bool {
        self.ground_faces_up && self.ceiling <= self.top + SAME_HEIGHT
    }

    fn cross(&mut self, triangle: [Vec3; 3]) {
        let [a, b, c] = triangle.map(|corner| corner - self.ground);
        let weights = Vec3::new(b.cross(c).y, c.cross(a).y, a.cross(b).y);
        let area = weights.element_sum();
        if area == 0.0 || (weights * area).cmplt(Vec3::ZERO).any() {
            return;
        }
        let (height, faces_up) = (weights.dot(Vec3::new(a.y, b.y, c.y)) / area, area > 0.0);
        let nearest = if faces_up { &mut self.top } else { &mut self.ceiling };
        if height.abs() <= SAME_HEIGHT {
            self.ground_faces_up |= faces_up;
        } else if height > 0.0 && height < *nearest {
            *nearest = height;
        }
    }
}
