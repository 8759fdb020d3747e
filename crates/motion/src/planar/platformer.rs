use glam::Vec2;
use surefoot_collide::{Body2d, Geometry2d, math};
use surefoot_wire::Wire;

use super::mover::{Mover, Rules};
use crate::{
    Buttons, Character2d, Controller2d, Drive2d, Events2d, Fingerprint, MotionMode, PlatformerSettings, SettingsError,
};

/// A wall whose normal has more of up or down in it than this is a slope, and cannot be slid on or jumped off.
const MOST_LEAN: f32 = 0.26;
/// How far down the stick must be for a jump to become a drop.
const DOWN: f32 = 0.5;
/// Putting a velocity together and taking it apart leaves less than this share of a run pointing up.
const ROUNDING: f32 = 1e-5;
/// The most that is made of a speed that was asked for.
const TOP_SPEED: f32 = 100_000.0;

/// Running and jumping in a side view: the [`Kinematic2d`](crate::Kinematic2d) move with gravity, coyote time, a jump
/// buffer and, by its settings, acceleration, short jumps and wall moves.
///
/// A [`Command2d`](crate::Command2d) runs with the stick and jumps with [`Buttons::JUMP`]. Jumping with the stick down, or
/// [`Buttons::CROUCH`], drops through a one-way solid. It keeps its timers in the character's `data`.
#[derive(Clone, Debug)]
pub struct Platformer {
    settings: PlatformerSettings,
    rules: Rules,
    jump_speed: f32,
    coyote_ticks: u16,
    buffer_ticks: u16,
    kick_ticks: u16,
}

/// What a [`Platformer`] is asked for in one tick, in speeds. A script or an enemy's brain can give it in place of a command.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stride {
    /// To its right, or to its left if negative.
    pub run: f32,
    /// If above 0, a press of jump with this upward speed.
    pub jump: f32,
    /// Whether the jump button is up, which cuts a jump short.
    pub lets_go: bool,
}

/// What it remembers. Ticks count down to 0.
#[derive(Clone, Copy, Default, Wire)]
struct Legs {
    ground_ticks: u16,
    wall_ticks: u16,
    /// Whether the wall that it can jump off is to its right.
    is_wall_right: bool,
    buffer_ticks: u16,
    buffered_speed: f32,
    kick_ticks: u16,
    is_jumping: bool,
    /// The speeds across up and along it that a platform gave it for this flight.
    drift: f32,
    lift: f32,
    /// What was up in the last tick.
    up: Vec2,
}

impl Legs {
    /// A teleport leaves them behind.
    fn of(character: &Character2d) -> Self {
        if character.inner.is_placed { character.data() } else { Self::default() }
    }
}

impl Stride {
    /// Runs at this speed and, if `jump` is above 0, jumps with that one.
    pub fn new(run: f32, jump: f32) -> Self {
        Self { run, jump, lets_go: false }
    }
}

impl Platformer {
    /// A controller for `tick_rate` ticks a second, from 10 to 1,000.
    pub fn new(settings: PlatformerSettings, tick_rate: u32) -> Result<Self, SettingsError> {
        let rules = settings.rules(MotionMode::Surface, tick_rate)?;
        let times = [settings.coyote_time, settings.jump_buffer, settings.wall_jump_time];
        let [coyote_ticks, buffer_ticks, kick_ticks] = times.map(|time| (time * tick_rate as f32).round() as u16);
        let jump_speed = (2.0 * settings.gravity * settings.jump_height).sqrt();
        Ok(Self { settings, rules, jump_speed, coyote_ticks, buffer_ticks, kick_ticks })
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &PlatformerSettings {
        &self.settings
    }

    /// Runs one tick by speeds. A speed that is not a number counts as 0.
    pub fn advance(&self, character: &mut Character2d, stride: Stride, world: &dyn Geometry2d) -> Events2d {
        if character.disabled {
            return character.sit_out();
        }
        let (settings, dt) = (&self.settings, 1.0 / self.rules.tick_rate as f32);
        let (up, mut events, mut legs) =
            (self.rules.up_of(character).as_vec2(), Events2d::default(), Legs::of(character));
        let (right, was_grounded) = (self.right_of(up), character.is_grounded());
        let wall =
            character.wall_normal().filter(|normal| normal.dot(up).abs() < MOST_LEAN).map(|normal| normal.dot(right));
        // On the ground its velocity turns with up, as when it runs round a planet.
        let was_up = if was_grounded && legs.up != Vec2::ZERO { legs.up } else { up };
        let own_speed = sound(character.velocity.dot(self.right_of(was_up)) - legs.drift);
        let mut run = self.run(&mut legs, own_speed, sound(stride.run), was_grounded);
        let mut rise = Some(sound(character.velocity.dot(was_up)))
            .filter(|rise| rise.abs() > own_speed.abs() * ROUNDING)
            .unwrap_or(0.0);
        self.jump(&mut legs, stride, (was_grounded, wall), [&mut run, &mut rise], &mut events);

        let is_clinging = settings.wall_slide_speed > 0.0 && wall.is_some_and(|away| away * run < 0.0);
        let fastest = if is_clinging {
            math::min(settings.wall_slide_speed, settings.max_fall_speed)
        } else {
            settings.max_fall_speed
        };
        // Half before the move and half after, so that a jump is as high at any tick rate.
        let fall = |rise: f32| math::max(rise - settings.gravity * dt / 2.0, -fastest);
        rise = if was_grounded && rise <= 0.0 { 0.0 } else { fall(rise) };
        events.wall_slid = is_clinging && rise == -fastest;
        Mover::run(&self.rules, character, (right * (run + legs.drift) + up * rise).as_dvec2(), world, &mut events);

        if character.is_grounded() {
            (rise, legs.drift, legs.lift, legs.kick_ticks) = (0.0, 0.0, 0.0, 0);
        } else {
            rise = fall(if character.is_on_ceiling() { math::min(rise, 0.0) } else { rise });
            if was_grounded && settings.keep_platform_velocity {
                // A jump from a sinking lift would hardly leave it if it kept that part too.
                let lift = events.carried.dot(up) / dt;
                legs.lift = if character.inner.sinking.is_some() { lift } else { math::max(lift, 0.0) };
                (legs.drift, rise) = (events.carried.dot(right) / dt, rise + legs.lift);
            }
        }
        legs.up = up;
        character.faces_left = if run == 0.0 { character.faces_left } else { run < 0.0 };
        if let Some(away) = character.wall_normal().map(|normal| normal.dot(right)) {
            [run, legs.drift] = [run, legs.drift].map(|speed| if speed * away < 0.0 { 0.0 } else { speed });
        }
        character.velocity = right * (run + legs.drift) + up * rise;
        character.set_data(&legs);
        events
    }

    /// Settings whose up has +Y in it are those of a game in which Y is up, and right is +X there too.
    fn right_of(&self, up: Vec2) -> Vec2 {
        if self.rules.up.y > 0.0 { -up.perp() } else { up.perp() }
    }

    fn run(&self, legs: &mut Legs, speed: f32, wanted: f32, is_grounded: bool) -> f32 {
        if legs.kick_ticks > 0 {
            legs.kick_ticks -= 1;
            return speed;
        }
        let is_braking = (wanted - speed) * speed < 0.0;
        let rate = if is_braking { self.settings.braking } else { self.settings.acceleration };
        let control = if is_grounded { 1.0 } else { self.settings.air_control };
        let most = rate * control / self.rules.tick_rate as f32;
        if rate == 0.0 && control > 0.0 || (wanted - speed).abs() <= most {
            wanted
        } else {
            speed + most.copysign(wanted - speed)
        }
    }

    /// `wall` is the way off the one that it touches, to its right.
    fn jump(
        &self,
        legs: &mut Legs,
        stride: Stride,
        (is_grounded, wall): (bool, Option<f32>),
        [run, rise]: [&mut f32; 2],
        events: &mut Events2d,
    ) {
        let renew = |ticks: u16, is_now: bool, length: u16| if is_now { length + 1 } else { ticks.saturating_sub(1) };
        // One that was launched has used its ground up.
        legs.ground_ticks =
            if *rise > 0.0 && is_grounded { 0 } else { renew(legs.ground_ticks, is_grounded, self.coyote_ticks) };
        legs.wall_ticks =
            renew(legs.wall_ticks, wall.is_some() && self.settings.wall_jump_speed > 0.0, self.coyote_ticks);
        legs.is_wall_right = wall.map_or(legs.is_wall_right, |away| away < 0.0);
        legs.buffer_ticks = renew(legs.buffer_ticks, stride.jump > 0.0, self.buffer_ticks);
        legs.buffered_speed = if stride.jump > 0.0 { sound(stride.jump) } else { legs.buffered_speed };

        events.jumped = legs.buffer_ticks > 0 && (legs.ground_ticks > 0 || legs.wall_ticks > 0);
        if events.jumped {
            events.wall_jumped = legs.ground_ticks == 0;
            if events.wall_jumped {
                *run = if legs.is_wall_right { -self.settings.wall_jump_speed } else { self.settings.wall_jump_speed };
                (legs.kick_ticks, legs.drift) = (self.kick_ticks, 0.0);
            }
            *rise = math::max(*rise, legs.buffered_speed);
            (legs.ground_ticks, legs.wall_ticks, legs.buffer_ticks, legs.is_jumping) = (0, 0, 0, true);
        } else if legs.is_jumping && (stride.lets_go || *rise <= 0.0) {
            *rise -= math::max(*rise - math::max(legs.lift, 0.0), 0.0) * (1.0 - self.settings.jump_cut);
            legs.is_jumping = false;
        }
    }
}

fn sound(speed: f32) -> f32 {
    if speed.is_nan() { 0.0 } else { speed.clamp(-TOP_SPEED, TOP_SPEED) }
}

impl Controller2d for Platformer {
    fn tick_rate(&self) -> u32 {
        self.rules.tick_rate
    }

    fn drive(&self, character: &mut Character2d, tick: &Drive2d) -> Events2d {
        let (Vec2 { x: right, y: down }, jumps) = (tick.intent.movement, tick.intent.pressed.contains(Buttons::JUMP));
        let drops =
            (jumps && down >= DOWN || tick.intent.pressed.contains(Buttons::CROUCH)) && character.drop_through();
        let jump = if jumps && !drops { self.jump_speed } else { 0.0 };
        let stride =
            Stride { run: right * self.settings.run_speed, jump, lets_go: !tick.intent.held.contains(Buttons::JUMP) };
        self.advance(character, stride, tick.world)
    }

    fn body(&self, _: &Character2d) -> Option<Body2d> {
        Some(self.rules.body)
    }

    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.settings).with("tick_rate", &self.rules.tick_rate)
    }
}
