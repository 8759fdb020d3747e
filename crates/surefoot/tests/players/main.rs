//! Movement and netcode together, in virtual time.

mod allocation;
mod delivery;
mod joining;
mod planar;
mod recordings;
mod refusals;
mod rig;
mod settings;
mod sharing;
mod sight;
mod solids;
#[cfg(feature = "parallel")]
mod threads;
