//! Sample games built on Surefoot's public API. They are there to be read and copied, and promise no API of their own.

pub mod blobs;
mod events;
pub mod platformer;
pub mod shooter;
