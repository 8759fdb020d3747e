//! Living with solids that move.

use glam::Vec3;
use surefoot_collide::__private::slide;
use surefoot_collide::{Contact, Rotation, SolidId, math};

use super::tolerance::UPRIGHT;
use super::{Mover, level};
use crate::Ground;

impl Mover<'_> {
    /// Lets the ground carry and turn the character, and other solids push or crush it.
    pub(crate) fn ride(&mut self, dt: f32) {
        let (start, ground) = (self.at, self.ground_before.map(Ground::solid));
        let ride = self.nearby.ride(self.body, start, self.rules.skin, ground);
        self.at = ride.at;
        self.events.crushed_by = ride.crushed_by.filter(|solid| solid.as_character().is_none());
        if let Some((motion, turn)) = ground.and_then(|ground| self.nearby.motion_of(ground, start)) {
            self.carried = motion / dt;
            if turn != Rotation::IDENTITY {
                let (x, z) = (turn * Vec3::X, turn * Vec3::Z);
                self.events.turned = math::atan2(z.x - x.z, x.x + z.z);
                self.velocity = Rotation::yaw(self.events.turned) * self.velocity;
            }
        }
        if let Some(hit) = ride.pushed {
            let closing = self.velocity + self.carried - self.velocity_of(hit.solid, hit.point, dt);
            self.report(&hit.contact(0.0), closing);
        }
    }

    /// A deck that tilts, or a push down a slope, must not leave a character hanging just above its ground.
    pub(crate) fn keep_ground_after_ride(&mut self, pushed: f32) {
        if self.ground_before.is_some() && self.footing.is_none() && self.velocity.y <= 0.0 {
            self.drop_to_ground(self.rules.snap_depth(pushed), pushed);
        }
    }

    #[inline]
    pub(crate) fn velocity_of(&self, solid: SolidId, point: Vec3, dt: f32) -> Vec3 {
        self.nearby.motion_of(solid, point).map_or(Vec3::ZERO, |(motion, _)| motion / dt)
    }

    /// A wall that moves away stops a character only down to its own speed, as the front of a train's carriage does.
    pub(super) fn follow_receding_walls(&mut self, unhindered: Vec3, dt: f32) {
        for contact in self.contacts.iter().filter(|contact| !self.rules.is_walkable(contact)) {
            let normal =
                if self.footing.is_some() { level(contact.normal).normalize_or_zero() } else { contact.normal };
            let Some((motion, _)) = self.nearby.motion_of(contact.solid, contact.point) else { continue };
            let allowed = math::max((motion / dt - self.carried).dot(normal), unhindered.dot(normal));
            if allowed < 0.0 {
                self.velocity += normal * math::min(0.0, allowed - self.velocity.dot(normal));
            }
        }
    }

    /// What is left of a drift after the still solids that the character touches. A steep face turns it all into a slide.
    pub(crate) fn past_walls(&self, velocity: Vec3) -> Vec3 {
        let moves = |contact: &Contact| {
            self.nearby.motion_of(contact.solid, contact.point).is_some_and(|(motion, _)| motion != Vec3::ZERO)
        };
        let still = self.contacts.iter().filter(|contact| !moves(contact));
        if still
            .clone()
            .any(|contact| contact.normal.y > UPRIGHT && !self.rules.is_walkable(contact) && !contact.on_edge)
        {
            return Vec3::ZERO;
        }
        let walls = still.map(|contact| level(contact.normal)).filter(|wall| wall.length() > UPRIGHT);
        walls.fold(velocity, |velocity, wall| slide(velocity, &[wall.normalize()]))
    }
}
