//! The 2D controllers, through the public API alone. Units are pixels, and Y is down.

mod crowds;
mod kinematic;
mod one_way;
mod oracle;
mod platformer;
mod platforms;
mod random_scenes;
mod replay;
mod rig;
mod slopes;
