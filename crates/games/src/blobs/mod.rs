//! A game of eating and being eaten: the rules that both ends share, the server, and a client played by a bot.
//!
//! A client predicts all of its pieces as one entity. Only the server decides who eats, and yet growing causes no
//! correction: see [`Claim`]. Pellets are no entities. They travel as a seed and changes.

mod bot;
mod brain;
mod census;
mod host;
mod interest;
mod lumps;
mod pantry;
mod player;
mod seat;
mod stomach;

use surefoot::arena::{Arena, ArenaSettings, Motor, Obstacle, Piece, Scatter, SettingsError};
use surefoot::glam::Vec2;
use surefoot::net::{self, Channel, Delivery, Direction, Kind, Protocol, Reach, Settings};

pub use self::bot::{Bot, Usage};
pub use self::census::Census;
pub use self::host::Host;
pub use self::player::{Input, PIECES, Player};
pub use self::stomach::Claim;
use self::stomach::Meals;

/// Why a match cannot start.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    /// The arena's settings were refused.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// The protocol was refused.
    #[error(transparent)]
    Protocol(#[from] net::Error),
}

/// All that the server and the clients have in common.
#[derive(Clone, Debug)]
pub struct Blobs {
    settings: ArenaSettings,
    arena: Arena,
    motor: Motor,
    empty_field: Scatter,
    protocol: Protocol<Input>,
    players: Kind<Player>,
    meals: Kind<Meals>,
    lumps: Kind<Piece>,
    pellets: Channel<Vec<u8>>,
}

impl Blobs {
    /// A match in an arena of these settings. Those of the netcode that depend on the world's size are set to fit it.
    pub fn new(settings: ArenaSettings, mut netcode: Settings) -> Result<Self, SetupError> {
        let (arena, motor) = (with_rocks(Arena::new(&settings)?)?, Motor::new(&settings, netcode.tick_rate)?);
        // No circle about a player bounds its rectangle, whose size follows the player's own.
        (netcode.space, netcode.reach) = (arena.space(), Reach::Everything);
        (netcode.interest_radius, netcode.snap_distance) = (settings.view_width, settings.view_height / 4.0);

        let mut protocol = Protocol::<Input>::new(netcode)?;
        protocol.sanitise_with(|input| input.command = input.command.sanitised());
        protocol.add_fingerprint_of_fields("arena", motor.fingerprint().fields())?;
        protocol.add_fingerprint_of_fields("walls", arena.fingerprint().fields())?;
        Ok(Self {
            players: protocol.add_kind("player")?,
            meals: protocol.add_kind("meals")?,
            lumps: protocol.add_kind("lump")?,
            pellets: protocol.add_bytes_channel("pellets", Direction::ToClient, Delivery::Ordered)?,
            empty_field: Scatter::new(&settings)?,
            settings,
            arena,
            motor,
            protocol,
        })
    }

    /// A match that moves a little differently, but claims in the handshake to be this one. Its clients must report
    /// unexplained corrections, which proves that they would notice a real fault.
    pub fn sabotaged(&self) -> Result<Self, SetupError> {
        let mut settings = self.settings.clone();
        settings.speed *= 0.999;
        Ok(Self { motor: Motor::new(&settings, self.protocol.settings().tick_rate)?, ..self.clone() })
    }

    /// What a client of this match is made from.
    pub fn protocol(&self) -> &Protocol<Input> {
        &self.protocol
    }

    /// The world.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// What moves the players, with its rules of mass.
    pub fn motor(&self) -> &Motor {
        &self.motor
    }

    /// The kind of the players.
    pub fn players(&self) -> Kind<Player> {
        self.players
    }

    /// The kind of what players have ejected.
    pub fn lumps(&self) -> Kind<Piece> {
        self.lumps
    }

    fn ticks(&self, seconds: u32) -> u64 {
        u64::from(seconds * self.protocol.settings().tick_rate)
    }
}

/// Something to hide behind, in proportion to the world.
fn with_rocks(arena: Arena) -> Result<Arena, SettingsError> {
    let (centre, size) = (arena.bounds().centre(), arena.bounds().size());
    let (unit, at) = (size.min_element() / 40.0, |place: Vec2| centre + place * size / 4.0);
    let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
    let rocks = corners.map(|corner| Obstacle::circle(at(corner.into()), unit));
    let bars = [Vec2::X, -Vec2::X].map(|side| Obstacle::rect(at(side / 2.0), [unit / 2.0, 4.0 * unit]));
    Ok(arena.with_obstacles(rocks.into_iter().chain(bars).collect::<Result<Vec<_>, _>>()?))
}
