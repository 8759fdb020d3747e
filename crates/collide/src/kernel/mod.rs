//! Capsule queries on eight pieces at a time.
//!
//! The lane count is the same on every machine, and only operations that IEEE 754 defines exactly are used, so every
//! instruction set gives the same bits. Functions are `inline(always)` so that they compile with the instructions of
//! the level that dispatched them. Edges and corners are looped over, not written out: with debug assertions, compile time
//! grows with the square of a kernel's length.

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
