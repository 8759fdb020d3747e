//! Movement and netcode together, in virtual time.

mod delivery;
mod joining;
mod refusals;
mod rig;
mod settings;
mod sight;
mod solids;
