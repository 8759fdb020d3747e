use glam::{UVec2, Vec2};
use surefoot_collide::math;

use surefoot_collide::Bounds2d;

/// How many times wider each tier's cells are than those of the one before.
const COARSER: f32 = 4.0;
/// More than rounding can move the edge of a query by, as a share of a cell.
const SLACK: f32 = 1.0 / 64.0;

/// Cells of one size over the whole world. A circle is in the cell of its centre alone.
#[derive(Clone, Debug)]
pub(super) struct Tier {
    origin: Vec2,
    cell_size: f32,
    across: UVec2,
    first_cell: u32,
    pub(super) count: usize,
    /// The largest radius since it was last empty, by which a query must look further.
    reach: f32,
}

impl Tier {
    pub(super) fn all(bounds: Bounds2d, cell_size: f32) -> Vec<Self> {
        let tier = |cell_size: f32, first_cell| {
            let across = (bounds.size() / cell_size).ceil().as_uvec2().max(UVec2::ONE);
            Self { origin: bounds.min, cell_size, across, first_cell, count: 0, reach: 0.0 }
        };
        let coarser = |last: &Self| (last.cells() > 1).then(|| tier(last.cell_size * COARSER, last.end()));
        std::iter::successors(Some(tier(cell_size, 0)), coarser).collect()
    }

    pub(super) fn cells(&self) -> u32 {
        self.across.element_product()
    }

    pub(super) fn has(&self, cell: u32) -> bool {
        (self.first_cell..self.end()).contains(&cell)
    }

    #[inline]
    pub(super) fn takes(&self, radius: f32) -> bool {
        radius <= self.cell_size
    }

    #[inline]
    pub(super) fn make_room(&mut self, radius: f32) {
        self.reach = math::max(self.reach, radius);
    }

    pub(super) fn remove_one(&mut self) {
        self.count -= 1;
        if self.count == 0 {
            self.clear();
        }
    }

    pub(super) fn clear(&mut self) {
        (self.count, self.reach) = (0, 0.0);
    }

    #[inline]
    pub(super) fn cell_at(&self, point: Vec2) -> u32 {
        let at = self.coordinates(point);
        self.first_cell + at.y * self.across.x + at.x
    }

    #[inline]
    pub(super) fn cells_near(&self, area: Bounds2d) -> impl Iterator<Item = u32> {
        let reach = self.reach + self.cell_size * SLACK;
        let (from, to) = (self.coordinates(area.min - reach), self.coordinates(area.max + reach));
        let rows = (from.y..to.y + 1).map(|row| self.first_cell + row * self.across.x);
        rows.flat_map(move |row| row + from.x..row + to.x + 1)
    }

    fn end(&self) -> u32 {
        self.first_cell + self.cells()
    }

    /// A cast saturates, so a point outside the world falls in a cell at its edge.
    #[inline]
    fn coordinates(&self, point: Vec2) -> UVec2 {
        ((point - self.origin) / self.cell_size).as_uvec2().min(self.across - 1)
    }
}
