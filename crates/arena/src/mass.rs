use surefoot_collide::math;
use surefoot_motion::Layerable;

use crate::{ArenaSettings, Circle, Piece, SettingsError, State};
use surefoot_collide::Bounds2d;

/// How mass becomes size, speed and the right to eat. Draw with the same radius, or blobs will cover what they cannot
/// eat.
#[derive(Clone, Debug)]
pub struct MassRules {
    /// Its masses are whole grains.
    pub(crate) settings: ArenaSettings,
}

impl MassRules {
    /// Every mass is a whole number of these, so that no split, merge or meal loses any to rounding.
    pub const GRAIN: f32 = 1.0 / 128.0;

    /// The rules of these settings.
    pub fn new(settings: &ArenaSettings) -> Result<Self, SettingsError> {
        settings.check()?;
        let mut settings = settings.clone();
        let ArenaSettings { start_mass, max_mass, decay_above, eject_cost, ejected_mass, pellet_mass, .. } =
            &mut settings;
        for mass in [start_mass, max_mass, decay_above, eject_cost, ejected_mass, pellet_mass] {
            *mass = whole_grains(*mass);
        }
        Ok(Self { settings })
    }

    /// The radius of this mass.
    #[inline]
    pub fn radius(&self, mass: f32) -> f32 {
        let (mass, exponent) = (math::max(0.0, mass), self.settings.radius_exponent);
        self.settings.radius_scale * if exponent == 0.5 { mass.sqrt() } else { math::pow(mass, exponent) }
    }

    /// The disc that a piece covers.
    #[inline]
    pub fn circle(&self, piece: &Piece) -> Circle {
        Circle::new(piece.position, self.radius(piece.mass))
    }

    /// The rectangle that holds all of a player's pieces, if it has any.
    pub fn bounds<const PIECES: usize>(&self, player: &State<PIECES>) -> Option<Bounds2d> {
        player.iter().map(|(_, piece)| self.circle(piece).bounds()).reduce(Bounds2d::union)
    }

    /// The share of the top speed that is left to this mass. Nothing is faster than the starting mass.
    #[inline]
    pub fn speed_scale(&self, mass: f32) -> f32 {
        let ArenaSettings { start_mass, speed_exponent, speed_floor, .. } = self.settings;
        if mass > start_mass { math::max(speed_floor, math::pow(mass / start_mass, speed_exponent)) } else { 1.0 }
    }

    /// Whether `eater` is both heavy enough and near enough to eat `meal`. Let only the server ask.
    #[inline]
    pub fn can_eat(&self, eater: &Piece, meal: &Piece) -> bool {
        eater.mass >= meal.mass * self.settings.eat_ratio && self.reaches(eater, meal)
    }

    /// Adds mass to a piece, or takes it if negative, and returns by how much the piece changed. That is whole grains,
    /// and leaves it between one grain and `max_mass`. The next step moves it out of any wall that it has grown into.
    #[inline]
    pub fn feed(&self, piece: &mut Piece, mass: f32) -> f32 {
        let before = piece.mass;
        piece.mass = self.legal(before + if mass.is_nan() { 0.0 } else { whole_grains(mass) });
        piece.mass - before
    }

    #[inline]
    pub(crate) fn reaches(&self, eater: &Piece, meal: &Piece) -> bool {
        let reach = self.radius(eater.mass) * self.settings.eat_reach;
        eater.position.distance_squared(meal.position) <= reach * reach
    }

    #[inline]
    pub(crate) fn legal(&self, mass: f32) -> f32 {
        whole_grains(math::min(math::max(Self::GRAIN, mass), self.settings.max_mass))
    }
}

/// Rounds towards zero. A cast does so without a call into the maths library.
#[inline]
pub(crate) fn whole_grains(mass: f32) -> f32 {
    (mass / MassRules::GRAIN) as i32 as f32 * MassRules::GRAIN
}
