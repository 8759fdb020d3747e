//! A match on foot: the rules that both ends share, the server, and a client that a bot or a person plays.
//!
//! Each client predicts its character, its arms and its rockets. The server judges a rifle's shot by what the shooter saw.

mod arms;
mod bot;
mod brain;
mod guest;
mod gunner;
mod host;
mod input;
mod movement;
mod person;
mod picture;
mod recorded;
mod report;
mod rocket;
mod samples;
mod shot;
mod sights;
mod targets;
mod usage;

use std::sync::Arc;

use surefoot::Players;
use surefoot::collide::{Layers, Scene, Solid};
use surefoot::glam::Vec3;
use surefoot::level::{Level, Spawn};
use surefoot::motion::{Buttons, Character, Look, Sampler, Switch};
use surefoot::net::{Channel, Delivery, Direction, Kind, Protocol, Settings};

pub use self::arms::Weapon;
use self::arms::{Arms, Discharges};
pub use self::bot::Bot;
pub use self::guest::Guest;
pub use self::host::Host;
pub use self::input::Input;
pub use self::movement::Movement;
pub use self::person::Person;
pub use self::picture::{Figure, Picture};
pub use self::recorded::Viewer;
pub use self::report::{HitBox, Report};
pub use self::rocket::Rocket;
pub use self::samples::Samples;
pub use self::shot::{Outcome, Shot};
use self::sights::Sight;
pub use self::usage::Usage;
use crate::names::Names;
use crate::{Error, Game, Linked};

/// How far below the level a player falls before it respawns, in metres.
const FALL_LIMIT: f32 = 10.0;
/// What the first spawn of a match for people has behind it, in metres.
const ROOM_FOR_A_CAMERA: f32 = 6.0;
/// Asks the server for a respawn.
const GIVE_UP: Buttons = Buttons::USE;

/// All that the server and the clients have in common.
#[derive(Clone, Debug)]
pub struct Shooter {
    level: Arc<Level>,
    protocol: Protocol<Input>,
    players: Players<Switch>,
    arms: Kind<Arms>,
    rockets: Kind<Rocket>,
    movement: Movement,
    sights: Arc<[Sight]>,
    first_spawn: usize,
    is_crowded: bool,
    reports: Channel<Report>,
    /// Only in a match for people, who are also the only ones to be sent reports.
    names: Option<Names>,
}

impl Shooter {
    /// A match on this level. The space of the settings is centred on it, and grown if it is too small.
    pub fn new(level: &Level, movement: Movement, settings: Settings) -> Result<Self, Error> {
        Self::with_crowd(level, movement.is_crowded(), movement, settings)
    }

    fn with_crowd(level: &Level, is_crowded: bool, movement: Movement, mut settings: Settings) -> Result<Self, Error> {
        if level.spawns().is_empty() {
            return Err(Error::NoSpawns);
        }
        let bounds = level.bounds().grown(10.0 * FALL_LIMIT);
        let size = (bounds.max - bounds.min).max_element().clamp(settings.space.size, f32::MAX);
        settings.space = settings.space.centred_on(bounds.min.midpoint(bounds.max).round()).with_size(size);

        let mut protocol = Protocol::new(settings)?;
        protocol.guess_with(Input::hold_fire);
        let build = move |movement: Movement| movement.controller(settings.tick_rate);
        let mut players =
            Players::new(&mut protocol, build(movement.clone())?, level.world().clone())?.rebuilding_with(build);
        if is_crowded {
            players = players.in_crowd();
        }
        let (arms, rockets) = (protocol.add_kind("arms")?, protocol.add_kind("rocket")?);
        let reports = protocol.add_channel("shots", Direction::ToClient, Delivery::Unordered)?;
        let (sights, level) = (sights::of(level).into(), Arc::new(level.clone()));
        Ok(Self {
            level,
            protocol,
            players,
            arms,
            rockets,
            movement,
            sights,
            first_spawn: 0,
            is_crowded,
            reports,
            names: None,
        })
    }

    /// A match that anyone with the level can join, since its host sends the settings: see
    /// [`retune`](crate::Hosting::retune). Whoever sees a player hears of its shots.
    pub fn for_people(level: &Level) -> Result<Self, Error> {
        // A crowd cannot be formed later, and changes nothing for settings that do not ask for it.
        Self::open_to_all(level, true)
    }

    /// For a host that knows its settings. Without a crowd, no correction is excused because another player was near.
    pub(crate) fn open_to_all(level: &Level, is_crowded: bool) -> Result<Self, Error> {
        let mut game = Self::with_crowd(level, is_crowded, Movement::default(), Settings::default())?;
        game.names = Some(Names::declare(&mut game.protocol)?);
        let has_room = |spawn: &Spawn| {
            let behind = Look::new(spawn.yaw, 0.0).forward() * -ROOM_FOR_A_CAMERA;
            level.world().ray(spawn.position + Vec3::Y, behind, Layers::ALL).is_none()
        };
        game.first_spawn = level.spawns().iter().position(has_room).unwrap_or(0);
        Ok(game)
    }

    /// What it is played on.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The level in time.
    pub fn scene(&self) -> &Scene {
        self.players.scene()
    }

    /// The settings that it runs with.
    pub fn settings(&self) -> &Settings {
        self.protocol.settings()
    }

    /// The kind of the players.
    pub fn players(&self) -> Kind<Character> {
        self.players.kind()
    }

    /// The kind of the rockets, for drawing them.
    pub fn rockets(&self) -> Kind<Rocket> {
        self.rockets
    }

    fn is_third_person(&self, player: &Character) -> bool {
        self.players.controller().active(player) == movement::THIRD_PERSON
    }
}

impl Movement {
    pub(crate) fn is_crowded(&self) -> bool {
        self.first_person.blocked_by_characters || self.third_person.blocked_by_characters
    }
}

impl Game for Shooter {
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
        let (mut movement, mut level) = (self.movement.clone(), Level::clone(&self.level));
        if self.names.is_some() {
            // People are sent their settings, and refuse them if they come out differently.
            let sunk =
                level.solids().map(|(name, solid)| (name, solid.clone().at(solid.pose().position - 0.001 * Vec3::Y)));
            level = Level::from_solids(sunk, level.spawns().iter().copied())?;
        } else {
            movement.first_person.run_speed *= 0.999;
            movement.third_person.walk_speed *= 0.999;
        }
        let players = Self::with_crowd(&level, self.is_crowded, movement.clone(), *self.settings())?.players;
        Ok(Self { players, movement, ..self.clone() })
    }
}

impl Linked for Shooter {
    fn pack(&self) -> Result<Vec<u8>, Error> {
        let spawns: Vec<_> = self.level.spawns().iter().map(|spawn| (spawn.position, spawn.yaw)).collect();
        Ok(postcard::to_allocvec(&(self.level.solids().collect::<Vec<_>>(), spawns))?)
    }

    fn unpack(bytes: &[u8]) -> Result<Self, Error> {
        let (solids, spawns) = postcard::from_bytes::<(Vec<(&str, Solid)>, Vec<(Vec3, f32)>)>(bytes)?;
        Self::for_people(&Level::from_solids(solids, spawns.into_iter().map(|(place, yaw)| Spawn::new(place, yaw)))?)
    }

    fn names(&self) -> Option<Names> {
        self.names
    }
}
