//! Finds the entities near a point without visiting the others.

use glam::{IVec3, Vec3};

const AXIS_BITS: u32 = 21;
/// Cells beyond this are merged with the last, which keeps neighbours neighbours.
const LAST_CELL: i32 = (1 << (AXIS_BITS - 1)) - 2;

#[derive(Debug, Default)]
pub(super) struct Grid {
    cell_size: f32,
    /// A cell's key and an entity's index, sorted. A row of cells along x is one run.
    entries: Vec<(u64, u16)>,
}

impl Grid {
    /// Holds these entities, for searches out to `radius`.
    pub(super) fn rebuild(&mut self, radius: f32, entities: impl Iterator<Item = (u16, Vec3)>) {
        // A little over, so that rounding cannot put two points within the radius two cells apart.
        self.cell_size = radius * 1.001;
        self.entries.clear();
        let cell_size = self.cell_size;
        self.entries.extend(entities.map(|(index, position)| (key(cell(position, cell_size)), index)));
        self.entries.sort_unstable();
    }

    /// All entities within the radius of `point`, and some more.
    pub(super) fn near(&self, point: Vec3) -> impl Iterator<Item = u16> {
        let centre = cell(point, self.cell_size);
        let rows = (-1..=1).flat_map(move |z| (-1..=1).map(move |y| centre + IVec3::new(0, y, z)));
        rows.flat_map(|middle| {
            let (first, last) = (key(middle - IVec3::X), key(middle + IVec3::X));
            let run = &self.entries[self.entries.partition_point(|&(key, _)| key < first)..];
            run.iter().take_while(move |&&(key, _)| key <= last).map(|&(_, index)| index)
        })
    }
}

fn cell(point: Vec3, size: f32) -> IVec3 {
    (point.as_dvec3() / f64::from(size)).floor().as_ivec3().clamp(IVec3::splat(-LAST_CELL), IVec3::splat(LAST_CELL))
}

fn key(cell: IVec3) -> u64 {
    let [x, y, z] = cell.to_array().map(|axis| (axis + LAST_CELL + 1) as u64);
    (z << AXIS_BITS | y) << AXIS_BITS | x
}
