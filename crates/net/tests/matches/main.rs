//! Whole matches in virtual time, through the public API alone.

mod bad_bytes;
mod budget;
mod churn;
mod clock;
mod counters;
mod declared;
mod diagnosis;
mod effects;
mod fields;
mod handshake;
mod harness;
mod interest;
mod interpolation;
mod life_cycle;
mod link;
mod messages;
mod narrow;
mod ownership;
mod prediction;
mod recordings;
mod rewind;
mod settings;
mod smoothing;
mod snapshots;
mod spawns;
mod stagger;
mod sync_test;
#[cfg(feature = "parallel")]
mod threads;
mod toy;
