//! The built-in platformer course. Lengths are in tiles here, and heights are rows, which count downwards.
//!
//! Its character jumps 4 tiles high and 6 far, so a climb is at most 3 tiles and a gap at most 4.

use std::ops::Range;

use glam::{DAffine2, DVec2, dvec2};
use surefoot_collide::{Path2d, Shape2d, Solid2d, Tag};

use super::draft::{Draft, Shapes};
use super::marks::Blocking;
use super::outline::Outline;
use crate::LoadErrorKind::Malformed;
use crate::error::Fault;

const TILE: f64 = 16.0;
const GROUND: i32 = 20;
const BOTTOM: i32 = 24;

/// Columns and rows.
const BLOCKS: [(Range<i32>, Range<i32>); 14] = [
    // The end walls, and the floors between the gaps.
    (0..1, 0..BOTTOM),
    (99..100, 0..BOTTOM),
    (1..44, GROUND..BOTTOM),
    (46..50, GROUND..BOTTOM),
    (53..57, GROUND..BOTTOM),
    (61..66, GROUND..BOTTOM),
    (76..99, GROUND..BOTTOM),
    // The top of the hill, and the ledges after the steps.
    (21..24, 18..GROUND),
    (33..35, 19..GROUND),
    (35..37, 18..GROUND),
    (37..40, 17..GROUND),
    // The block behind the steep slope.
    (83..85, 18..GROUND),
    // The wall of the shaft, which leaves a door, and the deck that it leads to.
    (95..96, 7..17),
    (88..95, 7..8),
];
const SHELVES: [(Range<i32>, i32); 4] = [(5..9, 17), (8..12, 14), (5..9, 11), (88..92, 17)];
/// The foot and the head of each: 18°, 45°, and 63°, which is too steep to walk.
const SLOPES: [[[f64; 2]; 2]; 3] =
    [[[15.0, 20.0], [21.0, 18.0]], [[26.0, 20.0], [24.0, 18.0]], [[82.0, 20.0], [83.0, 18.0]]];
const SPAWN_COLUMNS: [i32; 16] = [3, 28, 48, 63, 79, 87, 13, 42, 55, 93, 7, 10, 27, 64, 80, 90];

pub(super) fn build() -> Result<Draft, Fault> {
    let mut draft = Draft::new();
    let solid = Blocking { one_way: false, surface: Tag::NONE };
    let at = |column: i32, row: i32| dvec2(column.into(), row.into()) * TILE;
    for (columns, rows) in BLOCKS {
        for corner in columns.flat_map(|column| rows.clone().map(move |row| at(column, row))) {
            draft.add_cell(corner, DVec2::splat(TILE), solid)?;
        }
    }

    let mut shapes = Shapes::new();
    let mut add =
        |outline, corner, blocking| draft.place(&outline, DAffine2::from_translation(corner), blocking, &mut shapes);
    for [foot, head] in SLOPES.map(|ends| ends.map(|end| DVec2::from(end) * TILE)) {
        add(Outline::polygon(vec![foot, head, foot.with_x(head.x)]), DVec2::ZERO, solid)?;
    }
    for step in 1..=3 {
        let height = f64::from(step) * TILE / 4.0;
        add(Outline::Rectangle(dvec2(TILE, height)), at(29 + step, GROUND) - DVec2::Y * height, solid)?;
    }
    for (columns, row) in SHELVES {
        let size = dvec2(f64::from(columns.end - columns.start) * TILE, TILE / 4.0);
        add(Outline::Rectangle(size), at(columns.start, row), Blocking { one_way: true, ..solid })?;
    }
    draft.add_shapes(shapes)?;
    draft.add_solid(ferry(at(66, GROUND), at(76, GROUND))?);
    draft.spawns.extend(SPAWN_COLUMNS.map(|column| (at(column, GROUND) + DVec2::X * TILE / 2.0).as_vec2()));
    Ok(draft)
}

/// A platform that crosses the gap between two edges, level with them.
fn ferry(near_edge: DVec2, far_edge: DVec2) -> Result<Solid2d, Fault> {
    let size = dvec2(3.0, 0.5) * TILE;
    let crossing = (far_edge - near_edge - size.with_y(0.0)).as_vec2();
    let path = Path2d::default().wait(0.5).to(2.0, crossing, 0.0).wait(0.5).to(2.0, [0.0, 0.0], 0.0).eased().looped();
    let deck = Shape2d::rectangle(size.as_vec2()).map_err(|error| Malformed.because(error))?;
    Ok(Solid2d::new(deck).at((near_edge + size / 2.0).as_vec2()).on_path(path))
}
