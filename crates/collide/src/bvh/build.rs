use arrayvec::ArrayVec;

use super::{Branch, Bvh, MAX_DEPTH, Node};
use crate::Bounds;
use crate::kernel::LANES;
use crate::region::{Point, Region};

const BINS: usize = 16;

/// A larger group is split where a sample of about this many of its entries would be.
const SAMPLE: usize = 512;

/// From this depth on, groups are halved by count, which ends any tree within [`MAX_DEPTH`].
const HALVING_DEPTH: usize = MAX_DEPTH - 12;

/// An item's box and its place in the list given.
type Entry = (Bounds, u32);

impl<T> Bvh<T> {
    pub(crate) fn new(mut items: Vec<T>, bounds: impl Fn(&T) -> Bounds) -> Self {
        let mut entries: Vec<Entry> = items.iter().map(bounds).zip(0..).collect();
        let mut tree =
            Growing { nodes: Vec::with_capacity(items.len() / 4 + 1), order: Vec::with_capacity(items.len()) };
        tree.add_node(&mut entries, 0);
        arrange(&mut items, tree.order);
        Self { nodes: tree.nodes, items }
    }
}

struct Growing {
    nodes: Vec<Node>,
    /// For each leaf, the place of its item in the list given.
    order: Vec<u32>,
}

impl Growing {
    fn add_node(&mut self, entries: &mut [Entry], depth: usize) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node::of(&[]));
        let groups = divide(entries, depth >= HALVING_DEPTH).into_iter();
        let branches = groups.map(|(bounds, group)| match group {
            [(_, item)] => {
                self.order.push(*item);
                Branch { bounds, index: self.order.len() as u32 - 1, is_item: true }
            }
            _ => Branch { bounds, index: self.add_node(group, depth + 1), is_item: false },
        });
        let branches: ArrayVec<Branch, LANES> = branches.collect();
        self.nodes[index] = Node::of(&branches);
        index as u32
    }
}

/// Brings the item at `order[place]` to each place. A second list would be most of a large level's memory.
fn arrange<T>(items: &mut [T], mut order: Vec<u32>) {
    for first in 0..items.len() {
        let mut place = first;
        while let from = std::mem::replace(&mut order[place], place as u32) as usize
            && from != first
            && from != place
        {
            items.swap(place, from);
            place = from;
        }
    }
}

/// Up to eight groups, each with its box.
fn divide(entries: &mut [Entry], halve: bool) -> ArrayVec<(Bounds, &mut [Entry]), LANES> {
    fn boxed(group: &mut [Entry]) -> (Bounds, &mut [Entry]) {
        (group.iter().fold(Region::EMPTY, |all, entry| all.union(entry.0.into())).into(), group)
    }
    if entries.len() <= LANES {
        return entries.chunks_mut(1).map(boxed).collect();
    }
    let mut groups = ArrayVec::new();
    // The only group is the heaviest, whatever its box.
    groups.push((Bounds::EMPTY, entries));
    while !groups.is_full() {
        let weight = |index: &usize| if halve { groups[*index].1.len() as f32 } else { groups[*index].0.half_area() };
        let too_many = (0..groups.len()).filter(|index| groups[*index].1.len() > LANES);
        let Some(heaviest) = too_many.max_by(|a, b| weight(a).total_cmp(&weight(b))) else { break };
        let (_, group) = groups.remove(heaviest);
        let middle = if halve { None } else { split_by_area(group) }.unwrap_or(group.len() / 2);
        let (left, right) = group.split_at_mut(middle);
        groups.extend([boxed(left), boxed(right)]);
    }
    groups
}

/// Parts the entries where a random query would meet the fewest, and returns the size of the first part.
fn split_by_area(entries: &mut [Entry]) -> Option<usize> {
    // An odd stride, so as not to fall into step with a grid.
    let sample = entries.iter().step_by((entries.len() / SAMPLE) | 1).map(|entry| Region::from(entry.0));
    let doubled_centres = sample.clone().map(|Region { min, max }| min + max);
    let span = doubled_centres.fold(Region::EMPTY, |all, centre| all.union(Region { min: centre, max: centre }));
    let scale = Point::splat(BINS as f32) / (span.max - span.min);

    let mut bins = [[(Region::EMPTY, 0u32); BINS]; 3];
    let join = |a: (Region, u32), b: (Region, u32)| (a.0.union(b.0), a.1 + b.1);
    for region in sample {
        for (row, place) in bins.iter_mut().zip(((region.min + region.max - span.min) * scale).to_array()) {
            let bin = &mut row[usize::from(place as u8).min(BINS - 1)];
            *bin = join(*bin, (region, 1));
        }
    }

    // Items cost by the node that they fill, which favours full nodes.
    let cost = |(region, count): (Region, u32)| Bounds::from(region).half_area() * count.div_ceil(LANES as u32) as f32;
    let mut best: Option<(f32, usize, usize)> = None;
    for (axis, row) in bins.iter().enumerate() {
        let mut from = *row;
        (0..BINS - 1).rev().for_each(|bin| from[bin] = join(from[bin], from[bin + 1]));
        let mut before = (Region::EMPTY, 0);
        for cut in (1..BINS).filter(|cut| row[cut - 1].1 > 0 && from[*cut].1 > 0) {
            before = join(before, row[cut - 1]);
            let cost = cost(before) + cost(from[cut]);
            if best.is_none_or(|(least, ..)| cost < least) {
                best = Some((cost, axis, cut));
            }
        }
    }

    let (_, axis, cut) = best?;
    let (start, scale, mut middle) = (span.min[axis], scale[axis], 0);
    for index in 0..entries.len() {
        let Bounds { min, max } = &entries[index].0;
        let is_before = (min[axis] + max[axis] - start) * scale < cut as f32;
        // Swapping every entry costs less than a branch that goes either way.
        entries.swap(middle, index);
        middle += usize::from(is_before);
    }
    Some(middle).filter(|middle| (1..entries.len()).contains(middle))
}
