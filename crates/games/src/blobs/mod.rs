//! A game of eating and being eaten: the rules that both ends share, the server, and a client that a bot or a
//! person plays.
//!
//! A client predicts all of its pieces as one entity. Only the server decides who eats, and yet growing causes no
//! correction: see [`Claim`]. Pellets are no entities. They travel as a seed and changes.

mod bot;
mod brain;
mod census;
mod guest;
mod host;
mod interest;
mod lumps;
mod pantry;
mod person;
mod player;
mod recorded;
mod retuning;
mod seat;
mod stomach;

use surefoot::arena::{Arena, ArenaSettings, Motor, Obstacle, Piece, Scatter};
use surefoot::glam::Vec2;
use surefoot::motion::Sampler;
use surefoot::motion::SettingsError;
use surefoot::net::{Channel, Delivery, Direction, Kind, Protocol, Reach, Settings};

pub use self::bot::Bot;
pub use self::census::Census;
pub use self::guest::Guest;
pub use self::host::Host;
pub use self::person::{Blob, Person, Picture};
pub use self::player::{Input, PIECES, Player};
pub use self::recorded::Viewer;
pub use self::retuning::WORLD_SETTINGS;
pub use self::stomach::Claim;
use self::stomach::Meals;
use crate::names::Names;
use crate::{Error, Game, Linked};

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
    /// Carries the settings as JSON, in a match where they can change.
    tunings: Option<Channel<Vec<u8>>>,
    names: Option<Names>,
}

impl Blobs {
    /// A match in an arena of these settings. Those of the netcode that depend on the world's size are set to fit it.
    pub fn new(settings: ArenaSettings, mut netcode: Settings) -> Result<Self, Error> {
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
            tunings: None,
            names: None,
            empty_field: Scatter::new(&settings)?,
            settings,
            arena,
            motor,
            protocol,
        })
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

impl Game for Blobs {
    type Input = Input;
    type Host = Host;
    type Bot = Bot;
    type Person = Person;

    fn protocol(&self) -> &Protocol<Input> {
        &self.protocol
    }

    fn host(&self) -> Host {
        Host::new(self)
    }

    fn bot(&self, seed: u64) -> Bot {
        Bot::new(self, seed)
    }

    fn person(&self, sampler: Sampler) -> Result<Person, Error> {
        Person::new(self, sampler)
    }

    fn sabotaged(&self) -> Result<Self, Error> {
        let mut settings = self.settings.clone();
        settings.speed *= 0.999;
        Ok(Self { motor: Motor::new(&settings, self.protocol.settings().tick_rate)?, ..self.clone() })
    }
}

impl Linked for Blobs {
    fn pack(&self) -> Result<Vec<u8>, Error> {
        Ok(serde_json::to_vec(&self.settings)?)
    }

    fn unpack(bytes: &[u8]) -> Result<Self, Error> {
        Self::for_people(&serde_json::from_slice(bytes)?)
    }

    fn names(&self) -> Option<Names> {
        self.names
    }
}

/// Something to hide behind, in proportion to the world.
fn with_rocks(arena: Arena) -> Result<Arena, SettingsError> {
    let (centre, size) = (arena.bounds().centre(), arena.bounds().size());
    let (unit, at) = (size.min_element() / 40.0, |place: Vec2| centre + place * size / 4.0);
    let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
    let rocks = corners.map(|corner| Obstacle::circle(at(corner.into()), unit));
    let bars = [Vec2::X, -Vec2::X].map(|side| Obstacle::rectangle(at(side / 2.0), [unit / 2.0, 4.0 * unit]));
    Ok(arena.with_obstacles(rocks.into_iter().chain(bars).collect::<Result<Vec<_>, _>>()?))
}
