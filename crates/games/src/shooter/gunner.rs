//! How a bot shoots: by what its client last drew, as a person does, and not too well.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::collide::math;
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{Buttons, Character, Command, Controller, Look};
use surefoot::net::{Entity, Seen, Tick};

use super::guest::Glimpse;
use super::shot::RIFLE_RANGE;
use super::{Arms, Input, Shooter, Weapon};

/// It aims evenly over a rectangle of this many times a target's width and height, so it hits the edges and misses too.
const SPREAD: f32 = 1.2;
/// The cosine of the angle to each side within which it notices a target.
const FIELD_OF_VIEW: f32 = 0.5;
/// Degrees a tick.
const TURN_RATE: f32 = 15.0;
const SHARE_OF_ROCKETS: f64 = 0.15;

#[derive(Debug)]
pub(super) struct Gunner {
    random: Pcg32,
    /// Ticks until it looks for a target.
    pause: u32,
    plan: Option<Plan>,
}

#[derive(Clone, Copy, Debug)]
struct Plan {
    target: Entity,
    weapon: Weapon,
    /// From the target's middle, right and up, in halves of its width and height.
    offset: Vec2,
}

impl Gunner {
    pub(super) fn new(seed: u64) -> Self {
        Self { random: Pcg32::seed_from_u64(!seed), pause: 0, plan: None }
    }

    pub(super) fn is_looking(&self) -> bool {
        self.pause == 0
    }

    /// Turns a command towards a target, and pulls the trigger when it is there.
    pub(super) fn aim(
        &mut self,
        game: &Shooter,
        (me, arms): (&Character, &Arms),
        glimpse: Option<&Glimpse>,
        command: Command,
        tick: Tick,
    ) -> Input {
        self.pause = self.pause.saturating_sub(1);
        let Some(glimpse) = glimpse.filter(|_| self.is_looking()) else { return command.into() };
        // The shot leaves after this tick's move.
        let eye = game.eye(me) + me.velocity / game.players.controller().tick_rate() as f32;
        let plan = self.plan.take().or_else(|| self.choose(game, me, glimpse, tick));
        let plan = plan.filter(|plan| arms.is_ready(plan.weapon, tick));
        let Some((plan, point)) = plan.and_then(|plan| Some((plan, plan.point(game, glimpse, eye)?))) else {
            self.pause = 15;
            return command.into();
        };

        let wanted = Look::along(me.rotation().inverse() * (point - eye));
        let turn = Vec2::new(math::wrap_degrees(wanted.yaw() - me.look.yaw()), wanted.pitch() - me.look.pitch());
        let made = turn.clamp_length_max(TURN_RATE);
        let command = looking(command, Look::new(me.look.yaw() + made.x, me.look.pitch() + made.y));
        if made != turn {
            self.plan = Some(plan);
            return command.into();
        }
        self.pause = self.random.random_range(30..90);
        let seen = if plan.weapon == Weapon::Rifle { glimpse.seen } else { Seen::default() };
        Input { command, trigger: Some(plan.weapon), seen }
    }

    /// Any of those whom it can see, near or far.
    fn choose(&mut self, game: &Shooter, me: &Character, glimpse: &Glimpse, tick: Tick) -> Option<Plan> {
        let (eye, ahead) = (game.eye(me), me.rotation() * me.look.forward());
        let is_in_sight = |(_, other): &&(Entity, Character)| {
            let way = game.eye(other) - eye;
            let is_ahead = way.length() < RIFLE_RANGE && way.dot(ahead) > FIELD_OF_VIEW * way.length();
            is_ahead && !game.clear_way(eye, way, tick).1
        };
        let (before, after) = glimpse.others.split_at(self.random.random_range(0..=glimpse.others.len()));
        let &(target, _) = after.iter().chain(before).find(is_in_sight)?;
        let weapon = if self.random.random_bool(SHARE_OF_ROCKETS) { Weapon::Bazooka } else { Weapon::Rifle };
        let offset = Vec2::from([(); 2].map(|()| self.random.random_range(-SPREAD..SPREAD)));
        Some(Plan { target, weapon, offset })
    }
}

impl Plan {
    fn point(&self, game: &Shooter, glimpse: &Glimpse, eye: Vec3) -> Option<Vec3> {
        let (_, target) = glimpse.others.iter().find(|(entity, _)| *entity == self.target)?;
        let body = game.players.controller().body(target)?;
        let right = (target.position - eye).cross(target.up()).normalize_or_zero();
        let height = body.height() * (1.0 + self.offset.y) / 2.0;
        Some(target.position + right * (body.radius() * self.offset.x) + target.up() * height)
    }
}

/// A command that goes the same way through the world, while it looks elsewhere.
fn looking(command: Command, look: Look) -> Command {
    let way = command.intent(Buttons::NONE).direction();
    Command::new([way.dot(look.right()), way.dot(look.forward_flat())], look.yaw(), look.pitch(), command.buttons())
}
