//! How a bot plays. Its command changes on every tick, so a replay with the wrong input cannot go unnoticed.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::collide::{Layers, Moment, SceneAt, math};
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{Buttons, Character, Command, Events, Look};

use super::movement::{LADDER, SWIM};
use super::{Shooter, Sight};

/// How far it looks for a way on, in metres.
const SIGHT: f32 = 12.0;
/// It turns away from a wall that is nearer than this, in metres.
const TOO_NEAR: f32 = 1.5;
/// It sets out for sights that are nearer than this, in metres, and gives up after this many ticks.
const ERRAND_RANGE: f32 = 25.0;
const ERRAND_TICKS: u32 = 420;
/// Degrees a tick.
const TURN_RATE: f32 = 9.0;

#[derive(Debug)]
pub(super) struct Brain {
    random: Pcg32,
    /// The way that it wants to face.
    heading: f32,
    gait: Gait,
    ticks_left: u32,
    /// Where it is going, and the ticks that it has to get there.
    errand: Option<(Sight, u32)>,
}

#[derive(Clone, Copy, Debug)]
enum Gait {
    Run,
    Sprint,
    Crouch,
    /// -1 is to the left and 1 to the right.
    Strafe(f32),
    Hop,
    CrouchJump,
    Ride,
}

impl Brain {
    pub(super) fn new(seed: u64) -> Self {
        Self { random: Pcg32::seed_from_u64(seed), heading: 0.0, gait: Gait::Run, ticks_left: 0, errand: None }
    }

    /// A turntable turns its view.
    pub(super) fn follow(&mut self, events: &Events) {
        self.heading += events.turned;
    }

    pub(super) fn decide(&mut self, me: &Character, game: &Shooter, now: Moment) -> Command {
        let world = game.players.scene().at(now);
        if me.mode() == LADDER {
            self.errand = None;
            (self.gait, self.ticks_left) = (Gait::Run, 20);
        } else if !self.run_errand(me, &world) && (self.ticks_left == 0 || self.is_about_to_bump(me, &world)) {
            self.choose_anew(me, &world, &game.sights);
        }
        self.ticks_left = self.ticks_left.saturating_sub(1);

        let turn = math::wrap_degrees(self.heading - me.look.yaw()).clamp(-TURN_RATE, TURN_RATE);
        let yaw = me.look.yaw() + turn + self.random.random_range(-1.0..1.0);
        let pitch = 0.95 * me.look.pitch() + self.random.random_range(-2.0..2.0);
        let (movement, buttons) = self.controls(me);
        let changes_view = self.random.random_bool(if game.is_third_person(me) { 0.008 } else { 0.002 });
        let more = Buttons::ABILITY.when(changes_view) | Buttons::SPRINT.when(game.is_third_person(me));
        Command::new(movement, yaw, pitch, buttons | more | Buttons::JUMP.when(me.mode() == SWIM))
    }

    /// A swimmer makes for the bank, to hop out.
    fn is_about_to_bump(&self, me: &Character, world: &SceneAt) -> bool {
        me.mode() != SWIM && !matches!(self.gait, Gait::Ride) && room_ahead(me, self.heading, world) < TOO_NEAR
    }

    /// Heads for its sight by the straightest open way. Returns whether it still has one to go to.
    fn run_errand(&mut self, me: &Character, world: &SceneAt) -> bool {
        let Some((sight, ticks)) = self.errand.take().filter(|(_, ticks)| *ticks > 0) else { return false };
        let way = (sight.position - me.position).with_y(0.0);
        if me.ground().is_some_and(|ground| ground.solid() == sight.solid) || me.mode() == SWIM {
            (self.gait, self.ticks_left) = (if sight.moves { Gait::Ride } else { Gait::Run }, 120);
            return true;
        }
        let (bearing, needed) = (Look::along(way).yaw(), math::min(way.length() - TOO_NEAR, 4.0));
        let mut headings = [0.0, 30.0, -30.0, 60.0, -60.0, 90.0, -90.0].map(|turn| bearing + turn).into_iter();
        self.heading = headings.find(|heading| room_ahead(me, *heading, world) > needed).unwrap_or(bearing);
        (self.gait, self.errand) = (Gait::Run, Some((sight, ticks - 1)));
        true
    }

    fn choose_anew(&mut self, me: &Character, world: &SceneAt, sights: &[Sight]) {
        if !sights.is_empty() && self.random.random_bool(0.6) {
            let sight = sights[self.random.random_range(0..sights.len())];
            let is_worth_it = (TOO_NEAR * 4.0..ERRAND_RANGE).contains(&sight.position.distance(me.position));
            self.errand = is_worth_it.then_some((sight, ERRAND_TICKS));
        }
        let headings = [60.0, 120.0, 180.0, 180.0].map(|arc| self.heading + self.random.random_range(-arc..arc));
        let ways = headings.map(|heading| (heading, room_ahead(me, heading, world)));
        let (heading, _) = ways.into_iter().fold(ways[0], |best, way| if way.1 > best.1 { way } else { best });
        self.heading = math::wrap_degrees(heading);
        self.ticks_left = self.random.random_range(20..100);
        self.gait = match self.random.random_range(0..10) {
            0..3 => Gait::Run,
            3 => Gait::Sprint,
            4 => Gait::Crouch,
            5 => Gait::Strafe(-1.0),
            6 => Gait::Strafe(1.0),
            7 => Gait::CrouchJump,
            _ => Gait::Hop,
        };
    }

    fn controls(&mut self, me: &Character) -> (Vec2, Buttons) {
        // A hop from a standstill goes nowhere.
        let jump = Buttons::JUMP.when(me.is_grounded() && me.velocity.length() > 5.0 && self.random.random_bool(0.5));
        match self.gait {
            Gait::Run => (Vec2::Y, Buttons::NONE),
            Gait::Sprint => (Vec2::Y, Buttons::SPRINT),
            Gait::Ride => (Vec2::new(self.random.random_range(-0.2..0.2), 0.05), Buttons::NONE),
            Gait::Crouch => (Vec2::Y, Buttons::CROUCH),
            Gait::Strafe(side) => (Vec2::new(side, 0.6), Buttons::NONE),
            Gait::Hop => (Vec2::new(self.random.random_range(-0.3..0.3), 1.0), jump),
            Gait::CrouchJump => (Vec2::Y, jump | Buttons::CROUCH.when(!me.is_grounded())),
        }
    }
}

/// The metres to the nearest thing at chest height.
fn room_ahead(me: &Character, heading: f32, world: &SceneAt) -> f32 {
    let way = Look::new(heading, 0.0).forward_flat() * SIGHT;
    world.ray(me.position + Vec3::Y * 1.2, way, Layers::ALL).map_or(SIGHT, |hit| hit.fraction * SIGHT)
}
