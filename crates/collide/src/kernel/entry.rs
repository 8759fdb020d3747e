//! Where a query picks its instruction set. Each `dispatch!` holds a kernel for every set, so these are neither generic
//! nor inlined: otherwise every crate that asks a query would compile them all again.

use fearless_simd::{Level, dispatch};
use glam::Vec3;

use super::{Batch, Blocks, Capsule, closest, sweep};
use crate::contact::Found;
use crate::{Contacts, Hit};

/// A question about a capsule. The kernel takes it whole, which is measurably faster than taking its parts singly.
pub(crate) struct Query {
    pub(crate) capsule: Capsule,
    /// How much larger than that it counts as.
    pub(crate) margin: f32,
    pub(crate) motion: Vec3,
}

impl Query {
    #[inline(always)]
    pub(super) fn padded(&self) -> Capsule {
        Capsule { radius: self.capsule.radius + self.margin, ..self.capsule }
    }
}

#[inline(never)]
pub(crate) fn lay_out(level: Level, batch: &mut Batch) {
    dispatch!(level, simd => batch.lay_out(simd));
}

#[inline(never)]
pub(crate) fn first_hit(level: Level, blocks: &Blocks, query: &Query) -> Option<Hit> {
    dispatch!(level, simd => sweep::first_hit(simd, blocks, query))
}

#[inline(never)]
pub(crate) fn find_contacts(level: Level, blocks: &Blocks, query: &Query, found: &mut Vec<Found>) {
    dispatch!(level, simd => closest::find_contacts(simd, blocks, query, found));
}

#[inline(never)]
pub(crate) fn glide(level: Level, blocks: &Blocks, query: &Query, least_gap: f32, contacts: &mut Contacts) -> bool {
    dispatch!(level, simd => super::glide::glide(simd, blocks, query, least_gap, contacts))
}
