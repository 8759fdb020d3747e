//! Sample games built on Surefoot's public API. They are there to be read and copied, and promise no API of their own.
//!
//! Each is a [`Game`]: a server, and a client that a bot or a person plays. None opens a socket or draws.

pub mod blobs;
#[cfg(not(target_family = "wasm"))]
pub mod command_line;
mod error;
mod events;
mod game;
pub mod names;
pub mod platformer;
mod recipe;
mod recorded;
pub mod shooter;
mod tuning;

pub use self::error::Error;
pub use self::game::{Game, Ghost, Hosting, Linked, Playing, Presenting, Progress};
pub use self::recipe::{AnyGame, Place, Recipe};
pub use self::recorded::{Recorded, Viewing};
pub use self::tuning::Tuning;
