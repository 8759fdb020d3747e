//! Capsule queries on eight pieces at a time.
//!
//! The lane count is the same on every machine, and only operations that IEEE 754 defines exactly are used, so every
//! instruction set gives the same bits. Functions are `inline(always)` so that they compile with the instructions of
//! the level that dispatched them.

mod batch;
mod closest;
mod entry;
mod lanes;
mod sweep;

pub(crate) use batch::{Batch, Capsule, Source};
pub(crate) use entry::{find_contacts, first_hit};
pub(crate) use lanes::{LANES, Lanes, set_lanes};

#[cfg(test)]
mod tests;
