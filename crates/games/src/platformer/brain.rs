//! How a bot plays. A tick is a pure function, so it looks ahead by trying stunts out on a copy of its character. That
//! works on any map and with any settings.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::collide::Moment;
use surefoot::glam::Vec2;
use surefoot::motion::{Character2d, Command2d, Controller2d};
use surefoot::net::Tick;

use super::stunt::Stunt;
use super::{GIVE_UP, Platforms};

/// How many stunts it chooses from.
const REHEARSALS: usize = 12;
/// How often it leaps without looking, so that respawns are put to the test too.
const RASHNESS: f64 = 0.04;
/// The side of a place that it remembers, in tiles.
const PLACE: f32 = 2.0;
/// After this many ticks a place is as good as new.
const MEMORY: u64 = 3600;
/// It is trapped if it stays within this many tiles of one spot for this many ticks, as in a room whose way out is a ladder.
const TRAP_SIZE: f32 = 10.0;
const PATIENCE: u64 = 720;

#[derive(Debug)]
pub(super) struct Brain {
    random: Pcg32,
    stunt: Option<Stunt>,
    /// The side that it has been making for: -1 or 1.
    heading: f32,
    /// When it last stood in each place.
    visits: BTreeMap<[i32; 2], u64>,
    /// The spot that it has stayed near, and since when.
    haunt: Option<(Vec2, u64)>,
}

impl Brain {
    pub(super) fn new(seed: u64) -> Self {
        let mut random = Pcg32::seed_from_u64(seed);
        let heading = if random.random_bool(0.5) { -1.0 } else { 1.0 };
        Self { random, stunt: None, heading, visits: BTreeMap::new(), haunt: None }
    }

    pub(super) fn decide(&mut self, me: &Character2d, game: &Platforms, Tick(now): Tick) -> Command2d {
        self.haunt.take_if(|(spot, _)| spot.distance(me.position) > TRAP_SIZE * game.movement.tile());
        if self.haunt.get_or_insert((me.position, now)).1 + PATIENCE < now {
            (self.haunt, self.stunt) = (None, None);
            return Command2d::new(Vec2::ZERO, GIVE_UP);
        }
        if me.is_grounded() {
            self.visits.insert(place_of(me, game), now);
        }
        let stunt = self.stunt.take().filter(|stunt| !stunt.is_over(me)).unwrap_or_else(|| self.choose(me, game, now));
        self.stunt.insert(stunt).next_command(me)
    }

    fn choose(&mut self, me: &Character2d, game: &Platforms, now: u64) -> Stunt {
        self.visits.retain(|_, visit| *visit + MEMORY > now);
        let switches = self.random.random_bool(if game.is_plain(me) { 0.3 } else { 0.06 });
        let mut best = (Stunt::random(&mut self.random, me, switches), f32::MIN, self.heading);
        let rehearsals = if self.random.random_bool(RASHNESS) { 0 } else { REHEARSALS };
        for _ in 0..rehearsals {
            let stunt = Stunt::random(&mut self.random, me, switches);
            let Some((end, fun)) = rehearse(stunt.clone(), *me, game, now) else { continue };
            let worth = self.appeal(me, &end, game, now) + fun + self.random.random_range(0.0..0.4);
            if worth > best.1 {
                best = (stunt, worth, end.position.x - me.position.x);
            }
        }
        let (stunt, _, way) = best;
        self.heading = way.signum();
        stunt
    }

    /// It likes places that it has not seen for long, going on the way it went, and height.
    fn appeal(&self, start: &Character2d, end: &Character2d, game: &Platforms, now: u64) -> f32 {
        let absence = self.visits.get(&place_of(end, game)).map_or(MEMORY, |&visit| now.saturating_sub(visit));
        let tiles = (end.position - start.position) / game.movement.tile();
        let progress = 0.07 * (tiles.x * self.heading).clamp(-2.0, 6.0) - 0.05 * tiles.y.clamp(-6.0, 0.0);
        // Nothing says that a stunt which ends in the air ends well.
        if end.is_grounded() { (absence as f32 / MEMORY as f32).sqrt() + progress } else { -1.0 }
    }
}

/// Where a stunt would end, and how much fun it would be. `None` if it falls out of the level.
fn rehearse(mut stunt: Stunt, mut me: Character2d, game: &Platforms, mut tick: u64) -> Option<(Character2d, f32)> {
    let mut kicks_off = false;
    while !stunt.is_over(&me) {
        let (command, world) = (stunt.next_command(&me), game.players.scene().at(Moment(tick)));
        kicks_off |= game.players.controller().step(&mut me, command, &world).wall_jumped;
        if game.has_fallen_out(&me) {
            return None;
        }
        tick += 1;
    }
    Some((me, 0.1 * f32::from(kicks_off) + 0.4 * f32::from(game.is_riding(&me))))
}

fn place_of(me: &Character2d, game: &Platforms) -> [i32; 2] {
    (me.position / (PLACE * game.movement.tile())).floor().as_ivec2().to_array()
}
