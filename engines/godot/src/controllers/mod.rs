//! Controllers as children of a character, and how the library's are built from them.

mod build;
mod nodes;
mod planar;
mod scripted;

pub(crate) use self::build::{Build, Driver};
pub(crate) use self::nodes::{controllers_of, share_settings};
pub(crate) use self::planar::{ArenaRules, PlanarController};
