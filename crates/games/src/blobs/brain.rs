//! How a bot plays: it flees, or else hunts, or else gathers its pieces, or else feeds.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::arena::{Circle, Command, Feel, Piece, Scatter, State, Walls};
use surefoot::collide::math;
use surefoot::glam::Vec2;
use surefoot::motion::Buttons;

use super::{Blobs, PIECES};

/// Ticks between two looks around: about as quick as a person.
const REACTION: std::ops::Range<u32> = 6..12;
/// The seconds of travel within which it fears a hunter, and within which it goes after prey.
const FEAR: f32 = 0.5;
const GREED: f32 = 1.0;
/// One look in this many throws bait, when there is prey to lure, or splits to graze, when there is no danger.
const WHIM: u32 = 40;
/// The share of its top speed at which a ship can still hit a pellet.
const CRUISE: f32 = 0.4;
/// It never splits when it has this many pieces.
const MOST_PIECES: usize = 4;

/// What a bot can see.
pub(super) struct Sight<'a> {
    pub(super) game: &'a Blobs,
    pub(super) me: &'a State<PIECES>,
    pub(super) others: &'a [Piece],
    pub(super) lumps: &'a [Piece],
    pub(super) pellets: &'a Scatter,
}

#[derive(Debug)]
pub(super) struct Brain {
    rng: Pcg32,
    ticks_to_look: u32,
    /// From its centre. It is zero while it gathers its pieces.
    pointer: Vec2,
    press: Buttons,
}

impl Brain {
    pub(super) fn new(seed: u64) -> Self {
        Self { rng: Pcg32::seed_from_u64(seed), ticks_to_look: 0, pointer: Vec2::X, press: Buttons::NONE }
    }

    pub(super) fn wants_to_look(&self) -> bool {
        self.ticks_to_look == 0
    }

    pub(super) fn think(&mut self, sight: &Sight) {
        let (settings, pieces) = (&sight.game.settings, sight.me.iter().map(|(_, piece)| piece));
        let Some(largest) = pieces.max_by(|a, b| a.mass.total_cmp(&b.mass)) else { return };
        let (count, has_whim) = (sight.me.iter().count(), self.rng.random_ratio(1, WHIM));
        let (centre, far) = (sight.me.centre(), settings.view_height / 2.0 + settings.pointer_full_zone);
        // Beyond the target, or it would slow down before it got there.
        let through =
            |target: Vec2| largest.position - centre + (target - largest.position).normalize_or(Vec2::X) * far;

        (self.pointer, self.press) = if let Some(way) = sight.escape(largest) {
            (way * far, Buttons::NONE)
        } else if let Some(prey) = sight.prey(largest) {
            let pounces = count < MOST_PIECES && sight.is_within_a_split(largest, prey);
            (
                through(prey.position),
                if pounces { settings.split_buttons } else { settings.eject_buttons.when(has_whim) },
            )
        } else if sight.me.iter().filter(|(_, piece)| piece.merges_in == 0).count() == count && count > 1 {
            (Vec2::ZERO, Buttons::NONE)
        } else {
            let heading = self.pointer.normalize_or_zero();
            let food = sight.food(largest, heading).unwrap_or_else(|| self.anywhere(sight));
            let grazes = has_whim && count == 1 && largest.mass >= 2.0 * settings.split_mass;
            (through(food), settings.split_buttons.when(grazes))
        };
        self.ticks_to_look = self.rng.random_range(REACTION);
    }

    /// Carries out the last decision, in whichever feel the match has.
    pub(super) fn command(&mut self, me: &State<PIECES>, game: &Blobs) -> Command {
        self.ticks_to_look = self.ticks_to_look.saturating_sub(1);
        let way = self.pointer.normalize_or_zero();
        let stick = match game.settings.feel {
            Feel::Blob => Vec2::ZERO,
            Feel::Thrust => pilot(me, way * game.settings.speed * CRUISE),
            _ => way,
        };
        Command::default().pointing(self.pointer).moving(stick).holding(std::mem::take(&mut self.press))
    }

    fn anywhere(&mut self, sight: &Sight) -> Vec2 {
        let bounds = sight.game.arena.bounds();
        bounds.min + bounds.size() * Vec2::new(self.rng.random(), self.rng.random())
    }
}

/// Turns and thrusts against the error in velocity. Thrusting at the target would orbit it.
fn pilot(me: &State<PIECES>, wanted: Vec2) -> Vec2 {
    let velocity = me.iter().next().map_or(Vec2::ZERO, |(_, piece)| piece.velocity);
    let ((sin, cos), error) = (math::sin_cos(me.facing), (wanted - velocity).normalize_or_zero());
    let (ahead, aside) = (Vec2::new(cos, sin).dot(error), Vec2::new(cos, sin).perp_dot(error));
    // A ship thrusts backwards too, so it turns whichever end is nearer.
    Vec2::new(4.0 * aside * ahead.signum(), -ahead)
}

impl Sight<'_> {
    /// Away from all that could soon eat one of its pieces, and along a wall rather than into it.
    fn escape(&self, largest: &Piece) -> Option<Vec2> {
        let (rules, range) = (self.game.motor.rules(), FEAR * self.game.settings.speed);
        let mut away = Vec2::ZERO;
        for (mine, hunter) in self.me.iter().flat_map(|(_, mine)| self.others.iter().map(move |other| (mine, other))) {
            let (way, distance) = (mine.position - hunter.position).normalize_and_length();
            let gap = distance - rules.radius(hunter.mass);
            if gap < range && self.outweighs(hunter.mass, mine) {
                away += way * (range - gap) * mine.mass;
            }
        }
        let way = away.try_normalize()?;
        let wall = self.game.arena.sweep(rules.circle(largest), way * range / 2.0);
        Some(wall.map_or(way, |wall| wall.normal.perp() * way.dot(wall.normal.perp()).signum()))
    }

    /// The nearest piece that it could eat, and that is worth the chase.
    fn prey(&self, hunter: &Piece) -> Option<&Piece> {
        let range = GREED * self.game.settings.speed + self.game.motor.rules().radius(hunter.mass);
        let distance = |prey: &Piece| prey.position.distance(hunter.position);
        // What is lighter is faster, so only a split can catch it, unless it is cornered or careless.
        let is_worth = |prey: &&Piece| match self.outweighs(hunter.mass / 2.0, prey) {
            true => distance(prey) < range,
            false => self.outweighs(hunter.mass, prey) && distance(prey) < range / 3.0,
        };
        let near = self.others.iter().filter(is_worth).filter(|prey| self.can_reach(hunter, prey.position));
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn is_within_a_split(&self, hunter: &Piece, prey: &Piece) -> bool {
        let leap = self.game.settings.split_speed / self.game.settings.launch_drag;
        let reach = leap + self.game.motor.rules().radius(hunter.mass / 2.0);
        self.outweighs(hunter.mass / 2.0, prey) && hunter.position.distance(prey.position) < reach
    }

    /// The most mass for the distance, with a liking for what lies ahead.
    fn food(&self, eater: &Piece, heading: Vec2) -> Option<Vec2> {
        let (rules, settings) = (self.game.motor.rules(), &self.game.settings);
        let around = Circle::new(eater.position, rules.radius(eater.mass) + settings.view_height / 2.0);
        let pellets = self.pellets.grid().overlapping(around).map(|(pellet, _)| self.pellets.piece(pellet));
        let worth = |food: &Piece| {
            let (way, distance) = (food.position - eater.position).normalize_and_length();
            food.mass * (1.5 + way.dot(heading)) / distance
        };
        // What it covers is as good as eaten, though the server has yet to say so.
        let is_ahead = |food: &Piece| !rules.can_eat(eater, food) && self.outweighs(eater.mass, food);
        let mut best: Option<(f32, Vec2)> = None;
        for food in pellets.chain(self.lumps.iter().copied()).filter(is_ahead) {
            if best.is_none_or(|(most, _)| worth(&food) > most) && self.can_reach(eater, food.position) {
                best = Some((worth(&food), food.position));
            }
        }
        best.map(|(_, place)| place)
    }

    fn outweighs(&self, mass: f32, meal: &Piece) -> bool {
        self.game.motor.rules().can_eat(&Piece::new(meal.position, mass), meal)
    }

    /// Whether it comes within eating distance of a point before it meets a wall.
    fn can_reach(&self, eater: &Piece, point: Vec2) -> bool {
        let (circle, way) = (self.game.motor.rules().circle(eater), point - eater.position);
        let short_by = self.game.arena.sweep(circle, way).map_or(0.0, |wall| (1.0 - wall.fraction) * way.length());
        short_by <= circle.radius * self.game.settings.eat_reach
    }
}
