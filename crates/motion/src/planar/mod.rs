//! Characters in a plane. Units are the game's own, Y is down by default, and a position is the centre of the shape.

mod character;
mod command;
mod controller;
mod events;
mod kinematic;
mod mover;
mod platformer;
mod settings;
mod switch;

pub use self::character::{Character2d, Ground2d};
pub use self::command::{Command2d, Intent2d};
pub use self::controller::{Controller2d, Drive2d};
pub use self::events::{Events2d, Impact2d, ImpactKind};
pub use self::kinematic::Kinematic2d;
pub use self::platformer::{Platformer, Stride};
pub use self::settings::{BodyShape2d, Kinematic2dSettings, MotionMode, PlatformerSettings};
pub use self::switch::Switch2d;
