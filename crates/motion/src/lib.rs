//! Character controllers that replay bit for bit.
//!
//! A tick is a pure function of a state, a command and a world. It reads no clock and no device, and gives the same
//! bits on every machine, so a client can run it at once and a server can run it again later.
//!
//! ```
//! use surefoot_collide::FlatWorld;
//! use surefoot_motion::{Buttons, Character, Command, Controller, FirstPerson, FirstPersonSettings};
//!
//! let motor = FirstPerson::new(FirstPersonSettings::default(), 60)?;
//! let mut player = Character::at([0.0, 0.0, 0.0]);
//!
//! let run_forward = Command::new([0.0, 1.0], 0.0, 0.0, Buttons::NONE);
//! for _ in 0..60 {
//!     motor.step(&mut player, run_forward, &FlatWorld::default());
//! }
//! assert!(player.is_grounded() && player.position.z < -6.0);
//! # Ok::<(), surefoot_motion::SettingsError>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Move a [`Character`] | [`FirstPerson`], [`ThirdPerson`], [`Kinematic`], a [`Controller`] of your own, or a [`Switch`] between them |
//! | Move a [`Character2d`] | [`Platformer`], [`Kinematic2d`], a [`Controller2d`] of your own, or a [`Switch2d`] |
//! | Add ice, launchers, ladders or water | [`Rulebook`], [`Mode`] |
//! | Step many characters, on one thread or several | [`Stepper`] |
//! | Read settings from files, variables and flags | [`Layered`] |
//! | Make commands from devices | [`Sampler`] |
//! | Place the camera | [`FirstPersonView`], [`Orbit`] |
//!
//! In 3D, units are metres, seconds and degrees. +Y is up, -Z is forward, and a character's position is at its feet.

mod buttons;
mod camera;
mod character;
mod command;
mod controller;
mod events;
mod first_person;
mod kinematic;
mod look;
mod modes;
mod motor;
mod mover;
mod planar;
mod roster;
mod rulebook;
mod rulebook_settings;
mod sampler;
mod settings;
mod stepper;
mod switch;
mod third_person;

pub use buttons::Buttons;
pub use camera::{Camera, Frame};
pub use character::{Character, Ground};
pub use command::{Command, Intent};
pub use controller::{Controller, Drive};
pub use events::{Events, Impact, Phase, TriggerEvent};
pub use first_person::{FirstPerson, FirstPersonSettings, FirstPersonView, ViewSettings};
pub use kinematic::{Kinematic, KinematicSettings, ShapeKind};
pub use look::{Look, LookSettings};
pub use modes::{CrouchSlide, Flow, Ladder, Mode, Noclip, Swim};
pub use motor::{Motor, Scales};
pub use planar::{
    BodyShape2d, Character2d, Command2d, Controller2d, Drive2d, Events2d, Ground2d, Impact2d, ImpactKind, Intent2d,
    Kinematic2d, Kinematic2dSettings, MotionMode, Platformer, PlatformerSettings, Stride, Switch2d,
};
pub use rulebook::{Modifier, Rulebook, Surface};
pub use rulebook_settings::{ModeSettings, RulebookSettings};
pub use sampler::{Action, Sampler, StickSettings, TouchLayout, Zone};
pub use settings::{Describe, Fingerprint, Layerable, Layered, Setting, SettingsError};
pub use stepper::Stepper;
pub use switch::Switch;
pub use third_person::{Orbit, OrbitSettings, ThirdPerson, ThirdPersonSettings};

/// What Surefoot's other crates declare their settings with. It is no part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::settings::{
        Fields, Sources, check_range, deserialize, refusal, setting, settings, taken_name, unknown_name,
    };
}

/// Raised whenever the same state, command and world give another result. Peers must agree on it.
pub const SIMULATION_REVISION: u32 = 1;
