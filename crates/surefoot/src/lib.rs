//! Character movement and netcode for multiplayer games.
