//! Top-down, thrust and blob movement for 2D arenas, with what a crowded one needs around it.
//!
//! A tick is a pure function of a state, a command and the walls, with the same bits on every machine.
//!
//! ```
//! use surefoot_arena::{Arena, ArenaSettings, Command, Motor, State};
//!
//! let settings = ArenaSettings::blob();
//! let (arena, motor) = (Arena::new(&settings)?, Motor::new(&settings, 60)?);
//! let mut player: State = motor.spawn([0.0, 0.0]);
//!
//! for _ in 0..60 {
//!     motor.step(&mut player, Command::default().pointing([300.0, 0.0]), &arena);
//! }
//! assert!((player.centre().x - 420.0).abs() < 0.01);
//! # Ok::<(), surefoot_motion::SettingsError>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Move, split, merge and eject | [`Motor`], [`State`], [`Controller`] |
//! | Decide who eats | [`MassRules`] |
//! | Block the way | [`Arena`], [`Solids`], [`Walls`] |
//! | Find what is near | [`Grid`] |
//! | Lay out pellets, and send them | [`Scatter`] |
//! | Make commands from devices | [`Sampler`] |
//! | Place the camera | [`CameraRig`] |
//!
//! Units are the game's own, seconds and degrees. +Y is down, and an angle turns from +X towards +Y.

mod arena;
mod camera;
mod command;
mod controller;
mod events;
mod figures;
mod grid;
mod mass;
mod motor;
mod sampler;
mod scatter;
mod settings;
mod state;
mod walls;

pub use arena::Arena;
pub use camera::{CameraRig, View};
pub use command::Command;
pub use controller::{Control, Controller};
pub use events::Events;
pub use figures::Circle;
pub use grid::Grid;
pub use mass::MassRules;
pub use motor::Motor;
pub use sampler::Sampler;
pub use scatter::{Pellet, Revision, Scatter, ScatterError};
pub use settings::{ArenaSettings, Feel};
pub use state::{Piece, State};
use surefoot_motion::{Buttons, Fingerprint, SettingsError};
pub use walls::{Hit, Obstacle, Solids, Walls};

/// Raised whenever the same state, command and walls give another result, or a pellet another place. It is part of
/// [`Motor::fingerprint`].
pub const SIMULATION_REVISION: u32 = 1;
