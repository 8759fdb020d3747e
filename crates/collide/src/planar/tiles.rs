//! Turns the cells of a tile map into few rectangles.

use std::collections::BTreeMap;

/// Each as its first cell and the one past its last, in the order of their first cells by row.
pub(super) fn merge(mut cells: Vec<[i32; 2]>) -> Vec<[[i64; 2]; 2]> {
    cells.sort_unstable_by_key(|&[x, y]| (y, x));
    cells.dedup();
    let mut rectangles: Vec<[[i64; 2]; 2]> = Vec::new();
    // By its columns, the latest rectangle that has them.
    let mut latest = BTreeMap::new();
    for run in cells.chunk_by(|&[x, y], &[next_x, next_y]| y == next_y && next_x.abs_diff(x) == 1) {
        let [left, top] = run[0].map(i64::from);
        let right = left + run.len() as i64;
        match latest.get(&(left, right)).map(|&index: &usize| &mut rectangles[index][1][1]) {
            Some(bottom) if *bottom == top => *bottom += 1,
            _ => {
                latest.insert((left, right), rectangles.len());
                rectangles.push([[left, top], [right, top + 1]]);
            }
        }
    }
    rectangles
}
