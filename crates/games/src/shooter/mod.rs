//! A first-person match: the rules that both ends share, the server, and a client played by a bot.

mod bot;
mod brain;
mod host;

use surefoot::Players;
use surefoot::level::Level;
use surefoot::motion::{Command, FirstPerson, FirstPersonSettings, SettingsError};
use surefoot::net::{self, Protocol, Settings};

pub use self::bot::Bot;
pub use self::host::Host;

/// How far below the level a player falls before it respawns, in metres.
const FALL_LIMIT: f32 = 10.0;

/// Why a match cannot start.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    /// The level has no spawn point.
    #[error("the level has nowhere to stand; check that +Y is up, and its scale")]
    NoSpawns,
    /// The movement settings were refused.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// The protocol was refused.
    #[error(transparent)]
    Protocol(#[from] net::Error),
}

/// All that the server and the clients have in common.
#[derive(Debug)]
pub struct Shooter<'a> {
    level: &'a Level,
    protocol: Protocol<Command>,
    players: Players,
}

impl<'a> Shooter<'a> {
    /// A match on this level.
    pub fn new(level: &'a Level, movement: FirstPersonSettings) -> Result<Self, SetupError> {
        if level.spawns().is_empty() {
            return Err(SetupError::NoSpawns);
        }
        let mut settings = Settings::default();
        let bounds = level.bounds().grown(10.0 * FALL_LIMIT);
        let size = (bounds.max - bounds.min).max_element().clamp(settings.space.size, f32::MAX);
        settings.space = settings.space.centred_on(bounds.min.midpoint(bounds.max).round()).with_size(size);

        let mut protocol = Protocol::new(settings)?;
        let controller = FirstPerson::new(movement, settings.tick_rate)?;
        let players = Players::new(&mut protocol, controller, level.world().clone())?;
        Ok(Self { level, protocol, players })
    }

    /// A match that moves a little differently, but claims in the handshake to be this one. Its clients must report
    /// unexplained corrections, which proves that they would notice a real fault.
    pub fn sabotaged(&self) -> Result<Self, SetupError> {
        let mut movement = self.players.controller().settings().clone();
        movement.run_speed *= 1.001;
        Ok(Self { protocol: self.protocol.clone(), ..Self::new(self.level, movement)? })
    }
}
