//! Character movement and netcode for multiplayer games.

pub use surefoot_level as level;
