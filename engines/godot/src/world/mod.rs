//! The collision world, made of a scene's own bodies, and the tick of the characters in it.

mod bodies;
mod dimension;
mod ledger;
mod marks;
mod nodes;
mod platforms;
mod realm;
mod shapes_2d;
mod shapes_3d;
mod tiles;

pub(crate) use self::dimension::{Dimension, Planar, Spatial};
pub(crate) use self::ledger::Stage;
pub(crate) use self::nodes::{SurefootWorld2D, SurefootWorld3D};
pub(crate) use self::realm::{Member, Realm};
