//! One move of a bot, from ground to ground. Its stick trembles, so a replay with the wrong input cannot go unnoticed.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::motion::{Buttons, Character2d, Command2d};

/// It ends after this many ticks even in the air.
const LONGEST: u32 = 180;
/// Holding the button for this many ticks gives a full jump.
const FULL_JUMP: u32 = 24;

/// A clone gives the same commands to the same character, so it can be tried out first.
#[derive(Clone, Debug)]
pub(super) struct Stunt {
    tremble: Pcg32,
    tick: u32,
    /// It ends on the first ground after this many ticks.
    length: u32,
    /// -1 is to the left and 1 to the right.
    side: f32,
    /// A tick, and the side from then on.
    turn: Option<(u32, f32)>,
    cue: Option<Cue>,
    /// The ticks for which it will hold jump, and those left of a jump that has begun.
    hold: u32,
    holding: u32,
    kicks: Option<Kicks>,
    ticks_on_wall: u32,
    switches: bool,
}

/// When it presses jump.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Cue {
    At(u32),
    /// At a wall, or just after an edge.
    Obstacle,
    /// At once and with the stick down.
    Drop,
}

/// How it jumps off each wall that it meets in the air.
#[derive(Clone, Copy, Debug)]
struct Kicks {
    after_ticks: u32,
    /// For the wall opposite, or else back to the same one.
    turns: bool,
}

impl Stunt {
    /// Any that makes sense for this character.
    pub(super) fn random(random: &mut Pcg32, me: &Character2d, switches: bool) -> Self {
        let side = if random.random_bool(0.1) { 0.0 } else { random.random_range(-1.0_f32..1.0).signum() };
        let cue = match random.random_range(0..10) {
            0..2 if me.ground().is_some_and(|ground| ground.is_one_way()) => Some(Cue::Drop),
            0..3 => None,
            3..6 => Some(Cue::Obstacle),
            _ => Some(Cue::At(random.random_range(1..20))),
        };
        let turn = (random.random_range(10..45), if random.random_bool(0.5) { 0.0 } else { -side });
        let kicks = Kicks { after_ticks: random.random_range(2..24), turns: random.random_bool(0.6) };
        Self {
            tremble: Pcg32::seed_from_u64(random.random()),
            tick: 0,
            length: random.random_range(20..45),
            side,
            turn: random.random_bool(0.3).then_some(turn),
            cue,
            hold: if random.random_bool(0.6) { FULL_JUMP } else { random.random_range(1..FULL_JUMP / 2) },
            holding: 0,
            kicks: random.random_bool(0.5).then_some(kicks),
            ticks_on_wall: 0,
            switches,
        }
    }

    pub(super) fn is_over(&self, me: &Character2d) -> bool {
        self.tick >= LONGEST || (self.tick >= self.length && me.is_grounded())
    }

    pub(super) fn next_command(&mut self, me: &Character2d) -> Command2d {
        self.holding = self.holding.saturating_sub(1);
        if let Some((_, side)) = self.turn.take_if(|(tick, _)| *tick == self.tick) {
            self.side = side;
        }
        // Jump stays up in the first tick, or one that the last stunt still held would be no press.
        let cue = self.cue.take_if(|cue| match *cue {
            Cue::At(tick) => tick == self.tick,
            Cue::Obstacle => self.tick > 0 && (me.is_on_wall() || !me.is_grounded()),
            Cue::Drop => self.tick > 0,
        });
        if cue.is_some() {
            self.holding = self.hold;
        }
        self.kick_off_wall(me);

        let [right, down] = [0.08, 0.4].map(|most: f32| self.tremble.random_range(-most..most));
        let stick = [0.92 * self.side + right, if cue == Some(Cue::Drop) { 1.0 } else { down }];
        let buttons = Buttons::JUMP.when(self.holding > 0) | Buttons::ABILITY.when(self.switches && self.tick == 1);
        self.tick += 1;
        Command2d::new(stick, buttons)
    }

    fn kick_off_wall(&mut self, me: &Character2d) {
        // It waits for the top of its jump, to lose no height.
        let is_clinging = me.is_on_wall() && !me.is_grounded() && me.velocity.y >= 0.0;
        self.ticks_on_wall = if is_clinging { self.ticks_on_wall + 1 } else { 0 };
        match self.kicks {
            Some(kicks) if self.ticks_on_wall == kicks.after_ticks => {
                (self.holding, self.side) = (FULL_JUMP, if kicks.turns { -self.side } else { self.side });
            }
            Some(_) if self.ticks_on_wall == 1 => self.holding = 0,
            _ => {}
        }
    }
}
