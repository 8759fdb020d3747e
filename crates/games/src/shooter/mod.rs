//! A match on foot: the rules that both ends share, the server, and a client played by a bot.
//!
//! Each client predicts its character, its arms and its rockets. The server judges a rifle's shot by what the shooter saw.

mod arms;
mod bot;
mod brain;
mod gunner;
mod host;
mod input;
mod movement;
mod rocket;
mod samples;
mod shot;
mod sights;
mod targets;
mod usage;

use surefoot::Players;
use surefoot::level::Level;
use surefoot::motion::{Character, SettingsError, Switch};
use surefoot::net::{self, Kind, Protocol, Settings};

pub use self::arms::Weapon;
use self::arms::{Arms, Discharges};
pub use self::bot::Bot;
pub use self::host::Host;
pub use self::input::Input;
pub use self::movement::Movement;
pub use self::rocket::Rocket;
pub use self::samples::Samples;
pub use self::shot::{Outcome, Shot};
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
    protocol: Protocol<Input>,
    players: Players<Switch>,
    arms: Kind<Arms>,
    rockets: Kind<Rocket>,
    movement: Movement,
    sights: Vec<Sight>,
}

impl<'a> Shooter<'a> {
    /// A match on this level. The space of the settings is centred on it, and grown if it is too small.
    pub fn new(level: &'a Level, movement: Movement, mut settings: Settings) -> Result<Self, SetupError> {
        if level.spawns().is_empty() {
            return Err(SetupError::NoSpawns);
        }
        let bounds = level.bounds().grown(10.0 * FALL_LIMIT);
        let size = (bounds.max - bounds.min).max_element().clamp(settings.space.size, f32::MAX);
        settings.space = settings.space.centred_on(bounds.min.midpoint(bounds.max).round()).with_size(size);

        let mut protocol = Protocol::new(settings)?;
        protocol.guess_with(Input::hold_fire);
        let mut players = Players::new(&mut protocol, movement.controller(settings.tick_rate)?, level.world().clone())?;
        if movement.first_person.blocked_by_characters || movement.third_person.blocked_by_characters {
            players = players.in_crowd();
        }
        let (arms, rockets) = (protocol.add_kind("arms")?, protocol.add_kind("rocket")?);
        Ok(Self { level, protocol, players, arms, rockets, movement, sights: sights::of(level) })
    }

    /// A match that moves a little differently, but claims in the handshake to be this one. Its clients must report
    /// unexplained corrections, which proves that they would notice a real fault.
    pub fn sabotaged(&self) -> Result<Self, SetupError> {
        let mut movement = self.movement.clone();
        movement.first_person.run_speed *= 0.999;
        movement.third_person.walk_speed *= 0.999;
        Ok(Self { protocol: self.protocol.clone(), ..Self::new(self.level, movement, *self.settings())? })
    }

    /// The settings that it runs with.
    pub fn settings(&self) -> &Settings {
        self.protocol.settings()
    }

    /// The kind of the rockets, for drawing them.
    pub fn rockets(&self) -> Kind<Rocket> {
        self.rockets
    }

    fn is_third_person(&self, player: &Character) -> bool {
        self.players.controller().active(player) == movement::THIRD_PERSON
    }
}
