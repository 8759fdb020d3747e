//! Movement and netcode together, in virtual time.

mod joining;
mod rig;
