//! Storeys of uneven ground, with ledges, walls and slopes.

use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::collide::{Shape2d, Solid2d, World2d};
use surefoot::glam::Vec2;

use crate::movement::CHARACTERS;

pub const TILE: f32 = 16.0;
const COLUMNS: i32 = 1024;
const STOREYS: i32 = 16;
const STOREY_ROWS: i32 = 16;

pub struct Map {
    pub cells: Vec<[i32; 2]>,
    /// The cells as its first solid, and then each slope.
    pub world: World2d,
    /// Of the characters' centres.
    pub starts: Vec<Vec2>,
    pub depth: f32,
}

impl Map {
    pub fn generate() -> Result<Self> {
        let (mut random, mut cells, mut slopes) = (Pcg32::seed_from_u64(1), Vec::new(), Vec::new());
        for bottom in (1..=STOREYS).map(|storey| storey * STOREY_ROWS) {
            let mut top = bottom - 3;
            for column in 0..COLUMNS {
                let next = (top + if random.random_bool(0.2) { random.random_range(-1..=1) } else { 0 })
                    .clamp(bottom - 5, bottom - 1);
                // Three changes of height in four get a slope.
                if next != top && random.random_bool(0.75) {
                    let (foot, high) = if next < top { (column - 1, column) } else { (column + 1, column) };
                    let corners = [[foot, next.max(top)], [high, next.max(top)], [high, next.min(top)]];
                    slopes.push(Solid2d::new(Shape2d::polygon(
                        corners.map(|corner| corner.map(|cell| cell as f32 * TILE)),
                    )?));
                }
                top = next;
                let is_end = column == 0 || column == COLUMNS - 1;
                cells.extend((if is_end { bottom - STOREY_ROWS } else { top }..bottom).map(|row| [column, row]));
                cells.extend((column % 23 < 5 && !is_end).then_some([column, bottom - 9]));
            }
        }
        let start = |character: i32| {
            let (column, storey) = (10 + character / STOREYS * 63, character % STOREYS);
            Vec2::new(column as f32, ((storey + 1) * STOREY_ROWS) as f32 - 6.5) * TILE
        };
        let world = World2d::new([Solid2d::new(Shape2d::tiles([TILE; 2], cells.clone())?)].into_iter().chain(slopes))?;
        Ok(Self {
            cells,
            world,
            starts: (0..CHARACTERS as i32).map(start).collect(),
            depth: (STOREYS * STOREY_ROWS) as f32 * TILE,
        })
    }
}
