//! GDScript has no exceptions, so what is refused goes to Godot's log, and comes back as an `Error` where it can.

use std::fmt::Display;

use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;

/// Why something was refused, in words for the game's developer.
#[derive(Debug)]
pub(crate) struct Refusal(pub(crate) String);

pub(crate) type Outcome<T = ()> = Result<T, Refusal>;

impl<E: Display> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl Refusal {
    pub(crate) fn of(self, subject: impl Display) -> Self {
        Self(format!("{subject}: {}", self.0))
    }

    pub(crate) fn at(self, node: &Gd<Node>) -> Self {
        self.of(describe(node))
    }

    pub(crate) fn log(self) {
        godot_error!("Surefoot: {}", self.0);
    }

    pub(crate) fn warn(self) {
        godot_warn!("Surefoot: {}", self.0);
    }
}

pub(crate) fn refuse<T>(reason: impl Display) -> Outcome<T> {
    Err(reason.into())
}

pub(crate) fn logged<T>(outcome: Outcome<T>) -> Option<T> {
    outcome.map_err(Refusal::log).ok()
}

pub(crate) fn report(outcome: Outcome) -> Error {
    logged(outcome).map_or(Error::FAILED, |()| Error::OK)
}

/// For `_get_configuration_warnings`.
pub(crate) fn warnings(checks: impl IntoIterator<Item = Outcome>) -> PackedStringArray {
    checks.into_iter().filter_map(Result::err).map(|refusal| GString::from(&refusal.0)).collect()
}

pub(crate) fn is_editing() -> bool {
    Engine::singleton().is_editor_hint()
}

/// Calls a script's method, if it has one. A fault in it is in the log already, and gives `null`.
pub(crate) fn call_script(object: &Gd<Object>, method: &str, arguments: &[Variant]) -> Variant {
    let method = StringName::from(method);
    if !object.is_instance_valid() || !object.has_method(&method) {
        return Variant::nil();
    }
    logged(object.clone().try_call(&method, arguments).map_err(Refusal::from)).unwrap_or_default()
}

/// Even copying the handle of a freed object is a panic.
pub(crate) fn alive<T: GodotClass>(object: &Gd<T>) -> Option<Gd<T>> {
    object.is_instance_valid().then(|| object.clone())
}

/// A script's argument that should be a node. Godot would pass a typed one that has been freed as a dangling pointer.
pub(crate) fn given(node: &Variant) -> Outcome<Gd<Node>> {
    node.try_to().map_err(|_| "a node was expected, but this is null, freed or something else".into())
}

/// An earlier listener may have freed the node.
pub(crate) fn emit(node: &Gd<Node>, signal: &str, arguments: &[Variant]) {
    if node.is_instance_valid() {
        node.clone().emit_signal(signal, arguments);
    }
}

fn describe(node: &Gd<Node>) -> String {
    if node.is_inside_tree() && !is_editing() { node.get_path().to_string() } else { node.get_name().to_string() }
}
