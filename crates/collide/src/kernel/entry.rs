//! Where a query picks its instruction set. Each `dispatch!` holds a kernel for every set, so these are neither generic
//! nor inlined: otherwise every crate that asks a query would compile them all again.

use fearless_simd::{Level, dispatch};
use glam::Vec3;

use super::{Batch, Capsule, closest, sweep};
use crate::Hit;

#[inline(never)]
pub(crate) fn first_hit(level: Level, batch: &Batch, capsule: &Capsule, &motion: &Vec3) -> Option<Hit> {
    dispatch!(level, simd => sweep::first_hit(simd, batch, capsule, motion))
}

#[inline(never)]
pub(crate) fn find_contacts(level: Level, batch: &mut Batch, capsule: &Capsule, margin: f32) {
    dispatch!(level, simd => closest::find_contacts(simd, batch, capsule, margin));
}
