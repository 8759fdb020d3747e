//! Whole matches in virtual time, through the public API alone.

mod bad_bytes;
mod clock;
mod counters;
mod declared;
mod handshake;
mod harness;
mod interpolation;
mod life_cycle;
mod link;
mod prediction;
mod snapshots;
mod toy;
