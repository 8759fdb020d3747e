//! Movement, through the public API.

mod air;
mod commands;
mod crouching;
mod looking;
mod random_scenes;
mod replay;
mod rig;
mod settings;
mod walking;
