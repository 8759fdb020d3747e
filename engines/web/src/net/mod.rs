//! The netcode's client.

pub mod client;
mod fields;
mod news;
mod players;
pub mod protocol;
mod report;
mod settings;
pub mod step;
