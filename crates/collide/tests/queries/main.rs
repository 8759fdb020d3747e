//! The queries, through the public API.

mod against_oracle;
mod behaviour;
mod bundles;
mod convex_bodies;
mod oracle;
mod planar;
mod refusals;
mod scenes;
mod stretching;
