//! Divides the ground into connected floors, by a flood fill over a lattice with any number of storeys.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::triangles;
use super::walker::{LEAST_FLOOR_NORMAL_Y, Walker};
use crate::draft::NamedSolid;

/// The ways between cells, a quarter turn to the left apart, starting at -Z.
pub(super) const HEADINGS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::NEG_X, IVec2::Y, IVec2::X];
const SEEDS: usize = 512;
/// Fine enough to pass through a door.
const FINEST_SPACING: f32 = 0.5;
/// A larger level gets a coarser lattice with about this many cells, so that the search is always quick.
const WANTED_CELLS: f64 = 30_000.0;
const MOST_CELLS: usize = 100_000;
/// Two points of a column nearer than this in height are the same ground.
const STOREY: f32 = 1.0;

pub(super) struct Cell {
    pub(super) column: IVec2,
    pub(super) ground: Vec3,
    /// The cell that a walk along each of the [`HEADINGS`] leads to.
    pub(super) neighbours: [Option<usize>; 4],
}

pub(super) struct Floors {
    /// Metres between neighbouring cells.
    pub(super) spacing: f32,
    pub(super) cells: Vec<Cell>,
    /// Each floor as a range of `cells`.
    pub(super) connected: Vec<Range<usize>>,
    columns: BTreeMap<[i32; 2], Vec<usize>>,
}

impl Floors {
    pub(super) fn survey(solids: &[NamedSolid], walker: &Walker) -> Self {
        let area: f64 = gentle_faces(solids).map(|(_, area)| area).sum();
        let spacing = ((area / WANTED_CELLS).sqrt() as f32).clamp(FINEST_SPACING, f32::MAX);
        let mut floors = Self { spacing, cells: Vec::new(), connected: Vec::new(), columns: BTreeMap::new() };
        for seed in seeds(solids, area).into_iter().filter(|&seed| walker.stand(seed).is_some()) {
            let first = floors.cells.len();
            floors.visit(seed, (seed.xz() / spacing).floor().as_ivec2(), walker);
            floors.flood(first, walker);
        }
        floors
    }

    /// The cells of every storey in a column.
    pub(super) fn in_column(&self, column: IVec2) -> &[usize] {
        self.columns.get(&column.to_array()).map_or(&[], Vec::as_slice)
    }

    fn flood(&mut self, first: usize, walker: &Walker) {
        let mut next = first;
        while let Some(&Cell { column, ground, .. }) = self.cells.get(next) {
            for (way, heading) in HEADINGS.into_iter().enumerate() {
                if self.cells[next].neighbours[way].is_none()
                    && let Some(found) = self.visit(ground, column + heading, walker).filter(|&found| found >= first)
                {
                    self.cells[next].neighbours[way] = Some(found);
                    self.cells[found].neighbours[(way + 2) % 4] = Some(next);
                }
            }
            next += 1;
        }
        if next > first {
            self.connected.push(first..next);
        }
    }

    /// Walks to the middle of a column, and returns the cell there, which may be new.
    fn visit(&mut self, from: Vec3, column: IVec2, walker: &Walker) -> Option<usize> {
        let ground = walker.walk(from, (column.as_vec2() + 0.5) * self.spacing)?;
        let same_storey = |cell: &usize| (self.cells[*cell].ground.y - ground.y).abs() < STOREY;
        let known = self.in_column(column).iter().copied().find(same_storey);
        if known.is_some() || self.cells.len() == MOST_CELLS {
            return known;
        }
        self.columns.entry(column.to_array()).or_default().push(self.cells.len());
        self.cells.push(Cell { column, ground, neighbours: [None; 4] });
        Some(self.cells.len() - 1)
    }
}

/// The triangles flat enough to stand on from one side or the other, each with its area seen from above.
fn gentle_faces(solids: &[NamedSolid]) -> impl Iterator<Item = ([Vec3; 3], f64)> {
    triangles(solids).filter_map(|[a, b, c]| {
        let normal = (b - a).cross(c - a);
        let gentle = normal.y.abs() > LEAST_FLOOR_NORMAL_Y * normal.length();
        gentle.then_some(([a, b, c], f64::from(normal.y.abs()) / 2.0))
    })
}

/// Points at equal steps through the gentle area, so that every floor of any size gets some.
fn seeds(solids: &[NamedSolid], total_area: f64) -> Vec<Vec3> {
    let mut seeds = Vec::new();
    let mut area_so_far = 0.0;
    for ([a, b, c], area) in gentle_faces(solids) {
        area_so_far += area;
        while (seeds.len() as f64 + 0.5) * total_area < area_so_far * SEEDS as f64 {
            // Multiples of two unrelated irrationals scatter evenly over one large triangle.
            let [u, v] =
                [std::f32::consts::SQRT_2, std::f32::consts::E].map(|x| (x * (seeds.len() + 1) as f32).fract());
            let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
            seeds.push(a + (b - a) * u + (c - a) * v);
        }
    }
    seeds
}
