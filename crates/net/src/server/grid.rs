//! Finds the entities within reach of a client without visiting the others.

use glam::{IVec3, Vec3};

use super::capture::Capture;
use super::index_set::IndexSet;
use crate::{Reach, Settings};

/// Searches go a little beyond the radius, so that rounding cannot lose an entity.
const SLACK: f32 = 1.001;
/// Cells beyond this are merged with the last, which keeps neighbours neighbours.
const LAST_CELL: f64 = 1e9;

/// Cells hashed into buckets, so that its size does not depend on how far apart the entities are.
#[derive(Debug, Default)]
pub(super) struct Grid {
    radius: f32,
    /// Where each bucket starts in `placed`, and then the end. There is a power of two of buckets.
    starts: Vec<u32>,
    placed: Vec<(Vec3, u16)>,
    /// The entities that are within reach of anywhere.
    everywhere: Vec<u16>,
    /// While it is built: each entity's bucket, position and index.
    unsorted: Vec<(u32, Vec3, u16)>,
}

impl Grid {
    pub(super) fn rebuild(
        &mut self,
        settings: &Settings,
        capture: &Capture,
        indices: impl Iterator<Item = u16> + Clone,
    ) {
        let buckets = if settings.reach == Reach::Grid { indices.clone().count().next_power_of_two() } else { 1 };
        self.radius = settings.interest_radius * SLACK;
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        self.everywhere.clear();
        self.unsorted.clear();
        for index in indices {
            match capture.position(index).filter(|_| settings.reach != Reach::Everything) {
                Some(position) => {
                    let bucket = self.bucket(self.cell(position));
                    self.starts[bucket] += 1;
                    self.unsorted.push((bucket as u32, position, index));
                }
                None => self.everywhere.push(index),
            }
        }
        // A counting sort. Each bucket fills from its end, which leaves its start.
        let mut end = 0;
        for count in &mut self.starts {
            end += *count;
            *count = end;
        }
        self.placed.resize(self.unsorted.len(), (Vec3::ZERO, 0));
        for &(bucket, position, index) in &self.unsorted {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            self.placed[*start as usize] = (position, index);
        }
    }

    /// Adds all entities within the radius of a viewpoint, and perhaps some that are a thousandth further.
    pub(super) fn find(&self, viewpoints: &[Vec3], found: &mut IndexSet) {
        self.everywhere.iter().for_each(|&index| found.insert(index));
        for &viewpoint in viewpoints {
            let mut search = |placed: &[(Vec3, u16)]| {
                for &(position, index) in placed {
                    found.insert_if(position.distance_squared(viewpoint) <= self.radius * self.radius, index);
                }
            };
            // With fewer buckets than cells to look in, some would be searched many times.
            if self.starts.len() <= 27 {
                search(&self.placed);
                continue;
            }
            let centre = self.cell(viewpoint);
            for neighbour in 0..27 {
                let bucket = self.bucket(centre + IVec3::new(neighbour % 3, neighbour / 3 % 3, neighbour / 9) - 1);
                search(&self.placed[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]);
            }
        }
    }

    #[inline]
    fn cell(&self, point: Vec3) -> IVec3 {
        let cells = point.as_dvec3() / f64::from(self.radius);
        // Made positive, so that truncating rounds down.
        cells.to_array().map(|axis| (axis.clamp(-LAST_CELL, LAST_CELL) + LAST_CELL) as i32).into()
    }

    #[inline]
    fn bucket(&self, cell: IVec3) -> usize {
        let mix =
            |hash: u64, axis: i32| hash.wrapping_add(axis as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
        cell.to_array().into_iter().fold(0, mix) as usize & (self.starts.len() - 2)
    }
}
