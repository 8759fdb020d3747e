//! Surefoot's kinematic characters as a Lua module.
//!
//! The host keeps [`Characters`], registers their module under a name of its choice, and steps them through its world on
//! each fixed tick. Scripts steer them with `set_velocity` and `jump`, and read them with `state` and `triggers`. An
//! [`EntityReader`] makes controllers from the JSON of an entity's components.
//!
//! ```
//! use surefoot::collide::FlatWorld;
//! use surefoot::motion::{Character, Kinematic};
//! use surefoot_lua::{Characters, mlua::Lua};
//!
//! let (lua, mut characters) = (Lua::new(), Characters::new());
//! characters.register(&lua, "game.character")?;
//! characters.insert("robot", Kinematic::new(Default::default(), 60)?, Character::at([0.0, 0.0, 0.0]));
//!
//! lua.load(r#"require("game.character").set_velocity("robot", 3, 0, 0)"#).exec()?;
//! for _ in 0..60 {
//!     characters.step(&FlatWorld::default());
//! }
//! assert!(characters.get("robot").is_some_and(|robot| robot.position.x > 2.9));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arguments;
mod board;
mod characters;
mod entity;
mod id;
mod module;
mod scripted;

pub use characters::Characters;
pub use entity::{EntityError, EntityReader};
pub use id::EntityId;
pub use mlua;
pub use scripted::Scripted;
pub use surefoot;

/// The manual's examples must keep compiling.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/lua.md")]
struct Manual;
