//! What the world does to a character before it moves: carrying, pushing, and freeing it from overlaps.

use arrayvec::ArrayVec;
use glam::DVec2;
use surefoot_collide::__private::{Contact2d, Obstacle2d};
use surefoot_collide::SolidId;

use super::{Mover, OVERLAP, SLACK};
use crate::Ground2d;

/// The most moving parts that push in one tick, and the most parts that a way out leads through.
const MAX_PUSHES: usize = 4;
const MAX_BURIED_PARTS: usize = 256;

/// An obstacle that is too near.
#[derive(Clone, Copy)]
struct Pinch {
    contact: Contact2d,
    solid: SolidId,
    is_mover: bool,
}

impl Mover<'_> {
    /// Returns how far up a solid moved that pushed it from below, or 0.
    pub(super) fn ride(&mut self, ground: Option<Ground2d>) -> f64 {
        if !self.nearby.obstacles().any(|obstacle| obstacle.is_mover()) {
            return 0.0;
        }
        let (start, platform, mut scoop) = (self.at, ground.map(|ground| ground.solid()), 0.0);
        if let Some(ground) = ground {
            let feet =
                start - ground.normal.as_dvec2() * (f64::from(self.rules.body.extent(ground.normal)) + self.rules.skin);
            let carry =
                self.nearby.obstacles().find(|obstacle| Some(obstacle.solid()) == platform).map(|it| it.carry(feet));
            self.pusher = carry.map(|carry| (ground.solid(), carry));
            self.shift(carry.unwrap_or_default(), true);
        }
        for pushes in 0..=MAX_PUSHES {
            let all =
                self.nearby.obstacles().filter_map(|obstacle| Some((self.push_from(&obstacle, start)?, obstacle)));
            let Some((push, obstacle)) = all.max_by_key(|(push, _)| push.length().to_bits()) else { break };
            if pushes < MAX_PUSHES {
                let carry = obstacle.carry(start);
                scoop = if push.dot(self.up) >= push.length() * self.rules.least_ground {
                    carry.dot(self.up)
                } else {
                    scoop
                };
                self.pusher = Some((obstacle.solid(), carry));
                self.shift(push, ground.is_some());
            } else if obstacle.one_way().is_none() && push.length() > self.rules.skin {
                self.events.crushed_by = Some(self.crusher(obstacle.solid(), push.normalize()));
            }
        }
        self.pusher = None;
        self.events.carried = (self.at - start).as_vec2();
        scoop
    }

    /// Whether any of the solid is within its skin.
    pub(super) fn is_in(&self, solid: SolidId) -> bool {
        self.nearby
            .obstacles()
            .any(|obstacle| obstacle.solid() == solid && obstacle.contact(self.at, self.graze).is_some())
    }

    /// How far a moving part pushes a character that began the tick at `start`. Their relative motion is swept, so a thin or
    /// fast part does not pass it by, and a one-way part knows which side it came from.
    fn push_from(&self, obstacle: &Obstacle2d, start: DVec2) -> Option<DVec2> {
        let pushes = obstacle.is_mover() && !obstacle.is_dynamic() && self.events.crushed_by != Some(obstacle.solid());
        let from = pushes.then(|| start + obstacle.carry(start))?;
        let (skin, relative) = (self.rules.skin, self.at - from);
        let time = obstacle.sweep(from, relative, skin, self.graze)?.clamp(0.0, 1.0);

        let contact = obstacle.contact(from + relative * time, f64::INFINITY)?;
        let depth = -relative.dot(contact.normal) * (1.0 - time);
        let was_in = obstacle.contact(from, skin * OVERLAP).is_some() || self.passes(obstacle, from);
        (!was_in && self.blocks(obstacle, &contact) && depth > skin * 1e-3).then_some(contact.normal * depth)
    }

    /// Gets its skin back where there is room. A still solid that it overlaps is left only if it is `recovering`.
    pub(super) fn separate(&mut self, recovering: bool) {
        let skin = self.rules.skin;
        if recovering && self.rules.recoveries > 0 {
            self.dig_out();
            self.mount();
        }
        let mut pinch = self.tightest();
        for _ in 0..self.rules.recoveries {
            let Some(Pinch { contact, .. }) = pinch else { return };
            self.shift(contact.normal * (skin - contact.gap), false);
            pinch = self.tightest();
        }
        if let Some(Pinch { contact, solid, is_mover }) = pinch {
            // In a passage as wide as itself, it must still slide past the seams.
            self.graze = (contact.gap + skin * OVERLAP).clamp(skin * OVERLAP, self.graze);
            if self.events.crushed_by.is_none() && is_mover && contact.gap < -skin * SLACK {
                self.events.crushed_by = Some(self.crusher(solid, contact.normal));
            }
        }
    }

    /// Which solid to let pass when one that pushes along `normal` leaves no room. Between a floor and another mover it is
    /// the other, so that it never falls through what it stands on.
    fn crusher(&self, pusher: SolidId, normal: DVec2) -> SolidId {
        let is_floor = normal.dot(self.up) >= self.rules.least_ground;
        let mut others = self.nearby.obstacles().filter(|it| it.is_mover() && !it.is_dynamic() && it.solid() != pusher);
        let opposes = |obstacle: &Obstacle2d| {
            let contact = obstacle.contact(self.at, 2.0 * self.rules.skin);
            contact.is_some_and(|contact| contact.normal.dot(normal) < 0.0 && self.blocks(obstacle, &contact))
        };
        others.find(opposes).filter(|_| is_floor).map_or(pusher, |obstacle| obstacle.solid())
    }

    fn tightest(&self) -> Option<Pinch> {
        let skin = self.rules.skin;
        let pinches = self.nearby.obstacles().filter(|obstacle| !obstacle.is_dynamic()).filter_map(|obstacle| {
            let contact = obstacle.contact(self.at, skin * (1.0 - SLACK))?;
            let pushes = (obstacle.is_mover() || contact.gap > -skin * SLACK) && self.blocks(&obstacle, &contact);
            (pushes && self.heeds(&obstacle)).then(|| Pinch {
                contact,
                solid: obstacle.solid(),
                is_mover: obstacle.is_mover(),
            })
        });
        pinches.min_by(|a, b| a.contact.gap.total_cmp(&b.contact.gap))
    }

    /// Takes the shortest way out that it finds. Straight ways go through all the parts in them, so no seam looks like one.
    fn dig_out(&mut self) {
        let start = self.at;
        let mut directions = ArrayVec::<DVec2, 16>::from_iter([self.up, self.up.perp(), -self.up.perp(), -self.up]);
        let normals = self.overlaps(start).map(|(_, contact)| contact.normal).take(directions.remaining_capacity());
        directions.extend(normals.collect::<ArrayVec<DVec2, 16>>());
        if directions.len() == 4 {
            return;
        }
        let mut best = self.way_out(start, None, self.rules.recoveries.into(), f64::INFINITY);
        for direction in directions {
            let limit = best.map_or(f64::INFINITY, |best| best.distance(start));
            best = self.way_out(start, Some(direction), MAX_BURIED_PARTS, limit).or(best);
        }
        self.at = best.unwrap_or(start);
        self.nearby.cover(self.at, self.at, 3.0 * self.rules.skin);
    }

    /// Leaves the deepest part again and again, in one direction or else by each one's own normal.
    fn way_out(&mut self, start: DVec2, direction: Option<DVec2>, pushes: usize, limit: f64) -> Option<DVec2> {
        let mut at = start;
        for _ in 0..=pushes {
            self.nearby.cover(at, at, 0.0);
            let Some((obstacle, contact)) = self.overlaps(at).min_by(|a, b| a.1.gap.total_cmp(&b.1.gap)) else {
                return Some(at);
            };
            at += direction.map_or(contact.normal * -contact.gap, |direction| direction * obstacle.exit(at, direction));
            if at.distance(start) >= limit {
                break;
            }
        }
        None
    }

    fn overlaps(&self, at: DVec2) -> impl Iterator<Item = (Obstacle2d<'_>, Contact2d)> {
        let solid = self.nearby.obstacles().filter(|obstacle| !obstacle.is_dynamic() && obstacle.one_way().is_none());
        solid.filter_map(move |obstacle| Some((obstacle, obstacle.contact(at, self.rules.skin * OVERLAP)?)))
    }
}
