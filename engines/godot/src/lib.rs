//! Surefoot as a Godot 4 add-on. Its API is the classes that it registers: `docs/godot.md` describes them.
#![expect(unreachable_pub, reason = "the accessors that `godot` writes for a property are public")]

mod arena;
mod cameras;
mod characters;
mod controllers;
mod input;
mod loan;
mod names;
mod net;
mod placement;
mod report;
mod revision;
mod rules;
mod settings;
mod world;

#[expect(unsafe_code, reason = "Godot calls the entry point through its C interface")]
mod entry {
    use godot::prelude::*;

    struct Extension;

    #[gdextension]
    unsafe impl ExtensionLibrary for Extension {}
}
