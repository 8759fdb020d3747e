//! Character controllers that replay bit for bit.
//!
//! A tick is a pure function of a state, a command and a world. It reads no clock and no device, and gives the same
//! bits on every machine, so a client can run it at once and a server can run it again later.
//!
//! ```
//! use surefoot_collide::FlatWorld;
//! use surefoot_motion::{Buttons, Command, FirstPerson, FirstPersonSettings, FirstPersonState};
//!
//! let motor = FirstPerson::new(FirstPersonSettings::default(), 60)?;
//! let mut player = FirstPersonState::at([0.0, 0.0, 0.0]);
//!
//! let run_forward = Command::new([0.0, 1.0], 0.0, 0.0, Buttons::empty());
//! for _ in 0..60 {
//!     motor.step(&mut player, run_forward, &FlatWorld::default());
//! }
//! assert!(player.is_grounded() && player.position.z < -6.0);
//! # Ok::<(), surefoot_motion::SettingsError>(())
//! ```
//!
//! Units are metres, seconds and degrees. +Y is up, -Z is forward, and a character's position is at its feet.

mod buttons;
mod command;
mod events;
mod first_person;
mod ground;
mod look;
mod mover;
mod remainder;
mod settings;
mod surface;

pub use buttons::Buttons;
pub use command::{Command, Intent};
pub use events::Events;
pub use first_person::{FirstPerson, FirstPersonSettings, FirstPersonState};
pub use ground::Ground;
pub use look::{Look, LookSettings};
pub use settings::SettingsError;
pub use surface::{Surface, Surfaces};

/// Raised whenever the same state, command and world give another result. Peers must agree on it.
pub const SIMULATION_REVISION: u32 = 1;
