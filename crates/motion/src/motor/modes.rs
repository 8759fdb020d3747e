//! Entering, stepping and leaving movement modes.

use glam::{Vec3, Vec3Swizzles};
use surefoot_collide::Tag;

use super::Motor;
use crate::character::{Jumps, Memory};
use crate::{Buttons, Flow, Mode};

impl<'a> Motor<'a> {
    /// For a mode that ends in the air: the part of its velocity that the character keeps until it lands, as it does a
    /// platform's. Third person and the kinematic controller steer relative to this, and would otherwise brake it away.
    pub fn set_drift(&mut self, velocity: impl Into<Vec3>) {
        self.character.drift = self.limit_speed(velocity.into()).xz();
    }

    /// Lets a mode take the tick, and returns whether one did.
    #[inline(always)]
    pub(crate) fn run_mode(&mut self) -> bool {
        let is_possible =
            self.chassis.rulebook.modes().len() > 0 || self.character.mode != 0 || self.character.asked.mode.is_some();
        is_possible && self.choose_and_step_mode()
    }

    #[inline(always)]
    pub(super) fn collides(&self) -> bool {
        self.character.mode == 0 || self.active_mode().is_none_or(Mode::collides)
    }

    fn choose_and_step_mode(&mut self) -> bool {
        let before = self.character.mode();
        let (stood, landed) = (self.ground().is_some(), self.mover.events.landed);
        // A mode that gives way to a jump must also give way to one that has waited for the ground.
        self.intent.held |= Buttons::JUMP.when(stood && self.is_owed_a_jump());
        let asked = self.character.asked.mode.take().map(Tag::from_bits);
        if let Some(next) = asked.or_else(|| self.mode_that_wants_in()).filter(|next| *next != before) {
            self.change_mode(next);
        }
        let flow = self.active_mode().map(|mode| mode.step(self));
        if stood && !self.mover.events.jumped {
            // A pull that is too weak to lift the character would otherwise land it on every tick.
            self.mover.events.landed = landed;
        }
        if flow != Some(Flow::Stay) && self.character.mode != 0 {
            self.change_mode(Tag::NONE);
        }
        self.mover.events.mode = Some(self.character.mode()).filter(|now| *now != before);

        let took_tick = flow == Some(Flow::Stay) || self.has_moved;
        if took_tick {
            let coyote_ticks = if stood && !self.mover.events.jumped { u16::MAX } else { 0 };
            self.character.jumps = Jumps { coyote_ticks, ..Jumps::default() };
        }
        took_tick
    }

    fn is_owed_a_jump(&self) -> bool {
        self.character.jumps.buffer_ticks > 0 && self.scales.jump > 0.0 && !self.character.frozen
    }

    fn mode_that_wants_in(&mut self) -> Option<Tag> {
        let to_beat = self.active_mode().map(Mode::priority);
        let mut stronger = self.chassis.rulebook.modes().take_while(|(_, mode)| Some(mode.priority()) > to_beat);
        stronger.find(|(_, mode)| mode.should_enter(self)).map(|(tag, _)| tag)
    }

    fn change_mode(&mut self, next: Tag) {
        let collided = self.collides();
        if let Some(mode) = self.active_mode() {
            mode.exit(self);
        }
        let entered = self.chassis.rulebook.mode(next);
        self.character.mode = entered.map_or(0, |_| next.bits());
        self.character.mode_data = Memory::default();
        if !collided && self.collides() {
            self.mover.gather(self.dt);
            self.mover.settle();
        }
        if let Some(mode) = entered {
            mode.enter(self);
        }
    }

    fn active_mode(&self) -> Option<&'a dyn Mode> {
        self.chassis.rulebook.mode(self.character.mode())
    }
}
