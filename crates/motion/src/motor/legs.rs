//! Crouching and jumping, which first and third person do alike.

use surefoot_collide::math;

use super::Motor;
use crate::Buttons;

/// A controller's settings for jumping, in ticks.
#[derive(Clone, Debug)]
pub(crate) struct Jumping {
    pub(crate) height: f32,
    pub(crate) auto_hop: bool,
    pub(crate) air_jumps: u8,
    coyote_ticks: u16,
    buffer_ticks: u16,
}

impl Jumping {
    pub(crate) fn new(height: f32, coyote_time: f32, jump_buffer: f32, tick_rate: u32) -> Self {
        let [coyote_ticks, buffer_ticks] =
            [coyote_time, jump_buffer].map(|time| (time * tick_rate as f32).round() as u16);
        Self { height, auto_hop: false, air_jumps: 0, coyote_ticks, buffer_ticks }
    }

    pub(crate) fn with_auto_hop(self, auto_hop: bool) -> Self {
        Self { auto_hop, ..self }
    }

    pub(crate) fn with_air_jumps(self, air_jumps: u8) -> Self {
        Self { air_jumps, ..self }
    }
}

impl Motor<'_> {
    /// Goes a tick's way towards crouching or standing, if there is room. On the ground the feet stay planted. In the air
    /// the head does, and it takes no time, so tucking the legs clears a higher ledge.
    #[inline]
    pub fn crouch(&mut self, crouched: bool) {
        let target = f32::from(crouched);
        if self.character.crouch != target {
            self.change_crouch(target);
        }
    }

    fn change_crouch(&mut self, mut target: f32) {
        let (chassis, present) = (self.chassis, self.character.crouch());
        if self.ground().is_none() {
            self.character.crouch =
                if self.mover.resize_from_head(chassis.height_at(target)) { target } else { present };
            return;
        }
        // Standing halfway up would only wedge the head against the ceiling.
        if target == 0.0 && !self.mover.has_headroom(chassis.standing.height() - chassis.height_at(present)) {
            target = 1.0;
        }
        let rate = self.dt / math::max(chassis.crouch_time, self.dt);
        self.character.crouch = math::min(math::max(target, present - rate), present + rate);
        self.mover.resize_from_feet(chassis.height_at(self.character.crouch));
    }

    /// Keeps the timers, and jumps if it is both wanted and possible. Returns whether it did.
    #[inline]
    pub(crate) fn jump_if_asked(&mut self, jumping: &Jumping) -> bool {
        let (pressed, grounded) = (self.intent.pressed.contains(Buttons::JUMP), self.ground().is_some());
        let (frozen, jumps) = (self.character.frozen, &mut self.character.jumps);
        // A mode does not know the setting, and leaves the most that there can be.
        jumps.coyote_ticks = jumps.coyote_ticks.min(jumping.coyote_ticks);
        let wanted =
            pressed || jumps.buffer_ticks > 0 || (jumping.auto_hop && self.intent.held.contains(Buttons::JUMP));
        let has_footing = grounded || jumps.coyote_ticks > 0;
        jumps.buffer_ticks = if pressed { jumping.buffer_ticks } else { jumps.buffer_ticks.saturating_sub(1) };
        jumps.coyote_ticks = if grounded { jumping.coyote_ticks } else { jumps.coyote_ticks.saturating_sub(1) };
        jumps.made_in_air = if grounded { 0 } else { jumps.made_in_air };

        let energy = 2.0 * self.chassis.gravity * jumping.height * self.scales.jump;
        let goes =
            wanted && !frozen && energy > 0.0 && (has_footing || (pressed && jumps.made_in_air < jumping.air_jumps));
        if goes {
            (jumps.buffer_ticks, jumps.coyote_ticks) = (0, 0);
            jumps.made_in_air += u8::from(!has_footing);
            self.jump(energy.sqrt());
        }
        goes
    }
}
