//! Third person, extensions, settings, input and cameras, through the public API.

mod controllers;
mod ladders;
mod layers;
mod noclip;
mod orbit;
mod outsider;
mod own_modes;
mod rulebook;
mod sampling;
mod sliding;
mod stage;
mod swimming;
mod third_person;
mod view;

#[path = "../movement/rig.rs"]
#[allow(dead_code, reason = "only its scenery is needed here")]
mod rig;

// What the shipped modes, compiled again in `outsider`, expect at the root of their crate.
use surefoot_motion::{Buttons, Flow, Mode, Motor};

use self::outsider::settings;
