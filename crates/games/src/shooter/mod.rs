//! A match on foot: the rules that both ends share, the server, and a client played by a bot.

mod bot;
mod brain;
mod host;
mod movement;
mod sights;
mod usage;

use surefoot::Players;
use surefoot::level::Level;
use surefoot::motion::{Character, Command, SettingsError, Switch};
use surefoot::net::{self, Protocol, Settings};

pub use self::bot::Bot;
pub use self::host::Host;
pub use self::movement::Movement;
use self::sights::Sight;
pub use self::usage::Usage;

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
    /// The players were refused.
    #[error(transparent)]
    Players(#[from] surefoot::SetupError),
}

/// All that the server and the clients have in common.
#[derive(Debug)]
pub struct Shooter<'a> {
    level: &'a Level,
    protocol: Protocol<Command>,
    players: Players<Switch>,
    movement: Movement,
    sights: Vec<Sight>,
}

impl<'a> Shooter<'a> {
    /// A match on this level.
    pub fn new(level: &'a Level, movement: Movement) -> Result<Self, SetupError> {
        if level.spawns().is_empty() {
            return Err(SetupError::NoSpawns);
        }
        let mut settings = Settings::default();
        let bounds = level.bounds().grown(10.0 * FALL_LIMIT);
        let size = (bounds.max - bounds.min).max_element().clamp(settings.space.size, f32::MAX);
        settings.space = settings.space.centred_on(bounds.min.midpoint(bounds.max).round()).with_size(size);

        let mut protocol = Protocol::new(settings)?;
        let mut players = Players::new(&mut protocol, movement.controller(settings.tick_rate)?, level.world().clone())?;
        if movement.first_person.blocked_by_characters || movement.third_person.blocked_by_characters {
            players = players.in_crowd();
        }
        Ok(Self { level, protocol, players, movement, sights: sights::of(level) })
    }

    /// A match that moves a little differently, but claims in the handshake to be this one. Its clients must report
    /// unexplained corrections, which proves that they would notice a real fault.
    pub fn sabotaged(&self) -> Result<Self, SetupError> {
        let mut movement = self.movement.clone();
        movement.first_person.run_speed *= 0.999;
        movement.third_person.walk_speed *= 0.999;
        Ok(Self { protocol: self.protocol.clone(), ..Self::new(self.level, movement)? })
    }

    fn is_third_person(&self, player: &Character) -> bool {
        self.players.controller().active(player) == movement::THIRD_PERSON
    }
}
