//! Moving through the air: sliding along steep faces, and landing.

use arrayvec::ArrayVec;
use glam::Vec3;
use surefoot_collide::__private::slide;
use surefoot_collide::{Contact, math};

use super::footing::Arrival;
use super::tolerance::{ALONG_WALL, MAX_SLIDES, UPRIGHT};
use super::{Mover, Planes, level, slide_along};

impl Mover<'_> {
    #[inline]
    pub(super) fn fly(&mut self, time: f32) {
        if !(self.contacts.is_empty() && self.glide(self.velocity * time)) {
            self.fly_among_solids(time);
        } else if self.velocity.y <= 0.0 {
            self.try_landing();
        }
    }

    #[inline(never)]
    fn fly_among_solids(&mut self, mut time: f32) {
        let mut wanted = self.velocity;
        let mut planes = Planes::new();
        planes.extend(self.contacts.iter().copied());
        if planes.iter().any(|contact| self.may_land_on(contact)) && self.try_landing() {
            return self.walk(time);
        }
        for _ in 0..MAX_SLIDES {
            self.velocity = if planes.is_empty() { wanted } else { self.slide_in_air(wanted, &planes) };
            let from = self.at;
            let Some(contact) = self.move_until_blocked(self.velocity, &mut time) else { break };
            self.report(&contact, self.velocity);
            self.touch();
            if self.may_land_on(&contact) && self.try_landing() {
                return self.walk(time);
            }
            // Planes that have been left behind took their toll for good: round a curve, each face turns the velocity
            // that the last one left.
            let (count, moved) = (planes.len(), self.at - from);
            planes.retain(|plane| moved.dot(plane.normal) < self.rules.skin / 4.0);
            if planes.len() < count {
                wanted = self.velocity;
            }
            planes.push(contact);
        }
        self.touch();
        if self.velocity.y <= 0.0 {
            self.try_landing();
        }
    }

    fn slide_in_air(&mut self, mut wanted: Vec3, planes: &[Contact]) -> Vec3 {
        planes.iter().filter(|plane| wanted.dot(plane.normal) < 0.0).for_each(|plane| self.report(plane, wanted));
        if !self.rules.surfs {
            // To level speed a steep face is a wall, so it can neither climb the face nor hold on to it.
            let walls: ArrayVec<Vec3, { 8 + MAX_SLIDES }> = self.downhills(planes).collect();
            wanted = slide(level(wanted), &walls).with_y(wanted.y);
        }
        slide_along(wanted, planes)
    }

    /// Changes the level velocity in the air. A slide down a steep face goes on: that is gravity's doing.
    pub(crate) fn steer_level(&mut self, mut wanted: Vec3) {
        let most = (wanted.length_squared() + level(self.velocity).length_squared()).sqrt();
        // Between two faces, the way down is along their crease.
        let along_all = level(slide_along(Vec3::NEG_Y, self.contacts));
        for downhill in (along_all.length() > UPRIGHT)
            .then(|| along_all.normalize())
            .into_iter()
            .chain(self.downhills(self.contacts))
        {
            let sliding = self.velocity.dot(downhill);
            if sliding > 0.0 {
                wanted += downhill * math::max(0.0, sliding - wanted.dot(downhill));
            }
        }
        // Slides down several faces overlap, and must not add up.
        self.velocity = wanted.clamp_length_max(most).with_y(self.velocity.y);
    }

    /// The level way down each of the faces that hold a body up but are no ground.
    fn downhills(&self, contacts: &[Contact]) -> impl Iterator<Item = Vec3> {
        let steep = contacts.iter().filter(|contact| contact.normal.y > UPRIGHT && !self.rules.is_walkable(contact));
        steep.map(|contact| level(contact.normal)).filter(|way| way.length() > UPRIGHT).map(Vec3::normalize)
    }

    /// A rising character lands only on a face that it runs into, and a fast one slides up that too.
    fn may_land_on(&self, contact: &Contact) -> bool {
        let runs_into = || self.velocity.dot(contact.normal) < -ALONG_WALL * self.velocity.y;
        self.velocity.y <= 0.0
            || (self.rules.is_walkable(contact) && !contact.on_edge && runs_into() && !self.is_fast())
    }

    #[inline]
    pub(super) fn try_landing(&mut self) -> bool {
        self.find_footing(Arrival::Falling);
        let Some(footing) = self.footing else { return false };
        self.events.landed = Some((0.0 - self.velocity.y).clamp(0.0, f32::INFINITY));
        // At speed, a slope turns some of the fall into a run. Otherwise a landing must not make the character slip.
        self.velocity = if self.is_fast() {
            let along_slope = slide(self.velocity, &[footing.normal]);
            level(along_slope).normalize_or_zero() * along_slope.length()
        } else {
            level(self.velocity)
        };
        true
    }
}
