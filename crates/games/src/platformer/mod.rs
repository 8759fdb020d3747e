//! A side view in which everyone runs and jumps: the rules that both ends share, the server, and a client that a bot or a
//! person plays.

mod bot;
mod brain;
mod flight;
mod guest;
mod host;
mod movement;
mod person;
mod recorded;
mod stunt;
mod usage;

use std::sync::Arc;

use surefoot::Players2d;
use surefoot::collide::Bounds2d;
use surefoot::level::Level2d;
use surefoot::motion::{Buttons, Character2d, Command2d, PlatformerSettings, Sampler, Switch2d};
use surefoot::net::{Protocol, Settings};

pub use self::bot::Bot;
pub use self::guest::Guest;
pub use self::host::Host;
pub use self::movement::{Movement, scale_of};
pub use self::person::{Figure, Person, Picture};
pub use self::recorded::Viewer;
pub use self::usage::Usage;
use crate::{Error, Game, Tuning};

/// Asks the server for a respawn.
const GIVE_UP: Buttons = Buttons::USE;
/// In tiles: how much further than a jump a player gets from the level before it respawns.
const FALL_LIMIT: f32 = 4.0;
/// In tiles: a little more than half the diagonal of a screen of 64 by 36.
const VIEW: f32 = 40.0;

/// All that the server and the clients have in common.
#[derive(Clone, Debug)]
pub struct Platforms {
    level: Arc<Level2d>,
    protocol: Protocol<Command2d>,
    players: Players2d<Switch2d>,
    movement: Movement,
    /// In the level's units.
    scaled: PlatformerSettings,
    /// Whoever leaves these has fallen out.
    limits: Bounds2d,
}

impl Platforms {
    /// A match on this level. The lengths among the settings are made to suit it.
    pub fn new(level: &Level2d, movement: Movement, settings: Settings) -> Result<Self, Error> {
        Self::with_crowd(level, movement.settings.blocked_by_characters, movement, settings)
    }

    fn with_crowd(
        level: &Level2d,
        is_crowded: bool,
        movement: Movement,
        mut settings: Settings,
    ) -> Result<Self, Error> {
        if level.spawns().is_empty() {
            return Err(Error::NoSpawns2d);
        }
        let controller =
            movement.controller(settings.tick_rate).map_err(|error| Error::ScaledSettings(movement.scale, error))?;
        let (scaled, tile, limits) = (movement.scaled(), movement.tile(), limits(level, &movement));

        let size = (limits.max - limits.min).max_element() + VIEW * tile;
        settings.space = settings.space.centred_on(limits.min.midpoint(limits.max).round().extend(0.0)).with_size(size);
        settings.space.resolution = tile / 128.0;
        (settings.interest_radius, settings.snap_distance) = (VIEW * tile, 3.0 * tile);
        let mut protocol = Protocol::new(settings)?;
        let players = Players2d::new(&mut protocol, controller, level.world().clone())?
            .rebuilding_with(move |movement: Movement| movement.controller(settings.tick_rate));
        let players = if is_crowded { players.in_crowd() } else { players };
        Ok(Self { level: Arc::new(level.clone()), protocol, players, movement, scaled, limits })
    }

    /// A match that anyone with the level and the scale can join, since its host sends the settings: see
    /// [`retune`](crate::Hosting::retune).
    pub fn for_people(level: &Level2d, scale: f32) -> Result<Self, Error> {
        // A crowd cannot be formed later, and changes nothing for settings that do not ask for it.
        Self::open_to_all(level, scale, true)
    }

    /// For a host that knows its settings. Without a crowd, no correction is excused because another player was near.
    pub(crate) fn open_to_all(level: &Level2d, scale: f32, is_crowded: bool) -> Result<Self, Error> {
        let movement = Movement { settings: Tuning::default().platformer, scale };
        Self::with_crowd(level, is_crowded, movement, Settings::default())
    }

    /// What it is played on.
    pub fn level(&self) -> &Level2d {
        &self.level
    }

    /// The size of a tile in the level's units.
    pub fn tile(&self) -> f32 {
        self.movement.tile()
    }

    fn has_fallen_out(&self, player: &Character2d) -> bool {
        player.position.cmplt(self.limits.min).any() || player.position.cmpgt(self.limits.max).any()
    }

    fn is_plain(&self, player: &Character2d) -> bool {
        self.players.controller().active(player) == movement::PLAIN
    }

    fn is_riding(&self, player: &Character2d) -> bool {
        let ground = player.ground().and_then(|ground| self.level.world().solid(ground.solid()));
        ground.is_some_and(|ground| ground.has_path())
    }
}

impl Game for Platforms {
    type Input = Command2d;
    type Host = Host;
    type Bot = Bot;
    type Person = Person;

    fn protocol(&self) -> &Protocol<Command2d> {
        &self.protocol
    }

    fn host(&self) -> Host {
        Host::new(self)
    }

    fn bot(&self, seed: u64) -> Bot {
        Bot::new(self, seed)
    }

    fn person(&self, sampler: Sampler) -> Result<Person, Error> {
        Ok(Person::new(self, sampler))
    }

    fn sabotaged(&self) -> Result<Self, Error> {
        let mut movement = self.movement.clone();
        movement.settings.run_speed *= 0.999;
        movement.settings.gravity *= 0.999;
        let unlike = Self::new(&self.level, movement, *self.protocol.settings())?;
        Ok(Self { protocol: self.protocol.clone(), ..unlike })
    }
}

fn limits(level: &Level2d, movement: &Movement) -> Bounds2d {
    let spawns = level.spawns().iter().map(|spawn| Bounds2d { min: spawn.feet, max: spawn.feet });
    spawns.fold(level.bounds(), Bounds2d::union).grown(movement.scaled().jump_height + FALL_LIMIT * movement.tile())
}
