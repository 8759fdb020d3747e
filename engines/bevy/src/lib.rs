//! Surefoot's character movement and netcode as Bevy plugins.

#[cfg(feature = "input")]
mod input;

#[cfg(feature = "input")]
pub use input::{Gamepads, PlayerInput, PlayerInputPlugin, PointerCapture};
pub use surefoot;
