//! The moves that bots make. Each reacts to what happens, and does the same again from the same state.

use surefoot::collide::math;
use surefoot::glam::Vec3;
use surefoot::motion::Buttons;

use super::bot::{Bot, FellOut, SECOND, heading_of};
use crate::check::venue::{Input, Player, Support};

/// It gives up on a run or a flight that has gained no height for this long.
const PATIENCE: usize = 3 * SECOND;
const LONGEST_CLIMB: usize = 40 * SECOND;
/// A run that gets nowhere for this many ticks has met a wall.
const BLOCKED: usize = 6;
/// On its way to a spot, it asks for this many times the distance that is left, each second.
const HOMING: f32 = 6.0;
/// The gentlest push that a command tells from none.
const LEAST_PUSH: f32 = 0.03;

#[derive(Clone, Copy)]
pub(in crate::check) enum Stunt {
    Dash(Dash),
    /// Creeps to the middle of an opening, to drop through it.
    SlipInto(Vec3),
    Wait(usize),
    Stop,
}

/// A run, and the flight that may follow it.
#[derive(Clone, Copy, Default)]
pub(in crate::check) struct Dash {
    pub(super) input: Input,
    /// The run ends after this distance, or sooner at an edge or a wall.
    pub(super) distance: f32,
    pub(super) jump: Option<Jump>,
    pub(super) swerve: Option<Swerve>,
    /// A spot to come down on.
    pub(super) perch: Option<Vec3>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Jump {
    /// Ticks after running off an edge, to use coyote time.
    pub(super) late: usize,
    /// The most ticks for which the button is held.
    pub(super) hold: usize,
    pub(super) tucks: bool,
    pub(super) kicks: u8,
    /// Whether it turns round with each kick, as in a shaft.
    pub(super) zigzags: bool,
}

/// A change of course in the air.
#[derive(Clone, Copy)]
pub(super) struct Swerve {
    pub(super) after: usize,
    /// In degrees: at once, and then on each tick.
    pub(super) turn: f32,
    pub(super) curl: f32,
    pub(super) push: f32,
}

impl Stunt {
    pub(in crate::check) fn jumps(&self) -> bool {
        matches!(self, Self::Dash(Dash { jump: Some(_), .. }))
    }
}

impl<P: Player> Bot<'_, P> {
    /// Makes the moves, and comes to rest.
    pub(in crate::check) fn perform(&mut self, stunts: &[Stunt]) -> Result<(), FellOut> {
        for stunt in stunts {
            match *stunt {
                Stunt::Dash(dash) => self.run(dash).and_then(|()| self.fly(dash))?,
                Stunt::SlipInto(opening) => self.slip_into(opening)?,
                Stunt::Wait(ticks) => (0..ticks).try_for_each(|_| self.press(Input::default()))?,
                Stunt::Stop => self.settle()?,
            }
        }
        self.settle()
    }

    fn run(&mut self, Dash { input, distance, jump, .. }: Dash) -> Result<(), FellOut> {
        let start = self.pose.feet;
        for tick in 0..PATIENCE {
            if self.pose.feet.distance(start) >= distance || (tick >= BLOCKED && self.is_stalled(BLOCKED)) {
                break;
            }
            let before = self.state;
            self.press(input)?;
            if self.pose.support == Support::Nothing {
                match jump.map(|jump| jump.late) {
                    Some(0) => self.undo(before),
                    Some(late) => (1..late).try_for_each(|_| self.press(input))?,
                    None => {}
                }
                break;
            }
        }
        Ok(())
    }

    fn fly(&mut self, Dash { mut input, jump, swerve, perch, .. }: Dash) -> Result<(), FellOut> {
        let Jump { hold, tucks, mut kicks, zigzags, .. } = jump.unwrap_or_default();
        if jump.is_some() {
            self.press(Input { buttons: input.buttons | Buttons::JUMP, ..input })?;
        }
        let (mut peak, mut peaked_at) = (self.pose.feet.y, 0);
        let (mut jumped_at, mut kicked_from) = (0, f32::MIN);
        for tick in 0..LONGEST_CLIMB {
            let is_rising = self.pose.velocity.y > 0.0;
            let has_arrived = self.pose.support != Support::Nothing && !is_rising;
            if has_arrived || tick > peaked_at + PATIENCE || (tick >= SECOND / 2 && self.is_stalled(SECOND / 2)) {
                break;
            }
            if self.pose.feet.y > peak {
                (peak, peaked_at) = (self.pose.feet.y, tick);
            }
            if let Some(swerve) = swerve.filter(|swerve| tick >= swerve.after) {
                input.heading += if tick == swerve.after { swerve.turn } else { swerve.curl };
                input.push = swerve.push;
            }
            if let Some(perch) = perch {
                let wanted = (perch - self.pose.feet) * 2.0 * HOMING;
                input.heading = heading_of(wanted - self.pose.velocity);
            }
            let was_held = self.presses.last().is_some_and(|press| press.buttons.contains(Buttons::JUMP));
            let kicks_off = kicks > 0 && self.pose.can_kick && !is_rising && !was_held;
            if kicks_off {
                // A climb up a wall makes headway, even below the peak of the jump that led to it.
                if self.pose.feet.y > kicked_from {
                    peaked_at = tick;
                }
                (kicks, jumped_at, kicked_from) = (kicks - 1, tick, self.pose.feet.y);
                input.heading += if zigzags { 180.0 } else { 0.0 };
            }
            let holds = was_held && is_rising && tick < jumped_at + hold;
            let crouches = tucks && self.pose.support == Support::Nothing;
            let buttons = input.buttons | Buttons::JUMP.when(kicks_off || holds) | Buttons::CROUCH.when(crouches);
            self.press(Input { buttons, ..input })?;
        }
        Ok(())
    }

    /// The rim of a tight opening holds a walker up, so it also comes down on it from a jump.
    fn slip_into(&mut self, opening: Vec3) -> Result<(), FellOut> {
        let gauge = self.player.gauge();
        let (sunk, mut has_jumped) = (self.pose.feet.y - gauge.height / 2.0, false);
        for tick in 0..PATIENCE {
            let is_held_up = tick >= BLOCKED && self.is_stalled(BLOCKED) || tick == PATIENCE / 2;
            if self.pose.feet.y < sunk || (is_held_up && has_jumped) {
                break;
            }
            has_jumped |= is_held_up;
            let offset = (opening - self.pose.feet).with_y(0.0);
            let push = math::min(0.5, math::max(LEAST_PUSH, HOMING * offset.length() / gauge.speed));
            self.press(Input {
                heading: heading_of(offset),
                pitch: 0.0,
                push,
                buttons: Buttons::JUMP.when(is_held_up),
            })?;
        }
        Ok(())
    }
}
