//! What the npm package's TypeScript calls. Nothing here is public to its users.
//!
//! States are arrays of words that JavaScript holds, so only worlds, controllers and clients need freeing. What is said
//! once comes as JSON, whose reader refuses unknown keys.

#![allow(missing_docs, reason = "the TypeScript in lib/ has the documentation")]

pub mod arena;
pub mod cameras;
pub mod character;
pub mod character_2d;
pub mod controller;
pub mod controller_2d;
mod device;
mod json;
pub mod net;
mod recipe;
pub mod sampler;
pub mod solids;
pub mod solids_2d;
mod values;
pub mod world;
