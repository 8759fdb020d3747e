//! Level files to Surefoot collision worlds.
//!
//! A [`Level`] comes from an OBJ, glTF, GLB or TrenchBroom `.map` file, from solids made in code, or is the built-in
//! [course](Level::course). The same bytes and options give the same world and spawns on every machine.
//! A [`Level2d`] comes from a Tiled or LDtk file in the same way.
//!
//! ```
//! use surefoot_level::{Level, LoadOptions};
//!
//! let in_centimetres = "v -900 0 -900\nv -900 0 900\nv 900 0 900\nv 900 0 -900\nf 1 2 3 4\n";
//! let level = Level::from_bytes("floor.obj", in_centimetres.as_bytes(), &LoadOptions::default().with_scale(0.01))?;
//!
//! assert_eq!(level.triangle_count(), 2);
//! assert_eq!(level.bounds().max.x, 9.0);
//! assert!(!level.spawns().is_empty());
//! # Ok::<(), surefoot_level::LoadError>(())
//! ```

mod course;
mod draft;
mod error;
mod file;
mod format;
mod gltf;
mod json;
mod level;
mod limits;
mod map;
mod memory;
mod names;
mod obj;
mod options;
mod planar;
mod spawn;

pub use error::{LoadError, LoadErrorKind};
pub use level::Level;
pub use names::Marks;
pub use options::LoadOptions;
pub use planar::{Contents, Item, ItemKind, ItemRole, Level2d, LoadOptions2d, Spawn2d};
pub use spawn::Spawn;
