//! Bots: what they try, and how they carry it out with a player's own controls.

mod bot;
mod repertoire;
mod stunt;

pub(super) use self::bot::{Bot, FellOut};
pub(super) use self::repertoire::Repertoire;
pub(super) use self::stunt::Stunt;
