//! Movement, through the public API.

mod air;
mod any_up;
mod caches;
mod commands;
mod crouching;
mod kinematic;
mod looking;
mod platforms;
mod random_scenes;
mod replay;
mod rig;
mod settings;
mod stage;
mod walking;
