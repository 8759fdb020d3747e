//! When a one-way solid blocks, and when it is passed.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec2;
use surefoot_collide::__private::{Contact2d, Obstacle2d};

use super::{Mover, OVERLAP, REACH};
use crate::planar::character::Sinking;

impl Mover<'_> {
    /// Whether a character at `at` goes through this, whichever side it meets.
    #[inline]
    pub(super) fn passes(&self, obstacle: &Obstacle2d, at: DVec2) -> bool {
        let is_within = |reach: f64| obstacle.contact(at, reach).is_some();
        obstacle.one_way().is_some()
            && match self.sinking {
                _ if self.is_inside(obstacle, at) => true,
                None => false,
                // Its shelf may sink or slope away before it has got in.
                Some(Sinking { solid, has_entered: false }) if solid == obstacle.solid().number() => {
                    is_within(self.drop_reach())
                }
                Some(Sinking { has_entered: false, .. }) => is_within(self.rules.skin * REACH),
                Some(_) => self.entered(at).any(|entered| entered.joins(obstacle, self.rules.skin)),
            }
    }

    /// Whether a hit after `time` of a motion is on a side that blocks.
    #[inline]
    pub(super) fn is_stopped(&self, obstacle: &Obstacle2d, motion: DVec2, time: f64) -> bool {
        let Some(side) = obstacle.one_way() else { return true };
        let contact = obstacle.contact(self.at + motion * time.clamp(0.0, 1.0), f64::INFINITY);
        // The flank of a corner holds up only what comes down on it.
        let is_flank = |contact: &Contact2d| contact.corner.is_some() && contact.normal.dot(side) <= FRAC_1_SQRT_2;
        contact
            .is_some_and(|contact| self.blocks(obstacle, &contact) && (!is_flank(&contact) || motion.dot(side) < 0.0))
    }

    /// The corner of a one-way part is only a seam if the character is in the part beside it.
    #[inline]
    pub(super) fn blocks(&self, obstacle: &Obstacle2d, contact: &Contact2d) -> bool {
        let is_seam = || {
            contact.corner.is_some() && self.entered(self.at).any(|entered| entered.joins(obstacle, self.rules.skin))
        };
        obstacle.one_way().is_none() || obstacle.blocks_along(contact.normal) && !is_seam()
    }

    /// The drop after this tick, if it goes on.
    pub(super) fn still_sinking(&mut self) -> Option<Sinking> {
        let Sinking { solid, has_entered } = self.sinking?;
        self.nearby.cover(self.at, self.at, self.drop_reach());
        // The next tick judges from here.
        self.came_from = None;
        let is_in = self.entered(self.at).any(|entered| has_entered || entered.solid().number() == solid);
        let is_over = !has_entered
            && self
                .nearby
                .obstacles()
                .any(|obstacle| obstacle.solid().number() == solid && self.passes(&obstacle, self.at));
        (is_in || is_over).then_some(Sinking { solid, has_entered: is_in })
    }

    /// Lifts a character that was put a little too low on a shelf.
    pub(super) fn mount(&mut self) {
        let is_shallow = |contact: &Contact2d| -contact.gap < self.rules.body.extent(contact.normal.as_vec2()).into();
        let contacts = self.entered(self.at).filter_map(|obstacle| {
            obstacle
                .contact(self.at, 0.0)
                .filter(|contact| obstacle.blocks_along(contact.normal) && is_shallow(contact))
        });
        if let Some(contact) = contacts.min_by(|a, b| a.gap.total_cmp(&b.gap)) {
            self.shift(contact.normal * (self.rules.skin - contact.gap), false);
        }
    }

    /// The one-way parts that a character at `at` is in.
    fn entered(&self, at: DVec2) -> impl Iterator<Item = Obstacle2d<'_>> {
        let one_ways = self.nearby.obstacles().filter(|obstacle| obstacle.one_way().is_some());
        one_ways.filter(move |obstacle| self.is_inside(obstacle, at))
    }

    /// A part that has sunk away from under a character who was in it does not have that character on top.
    fn is_inside(&self, obstacle: &Obstacle2d, at: DVec2) -> bool {
        let before = self.came_from.filter(|_| obstacle.is_mover()).map(|from| from + obstacle.carry(from));
        before.into_iter().chain([at]).any(|at| obstacle.contact(at, self.rules.skin * OVERLAP).is_some())
    }

    fn drop_reach(&self) -> f64 {
        self.rules.body.size().max_element().into()
    }
}
