//! A tree of boxes with eight children to a node, all tested in one step.

mod build;

use std::sync::Arc;

use arrayvec::ArrayVec;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec3;

use crate::Bounds;
use crate::kernel::{LANES, Lanes, set_lanes};

/// The builder keeps the tree this shallow.
const MAX_DEPTH: usize = 32;
const STACK: usize = MAX_DEPTH * (LANES - 1) + 1;

#[derive(Clone, Debug)]
pub(crate) struct Bvh<T> {
    /// The root is first.
    nodes: Arc<[Node]>,
    /// In the order of the leaves, so that neighbours in space are neighbours in memory.
    items: Arc<[T]>,
}

/// A lane that is not in use has an empty box.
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

impl<T> Bvh<T> {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Visits every item whose box meets `bounds`.
    #[inline(always)]
    pub(crate) fn visit_within<S: Simd>(&self, simd: S, bounds: Bounds, mut visit: impl FnMut(&T)) {
        let mut pending = ArrayVec::<u32, STACK>::new();
        pending.push(0);
        while let Some(index) = pending.pop() {
            let node = &self.nodes[index as usize];
            let (min, max) = (node.min.load(simd), node.max.load(simd));
            let meets = (min.x.simd_le(bounds.max.x) & max.x.simd_ge(bounds.min.x))
                & (min.y.simd_le(bounds.max.y) & max.y.simd_ge(bounds.min.y))
                & (min.z.simd_le(bounds.max.z) & max.z.simd_ge(bounds.min.z));
            let meets = meets.to_bitmask() & u64::from(node.in_use);
            for lane in set_lanes(meets & !u64::from(node.leaves)) {
                pending.push(node.children[lane]);
            }
            for lane in set_lanes(meets & u64::from(node.leaves)) {
                visit(&self.items[node.children[lane] as usize]);
            }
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
