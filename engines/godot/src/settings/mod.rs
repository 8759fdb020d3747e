//! Settings as Resources. `build.rs` writes a class for each struct that the library describes.

mod net;
mod sheet;
mod slot;

use godot::classes::Shape2D;
use godot::global::Error;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use surefoot::arena::ArenaSettings;
use surefoot::motion::{
    CrouchSlide, Describe, FirstPersonSettings, Kinematic2dSettings, KinematicSettings, Ladder, LookSettings, Modifier,
    Noclip, OrbitSettings, PlatformerSettings, StickSettings, Surface, Swim, ThirdPersonSettings, ViewSettings,
};

pub(crate) use self::net::SurefootNetSettings;
use self::sheet::Sheet;
pub(crate) use self::slot::Slot;
use crate::report::{Outcome, report};
use crate::revision::Sources;

include!(concat!(env!("OUT_DIR"), "/settings.rs"));

pub(crate) trait HasSheet: GodotClass + Bounds<Declarer = bounds::DeclUser> {
    type Settings: Describe + Default + Serialize + DeserializeOwned;

    fn sheet(&self) -> &Sheet<Self::Settings>;
}

/// What a resource holds, or the defaults for an empty slot. Ranges are checked by what the settings are given to.
pub(crate) fn read<R: HasSheet>(resource: Option<&Gd<R>>, sources: &mut Sources) -> Outcome<R::Settings> {
    let Some(resource) = resource.map(Gd::bind) else { return Ok(R::Settings::default()) };
    sources.add(&resource.sheet().revision);
    resource.sheet().settings()
}
