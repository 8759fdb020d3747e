//! A side view in which everyone runs and jumps: the rules that both ends share, the server, and a client played by a bot.

mod bot;
mod brain;
mod flight;
mod host;
mod movement;
mod stunt;
mod usage;

use surefoot::Players2d;
use surefoot::collide::Bounds2d;
use surefoot::level::Level2d;
use surefoot::motion::{Buttons, Character2d, Command2d, PlatformerSettings, SettingsError, Switch2d};
use surefoot::net::{self, Protocol, Settings};

pub use self::bot::Bot;
pub use self::host::Host;
pub use self::movement::{Movement, scale_of};
pub use self::usage::Usage;

/// Asks the server for a respawn.
const GIVE_UP: Buttons = Buttons::USE;
/// In tiles: how much further than a jump a player gets from the level before it respawns.
const FALL_LIMIT: f32 = 4.0;
/// In tiles: a little more than half the diagonal of a screen of 64 by 36.
const VIEW: f32 = 40.0;

/// Why a match cannot start.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    /// The level has no spawn point.
    #[error("the level has nowhere to stand")]
    NoSpawns,
    /// The movement settings were refused.
    #[error("at a scale of {0}: {1}")]
    Settings(f32, SettingsError),
    /// The protocol was refused.
    #[error(transparent)]
    Protocol(#[from] net::Error),
    /// The players were refused.
    #[error(transparent)]
    Players(#[from] surefoot::SetupError),
}

/// All that the server and the clients have in common.
#[derive(Debug)]
pub struct Playground<'a> {
    level: &'a Level2d,
    protocol: Protocol<Command2d>,
    players: Players2d<Switch2d>,
    movement: Movement,
    /// In the level's units.
    scaled: PlatformerSettings,
    /// Whoever leaves these has fallen out.
    limits: Bounds2d,
}

impl<'a> Playground<'a> {
    /// A match on this level. The lengths among the settings are made to suit it.
    pub fn new(level: &'a Level2d, movement: Movement, mut settings: Settings) -> Result<Self, SetupError> {
        if level.spawns().is_empty() {
            return Err(SetupError::NoSpawns);
        }
        let controller =
            movement.controller(settings.tick_rate).map_err(|error| SetupError::Settings(movement.scale, error))?;
        let (scaled, tile) = (movement.scaled(), movement.tile());
        let spawns = level.spawns().iter().map(|&feet| Bounds2d { min: feet, max: feet });
        let limits = spawns.fold(level.bounds(), Bounds2d::union).grown(scaled.jump_height + FALL_LIMIT * tile);

        let size = (limits.max - limits.min).max_element() + VIEW * tile;
        settings.space = settings.space.centred_on(limits.min.midpoint(limits.max).round().extend(0.0)).with_size(size);
        settings.space.resolution = tile / 128.0;
        (settings.interest_radius, settings.snap_distance) = (VIEW * tile, 3.0 * tile);
        let mut protocol = Protocol::new(settings)?;
        let players = Players2d::new(&mut protocol, controller, level.world().clone())?;
        Ok(Self { level, protocol, players, movement, scaled, limits })
    }

    /// A match whose clients must report unexplained corrections: it moves a little differently, but claims in the
    /// handshake to be this one.
    pub fn sabotaged(&self) -> Result<Self, SetupError> {
        let mut movement = self.movement.clone();
        movement.settings.run_speed *= 0.999;
        movement.settings.gravity *= 0.999;
        let unlike = Self::new(self.level, movement, *self.protocol.settings())?;
        Ok(Self { protocol: self.protocol.clone(), ..unlike })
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
