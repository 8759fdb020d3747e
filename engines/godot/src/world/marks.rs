//! What metadata and groups say of a body.

use godot::prelude::*;
use surefoot::collide::Tag;

use crate::names::tag;

/// A node in this group is not solid, and neither is anything below it.
pub(super) const IGNORED: &str = "surefoot_ignore";
/// A body in this group carries and pushes characters, though it is of a still kind.
pub(super) const MOVING: &str = "surefoot_moving";

pub(super) fn surface(object: &Gd<Object>) -> Option<Tag> {
    // The second is the name in TMC's Dot controller.
    mark(object, &["surefoot_surface", "dot_fps_surface"], "surface_")
}

pub(super) fn trigger(object: &Gd<Object>) -> Option<Tag> {
    mark(object, &["surefoot_trigger"], "trigger_")
}

fn mark(object: &Gd<Object>, keys: &[&str], prefix: &str) -> Option<Tag> {
    let by_metadata = keys.iter().find(|key| object.has_meta(**key)).map(|key| object.get_meta(*key).to_string());
    let by_group = || {
        let groups = object.clone().try_cast::<Node>().ok()?.get_groups();
        // Godot keeps groups in no fixed order.
        groups.iter_shared().filter_map(|group| group.to_string().strip_prefix(prefix).map(str::to_owned)).min()
    };
    by_metadata.or_else(by_group).map(|name| tag(&name))
}
