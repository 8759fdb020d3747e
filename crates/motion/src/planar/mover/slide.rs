//! A character's own move: along what it meets, and up steps.

use std::f64::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::DVec2;

use super::{LEVEL, Mover, SLACK, Touch};
use crate::{Impact2d, ImpactKind};

/// Two normals whose product is above this are of one plane.
const SAME_PLANE: f64 = 1.0 - 1e-9;

impl Mover<'_> {
    pub(super) fn slide(&mut self, motion: DVec2, mut may_step: bool) {
        let (mut wish, mut next, mut distance) = (motion, motion, 0.0);
        let mut planes = ArrayVec::<DVec2, 32>::new();
        for _ in 0..self.rules.slides {
            let Some((time, touch)) = (next != DVec2::ZERO).then(|| self.advance(next)).flatten() else { return };
            // Each plane is solved against what was wished, so that a corner stops it and does not throw it back.
            (wish, distance) = (wish * (1.0 - time), distance + next.length() * time);
            if touch.kind == ImpactKind::Wall && std::mem::take(&mut may_step) && self.step_up(self.level(wish)) {
                return;
            }
            if planes.iter().any(|plane| plane.dot(touch.contact.normal) > SAME_PLANE) {
                return;
            }
            planes.push(touch.contact.normal);
            self.report(&touch, distance);
            next = self.deflect(wish, &touch);
        }
    }

    /// A move that someone else makes with it.
    pub(super) fn shift(&mut self, motion: DVec2, may_step: bool) {
        let Some((time, touch)) = (motion != DVec2::ZERO).then(|| self.advance(motion)).flatten() else { return };
        let left = motion * (1.0 - time);
        let (has_stepped, rest) = (
            may_step && touch.kind == ImpactKind::Wall && self.step_up(self.level(left)),
            left.reject_from_normalized(touch.contact.normal),
        );
        if !has_stepped && rest != DVec2::ZERO {
            self.advance(rest);
        }
    }

    /// How it goes on along a surface.
    fn deflect(&self, wish: DVec2, &Touch { contact, kind, .. }: &Touch) -> DVec2 {
        let (normal, rise, least) = (contact.normal, wish.dot(self.up), LEVEL * wish.abs().element_sum());
        let along =
            |motion: DVec2| if motion.dot(normal) < 0.0 { motion.reject_from_normalized(normal) } else { motion };
        let gain = along(wish).dot(self.up);
        match kind {
            _ if self.rules.is_free => along(wish),
            // Gravity must not slide it down a slope, nor a slope change its speed across up.
            ImpactKind::Ground if rise <= least => {
                // A corner's slope lasts for no distance, so making up for it would throw the character off.
                let least = if contact.corner.is_some() { FRAC_1_SQRT_2 } else { self.rules.least_ground };
                let steepness = normal.dot(self.up);
                normal.perp() * self.up.perp_dot(wish) / if steepness >= least { steepness } else { 1.0 }
            }
            // A face that is too steep gives no more height than was wished.
            ImpactKind::Wall if gain > rise + least && rise > least => along(wish) * (rise / gain),
            ImpactKind::Wall if rise <= least && gain > along(self.up * rise).dot(self.up) + least => {
                along(self.up * rise)
            }
            _ => along(wish),
        }
    }

    /// Tries up, on and down. Returns whether that ended on ground, no more than a step above the floor.
    fn step_up(&mut self, forward: DVec2) -> bool {
        let (start, step, slack) = (self.at, self.rules.step, self.rules.skin * SLACK);
        if step == 0.0 || forward.length() < slack * 1e-6 {
            return false;
        }
        self.advance(self.up * step);
        let raised = self.at;
        // With less than a skin it would not get over the edge, as when it sets off from rest.
        self.advance(forward.clamp_length_min(self.rules.skin));
        let has_gone_on = self.at != raised;
        self.advance(start - raised);
        let climbed = (self.at - start).dot(self.up);
        let is_low = |ground: Touch| self.height_of(ground.contact.point, start) <= step + slack;
        if has_gone_on && climbed > 0.0 && self.footing().is_some_and(is_low) {
            self.events.stepped = climbed as f32;
            return true;
        }
        self.at = start;
        false
    }

    fn report(&mut self, &Touch { contact, kind, solid, surface, .. }: &Touch, distance: f64) {
        match kind {
            ImpactKind::Ground => {}
            ImpactKind::Wall => self.wall = self.wall.or(Some(contact.normal)),
            ImpactKind::Ceiling => self.is_on_ceiling = true,
        }
        let (point, normal) = (contact.point.as_vec2(), contact.normal.as_vec2());
        let _ =
            self.events.impacts.try_push(Impact2d { solid, surface, kind, point, normal, distance: distance as f32 });
    }
}
