//! What each 2D format's reader fills in.

use std::collections::BTreeMap;

use glam::{DAffine2, DVec2, UVec2, Vec2};
use surefoot_collide::{Bounds2d, Shape2d, Solid2d};

use super::contents::{ItemKind, ItemRole, Tally};
use super::marks::Blocking;
use super::outline::{Outline, in_range};
use crate::LoadErrorKind::TooLarge;
use crate::error::Fault;
use crate::limits::{self, Budget};
use crate::memory::Forecast;

/// The most memory that a draft and its world make of a convex part, a solid, a cell, and a row of the contents.
const PART_COST: u64 = 640;
const SOLID_COST: u64 = 640;
const CELL_COST: u64 = 24;
const ROW_COST: u64 = 1024;

/// Cells of one size that line up. They become one solid, whatever their layer or level, so that no seam is left.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Lattice {
    blocking: Blocking,
    cell_size: [u32; 2],
    /// The bits of the corner that is nearest the origin, right of it and below it.
    phase: [u32; 2],
}

/// Placed shapes that will be one solid for each way of blocking.
pub(super) type Shapes = BTreeMap<Blocking, Vec<Shape2d>>;

pub(super) struct Draft {
    lattices: BTreeMap<Lattice, Vec<[i32; 2]>>,
    solids: Vec<Solid2d>,
    cells: Budget,
    corners: Budget,
    polygon_work: Budget,
    memory: Forecast,
    pub(super) spawns: Vec<Vec2>,
    /// The rectangles of the levels, where a map has several.
    pub(super) rooms: Vec<Bounds2d>,
    pub(super) tally: Tally,
}

impl Draft {
    pub(super) fn new() -> Self {
        Self {
            lattices: BTreeMap::new(),
            solids: Vec::new(),
            cells: limits::SOLID_CELLS.budget(),
            corners: limits::SHAPE_CORNERS.budget(),
            polygon_work: limits::POLYGON_WORK.budget(),
            memory: Forecast::default(),
            spawns: Vec::new(),
            rooms: Vec::new(),
            tally: Tally::default(),
        }
    }

    /// Adds the cell whose top left is at `corner`.
    pub(super) fn add_cell(&mut self, corner: DVec2, size: DVec2, blocking: Blocking) -> Result<(), Fault> {
        self.cells.spend(1)?;
        in_range(corner)?;
        in_range(corner + size)?;
        let index = (corner / size).floor();
        let phase = (corner - index * size).as_vec2().to_array().map(f32::to_bits);
        let lattice = Lattice { blocking, cell_size: size.as_uvec2().to_array(), phase };
        let cells = self.lattices.entry(lattice).or_default();
        cells.push(index.as_ivec2().to_array());
        self.memory.add(CELL_COST + if cells.len() == 1 { SOLID_COST } else { 0 })
    }

    /// Notes in the contents what became of some cells or objects.
    pub(super) fn count(
        &mut self,
        layer: &str,
        name: &str,
        kind: ItemKind,
        role: ItemRole,
        count: usize,
    ) -> Result<(), Fault> {
        let before = self.tally.contents.items.len();
        self.tally.add(layer, name, kind, role, count);
        let rows = self.tally.contents.items.len();
        limits::OBJECTS.check(rows as u64)?;
        self.memory.add(ROW_COST * (rows - before) as u64)
    }

    /// Splits a polygon into convex pieces, if the limit allows.
    pub(super) fn polygon(&mut self, points: Vec<DVec2>) -> Result<Outline, Fault> {
        self.polygon_work.spend((points.len() as u64).pow(2))?;
        Ok(Outline::polygon(points))
    }

    /// Counts the work of an outline towards the limit.
    pub(super) fn spend_on(&mut self, outline: &Outline) -> Result<(), Fault> {
        self.corners.spend(outline.corner_count() as u64)?;
        self.memory.add(PART_COST * outline.most_parts() as u64)
    }

    /// Returns whether the outline came to anything.
    pub(super) fn place(
        &mut self,
        outline: &Outline,
        placement: DAffine2,
        blocking: Blocking,
        shapes: &mut Shapes,
    ) -> Result<bool, Fault> {
        self.spend_on(outline)?;
        let placed = outline.shapes(placement)?;
        if placed.is_empty() {
            return Ok(false);
        }
        shapes.entry(blocking).or_default().extend(placed);
        Ok(true)
    }

    pub(super) fn add_shapes(&mut self, shapes: Shapes) -> Result<(), Fault> {
        for (blocking, shapes) in shapes {
            self.memory.add(SOLID_COST)?;
            self.add_solid(solid(Shape2d::union(shapes).map_err(|error| TooLarge.because(error))?, blocking));
        }
        Ok(())
    }

    pub(super) fn add_solid(&mut self, solid: Solid2d) {
        self.solids.push(solid);
    }

    /// Adds a spawn at the middle of the bottom of a box.
    pub(super) fn add_spawn(&mut self, [min, max]: [DVec2; 2]) -> Result<(), Fault> {
        self.spawns.push(in_range(min.midpoint(max).with_y(max.y))?);
        Ok(())
    }

    /// The merged cells, and then the rest in the order in which they were added.
    pub(super) fn take_solids(&mut self) -> Result<Vec<Solid2d>, Fault> {
        let mut solids = Vec::new();
        for (lattice, mut cells) in std::mem::take(&mut self.lattices) {
            cells.sort_unstable_by_key(|&[x, y]| (y, x));
            cells.dedup();
            // Each run along a row is at most one rectangle.
            let runs = cells.chunk_by(|&[x, y], &next| next == [x + 1, y]).count();
            self.memory.add(PART_COST * runs as u64)?;
            let size = UVec2::from(lattice.cell_size).as_vec2();
            let tiles = Shape2d::tiles(size, cells).and_then(|tiles| tiles.moved(lattice.phase.map(f32::from_bits)));
            solids.push(solid(tiles.map_err(|error| TooLarge.because(error))?, lattice.blocking));
        }
        solids.append(&mut self.solids);
        Ok(solids)
    }
}

fn solid(shape: Shape2d, blocking: Blocking) -> Solid2d {
    let solid = Solid2d::new(shape).with_surface(blocking.surface);
    if blocking.one_way { solid.one_way(Vec2::NEG_Y) } else { solid }
}
