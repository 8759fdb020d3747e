//! 2D levels: Tiled and LDtk maps, and the built-in platformer course.

mod contents;
mod course;
mod draft;
mod folder;
mod ldtk;
mod level;
mod marks;
mod options;
mod outline;
mod spawn;
mod tmx;
mod words;

pub use contents::{Contents, Item, ItemKind, ItemRole};
pub use level::{Level2d, Spawn2d};
pub use options::LoadOptions2d;
