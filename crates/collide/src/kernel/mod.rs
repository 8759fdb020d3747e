//! Capsule queries on eight pieces at a time.
//!
//! The lane count is the same on every machine, and only operations that IEEE 754 defines exactly are used, so every
//! instruction set gives the same bits. Functions are `inline(always)` so that they compile with the instructions of
//! the level that dispatched them. Edges and corners are looped over, not written out: with debug assertions, compile time
//! grows with the square of a kernel's length.

mod batch;
mod block;
mod closest;
mod entry;
mod glide;
mod lanes;
mod record;
mod sweep;
mod view;

pub(crate) use batch::{Batch, Blocks};
pub(crate) use entry::{Query, find_contacts, first_hit, glide, lay_out};
pub(crate) use lanes::{Boxes, LANES, Lanes, set_lanes};
pub(crate) use record::{Record, Source};
pub(crate) use view::Capsule;

#[cfg(test)]
mod tests;
