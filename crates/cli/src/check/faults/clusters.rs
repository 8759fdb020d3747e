//! Groups the cells of a grid that touch.

use std::collections::BTreeSet;

pub(super) type Cell = [i32; 3];

/// Cells touch by a face, an edge or a corner.
pub(super) fn clusters(mut cells: BTreeSet<Cell>) -> Vec<Vec<Cell>> {
    let mut clusters = Vec::new();
    while let Some(first) = cells.pop_first() {
        let (mut cluster, mut next) = (vec![first], 0);
        while let Some(&cell) = cluster.get(next) {
            cluster.extend(neighbours(cell).filter(|neighbour| cells.remove(neighbour)));
            next += 1;
        }
        clusters.push(cluster);
    }
    clusters
}

pub(super) fn neighbours([x, y, z]: Cell) -> impl Iterator<Item = Cell> {
    let near = |part: i32, step: i32| part.saturating_add(step % 3 - 1);
    (0..27).map(move |index| [near(x, index), near(y, index / 3), near(z, index / 9)])
}
