//! Drives the plugins through Bevy's `App`, with no window and with time by hand.

mod cameras;
mod characters;
mod colliders;
mod debugging;
mod drawn_velocity;
mod everyday_matches;
mod flat_characters;
mod flat_matches;
mod harness;
mod input;
mod lobby;
mod meshes;
mod platforms;
mod reflection;
mod replication;
mod schedules;
mod sessions;
mod shared_solids;
mod traces;
