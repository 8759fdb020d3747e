//! One character on one outing, with a record of it.

use surefoot::collide::math;
use surefoot::glam::Vec3;

use crate::check::venue::{Input, Player, Pose, Press, Support, TICK_RATE};

pub(super) const SECOND: usize = TICK_RATE as usize;
/// A body that stays within this share of its width is getting nowhere.
const STILL: f32 = 0.01;
/// Below this share of the running speed it is at rest.
const SLOW: f32 = 0.1;
/// After this long without support, it may never find any.
const LONGEST_DRIFT: usize = 20 * SECOND;
const LONGEST_SKID: usize = 2 * SECOND;

/// It is below everything in the level.
pub(in crate::check) struct FellOut;

pub(in crate::check) struct Bot<'a, P: Player> {
    pub(super) player: &'a P,
    pub(in crate::check) state: P::State,
    pub(in crate::check) tick: u64,
    pub(in crate::check) pose: Pose,
    /// One for each tick.
    pub(in crate::check) presses: Vec<Press>,
    /// Where it started, and then its feet after each tick.
    pub(in crate::check) trail: Vec<Vec3>,
}

impl<'a, P: Player> Bot<'a, P> {
    pub(in crate::check) fn new(player: &'a P, state: P::State, tick: u64) -> Self {
        let (pose, mut trail) = (player.pose(&state), Vec::with_capacity(SECOND));
        trail.push(pose.feet);
        Self { player, state, tick, pose, presses: Vec::with_capacity(SECOND), trail }
    }

    pub(in crate::check) fn press(&mut self, input: Input) -> Result<(), FellOut> {
        let (press, gauge) = (self.player.press(input), self.player.gauge());
        self.tick += 1;
        self.player.step(&mut self.state, press, self.tick);
        self.pose = self.player.pose(&self.state);
        self.presses.push(press);
        self.trail.push(self.pose.feet);
        if self.pose.feet.y + gauge.height < gauge.bottom { Err(FellOut) } else { Ok(()) }
    }

    /// Takes back the last tick, before which it was in this state.
    pub(super) fn undo(&mut self, state: P::State) {
        (self.state, self.pose, self.tick) = (state, self.player.pose(&state), self.tick - 1);
        self.presses.pop();
        self.trail.pop();
    }

    /// Whether it has stayed put for this many ticks. The middle one counts too, since a jump comes back down.
    pub(super) fn is_stalled(&self, ticks: usize) -> bool {
        let is_near = |ago: usize| {
            let earlier = self.trail.iter().nth_back(ago);
            earlier.is_some_and(|feet| feet.distance(self.pose.feet) < STILL * self.player.gauge().width)
        };
        is_near(ticks) && is_near(ticks / 2)
    }

    /// Lets go until something holds it, and then stops. It ends unsupported if it is wedged, or slides for ever.
    pub(super) fn settle(&mut self) -> Result<(), FellOut> {
        let slow = SLOW * self.player.gauge().speed;
        let (mut supported_for, mut has_braked) = (0, false);
        for tick in 0..LONGEST_DRIFT {
            let crouch = self.pose.crouch;
            if self.pose.support == Support::Ground && !has_braked {
                has_braked = true;
                self.brake(slow)?;
            }
            self.press(Input::default())?;
            if self.pose.support == Support::Nothing {
                if tick > SECOND / 2 && self.is_stalled(SECOND / 2) {
                    break;
                }
                has_braked = false;
                continue;
            }
            supported_for += 1;
            if (self.pose.velocity.length() <= slow && self.pose.crouch == crouch) || supported_for > LONGEST_SKID {
                break;
            }
        }
        Ok(())
    }

    /// Pushes against its motion, as a player does on a narrow ledge.
    fn brake(&mut self, slow: f32) -> Result<(), FellOut> {
        let way = self.pose.velocity.with_y(0.0).normalize_or_zero();
        let back = Input { heading: heading_of(-way), push: 1.0, ..Input::default() };
        for _ in 0..LONGEST_SKID {
            if self.pose.support != Support::Ground || self.pose.velocity.dot(way) <= slow {
                break;
            }
            self.press(back)?;
        }
        Ok(())
    }
}

pub(super) fn heading_of(way: Vec3) -> f32 {
    math::atan2(-way.x, -way.z)
}
