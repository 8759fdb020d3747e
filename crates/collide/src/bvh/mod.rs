//! A tree of boxes with eight children to a node, all tested in one step.

mod build;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};
use glam::Vec3;

use crate::Bounds;
use crate::kernel::{Batch, Boxes, LANES, Lanes, set_lanes};

/// The builder keeps the tree this shallow.
const MAX_DEPTH: usize = 32;
const STACK: usize = MAX_DEPTH * (LANES - 1) + 1;

#[derive(Debug)]
pub(crate) struct Bvh<T> {
    /// The root is first.
    nodes: Vec<Node>,
    /// In the order of the leaves, so that neighbours in space are neighbours in memory.
    items: Vec<T>,
}

/// A lane that is not in use has a box of NaNs.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Node {
    min: Lanes,
    max: Lanes,
    /// An index into the items where the lane's bit in `leaves` is set, else into the nodes.
    children: [u32; LANES],
    leaves: u8,
    in_use: u8,
}

/// One lane of a node.
#[derive(Clone, Copy)]
struct Branch {
    bounds: Bounds,
    index: u32,
    is_item: bool,
}

impl Node {
    fn of(branches: &[Branch]) -> Self {
        let nowhere = Lanes([[f32::NAN; LANES]; 3]);
        let mut node = Self { min: nowhere, max: nowhere, children: [0; LANES], leaves: 0, in_use: 0 };
        for (lane, branch) in branches.iter().enumerate() {
            node.min.set(lane, branch.bounds.min);
            node.max.set(lane, branch.bounds.max);
            node.children[lane] = branch.index;
            node.leaves |= u8::from(branch.is_item) << lane;
            node.in_use |= 1 << lane;
        }
        node
    }
}

/// The scratch space of a search. Its lists never shrink, and are filled only in part.
#[derive(Debug, Default)]
pub(crate) struct Search {
    nodes: Vec<u32>,
    items: Vec<u32>,
}

impl Search {
    pub(crate) fn with_room() -> Self {
        Self { nodes: vec![0; Batch::USUAL_MOST], items: vec![0; Batch::USUAL_MOST] }
    }
}

/// Adds the chosen lanes to the first `len` entries of a list without a branch on them, and returns the new length.
#[inline(always)]
fn append<S: Simd>(list: &mut Vec<u32>, len: usize, values: u32x8<S>, chosen: mask32x8<S>) -> usize {
    #[cold]
    fn lengthen(list: &mut Vec<u32>) -> &mut [u32] {
        list.resize(2 * list.len() + LANES, 0);
        list
    }
    let room = if len + LANES <= list.len() { &mut list[..] } else { lengthen(list) };
    values.compress(chosen).store_slice(&mut room[len..len + LANES]);
    len + chosen.to_bitmask().count_ones() as usize
}

impl<T> Bvh<T> {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The items that a [`search`](Self::search) found.
    #[inline(always)]
    pub(crate) fn items(&self, found: &[u32]) -> impl ExactSizeIterator<Item = &T> {
        let items = &self.items[..];
        found.iter().map(move |index| &items[*index as usize])
    }

    /// Finds every item whose box meets `bounds`. It goes a level at a time, so that the processor waits for all of a level's
    /// nodes at once.
    #[inline(always)]
    pub(crate) fn search<'a, S: Simd>(&self, simd: S, bounds: Bounds, search: &'a mut Search) -> &'a [u32] {
        let (nodes, region) = (&self.nodes[..], Boxes::splat(simd, bounds));
        let (mut node, mut visited, mut queued, mut found) = (&nodes[0], 0, 0, 0);
        loop {
            let meets = region.meet(&node.min, &node.max);
            let children = u32x8::load_array_ref(simd, &node.children);
            let leaves = mask32x8::from_bitmask(simd, node.leaves.into());
            queued = append(&mut search.nodes, queued, children, meets & !leaves);
            found = append(&mut search.items, found, children, meets & leaves);
            if visited == queued {
                return &search.items[..found];
            }
            node = &nodes[search.nodes[visited] as usize];
            visited += 1;
        }
    }

    /// Visits the items whose boxes a ray may cross, the nearer branches first. `visit` returns the share of the motion
    /// beyond which nothing matters any more.
    #[inline(always)]
    pub(crate) fn visit_along<'a, S: Simd>(
        &'a self,
        simd: S,
        origin: Vec3,
        motion: Vec3,
        mut visit: impl FnMut(&'a T) -> f32,
    ) {
        // Rounding must not make a ray miss the flat box of a level floor.
        const SLACK: f32 = 1.0 + 1e-6;
        let mut limit = 1.0;
        let mut pending = ArrayVec::<(f32, u32), STACK>::new();
        pending.push((0.0, 0));
        while let Some((entry, index)) = pending.pop() {
            if entry > limit * SLACK {
                continue;
            }
            let node = &self.nodes[index as usize];
            let (mut enter, mut leave) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, limit));
            for axis in 0..3 {
                let (near, far) =
                    if motion[axis].is_sign_negative() { (&node.max, &node.min) } else { (&node.min, &node.max) };
                let near = (f32x8::load_array_ref(simd, &near.0[axis]) - origin[axis]) / motion[axis];
                let far = (f32x8::load_array_ref(simd, &far.0[axis]) - origin[axis]) / motion[axis];
                // A NaN, from a ray that runs along a box's side, narrows nothing.
                enter = near.simd_gt(enter).select(near, enter);
                leave = far.simd_lt(leave).select(far, leave);
            }
            let crossed = enter.simd_le(leave * SLACK).to_bitmask() & u64::from(node.in_use);
            for lane in set_lanes(crossed & u64::from(node.leaves)) {
                limit = visit(&self.items[node.children[lane] as usize]);
            }
            let first = pending.len();
            pending.extend(set_lanes(crossed & !u64::from(node.leaves)).map(|lane| (enter[lane], node.children[lane])));
            pending[first..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        }
    }
}
