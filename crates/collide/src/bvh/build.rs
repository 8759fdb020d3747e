use arrayvec::ArrayVec;

use super::{Bvh, MAX_DEPTH, Node};
use crate::Bounds;
use crate::kernel::{LANES, Lanes};

const BINS: usize = 16;

/// From this depth on, groups are halved by count, which ends any tree within [`MAX_DEPTH`].
const HALVING_DEPTH: usize = MAX_DEPTH - 12;

/// An item's box and its place in the list given.
type Entry = (Bounds, u32);

impl<T: Clone> Bvh<T> {
    pub(crate) fn new(items: &[T], bounds: impl Fn(&T) -> Bounds) -> Self {
        let mut entries: Vec<Entry> = items.iter().map(bounds).zip(0..).collect();
        let mut tree = Growing { nodes: Vec::new(), items: Vec::with_capacity(items.len()) };
        tree.add_node(&mut entries, items, 0);
        Self { nodes: tree.nodes.into(), items: tree.items.into() }
    }
}

struct Growing<T> {
    nodes: Vec<Node>,
    items: Vec<T>,
}

impl<T: Clone> Growing<T> {
    fn add_node(&mut self, entries: &mut [Entry], items: &[T], depth: usize) -> u32 {
        let index = self.nodes.len();
        let mut node =
            Node { min: Lanes::default(), max: Lanes::default(), children: [0; LANES], leaves: 0, in_use: 0 };
        self.nodes.push(node.clone());
        for (lane, (bounds, group)) in divide(entries, depth >= HALVING_DEPTH).into_iter().enumerate() {
            node.min.set(lane, bounds.min);
            node.max.set(lane, bounds.max);
            node.in_use |= 1 << lane;
            node.children[lane] = if let [(_, item)] = group {
                node.leaves |= 1 << lane;
                self.items.push(items[*item as usize].clone());
                self.items.len() as u32 - 1
            } else {
                self.add_node(group, items, depth + 1)
            };
        }
        self.nodes[index] = node;
        index as u32
    }
}

/// Up to eight groups, each with its box.
fn divide(entries: &mut [Entry], halve: bool) -> ArrayVec<(Bounds, &mut [Entry]), LANES> {
    fn boxed(group: &mut [Entry]) -> (Bounds, &mut [Entry]) {
        (group.iter().fold(Bounds::EMPTY, |all, entry| all.union(entry.0)), group)
    }
    if entries.len() <= LANES {
        return entries.chunks_mut(1).map(boxed).collect();
    }
    let mut groups = ArrayVec::new();
    groups.push(boxed(entries));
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
    let centres = Bounds::of_points(entries.iter().map(|entry| entry.0.centre()));
    let scale = BINS as f32 / (centres.max - centres.min);
    let bins_of =
        |entry: &Entry| ((entry.0.centre() - centres.min) * scale).to_array().map(|bin| (bin as usize).min(BINS - 1));

    let mut bins = [[(Bounds::EMPTY, 0usize); BINS]; 3];
    let join = |a: (Bounds, usize), b: (Bounds, usize)| (a.0.union(b.0), a.1 + b.1);
    for entry in entries.iter() {
        for (row, bin) in bins.iter_mut().zip(bins_of(entry)) {
            row[bin] = join(row[bin], (entry.0, 1));
        }
    }

    let mut best: Option<(f32, usize, usize)> = None;
    for (axis, row) in bins.iter().enumerate() {
        let mut from = *row;
        (0..BINS - 1).rev().for_each(|bin| from[bin] = join(from[bin], from[bin + 1]));
        let mut before = (Bounds::EMPTY, 0);
        for cut in 1..BINS {
            before = join(before, row[cut - 1]);
            // Items cost by the node that they fill, which favours full nodes.
            let cost = [before, from[cut]].map(|(bounds, count)| bounds.half_area() * count.div_ceil(LANES) as f32);
            if before.1 > 0 && from[cut].1 > 0 && best.is_none_or(|(least, ..)| cost[0] + cost[1] < least) {
                best = Some((cost[0] + cost[1], axis, cut));
            }
        }
    }

    let (_, axis, cut) = best?;
    let mut middle = 0;
    for index in 0..entries.len() {
        if bins_of(&entries[index])[axis] < cut {
            entries.swap(middle, index);
            middle += 1;
        }
    }
    Some(middle)
}
