//! Turning a character to a new up.

use glam::Vec3;
use surefoot_collide::__private::Nearby;
use surefoot_collide::{Body, Queries};

use super::Motor;
use crate::character::Orientation;

/// An up that is nearer than this (about 0.006°) is reached, so that rounding never stirs a character at rest.
const REACHED: f32 = 1e-4;
/// Up to this (about 6°) a standing character leans about its feet and keeps walking. Beyond, it tumbles.
const LEANING: f32 = 0.1;
/// Where there is no room, it tries half the turn, and half of that.
const ATTEMPTS: usize = 4;

impl Motor<'_> {
    /// Returns whether it only leant, and so should keep its ground.
    pub(super) fn turn_upright(&mut self) -> bool {
        let Some(wanted) = self.character.asked.up.take().and_then(Vec3::try_normalize) else { return false };
        let present = self.character.up();
        if wanted.distance(present) < REACHED {
            return false;
        }
        let mut up = wanted;
        for _ in 0..if self.mover.events.crushed_by.is_some() { 0 } else { ATTEMPTS } {
            let leans = self.mover.ground_before.is_some() && up.distance(present) < LEANING;
            let orientation = self.character.orientation.turned_to(up, self.character.look);
            if let Some((body, shift)) = self.find_room(orientation, leans) {
                self.take_orientation(orientation, body, shift, leans);
                self.character.asked.up = Some(wanted).filter(|_| up != wanted);
                return leans;
            }
            up = (up + present).try_normalize().unwrap_or(self.character.rotation() * self.character.look.right());
        }
        self.character.asked.up = Some(wanted);
        false
    }

    /// The turned body, and how far its position must move.
    fn find_room(&mut self, orientation: Orientation, leans: bool) -> Option<(Body, Vec3)> {
        let (old, layers, skin) = (self.mover.body.clone(), self.chassis.rules.layers, self.chassis.rules.skin);
        let new = old.clone().turned(orientation.rotation()?);
        let middle = old.centre();
        let pivot = if leans { Vec3::ZERO } else { middle };
        let position = self.character.position + self.world_direction(self.mover.at);
        let mut shift = old.to_world(pivot) - new.to_world(pivot);

        // The queries below need this thread's scratch space.
        self.mover.nearby.release();
        let free = self.world.depenetrate(&new, position + shift, skin, layers);
        shift += free - (position + shift);
        let way = shift + new.to_world(middle) - old.to_world(middle);
        let core = Body::sphere(old.radius() / 2.0).ok()?;
        let from = position + old.to_world(middle) - Vec3::Y * core.radius();
        let fits = way.length() <= old.height()
            && !self.world.overlaps(&new, free, layers)
            && !Nearby::new(self.world, layers, &new, free).touches(&new, Vec3::ZERO, skin / 2.0)
            && self.world.sweep(&core, from, way, layers).is_none();
        fits.then_some((new, shift))
    }

    fn take_orientation(&mut self, orientation: Orientation, body: Body, shift: Vec3, leans: bool) {
        let (own_velocity, carried) = (self.mover.velocity, self.world_direction(self.mover.carried));
        let drift = self.world_direction(self.drift());
        self.leave_frame();
        self.character.remainder.add(&mut self.character.position, shift);
        (self.character.orientation, self.rotation) = (orientation, orientation.rotation());
        self.mover.nearby = Nearby::new(self.world, self.chassis.rules.layers, &body, self.character.position);
        *self.mover.body = body;

        self.enter_frame();
        if leans {
            self.mover.velocity = own_velocity;
        }
        let drift = self.own_direction(drift);
        (self.mover.carried, self.character.drift) = (self.own_direction(carried), [drift.x, drift.z].into());
        for index in 0..self.mover.events.impacts.len() {
            let mut impact = self.mover.events.impacts[index];
            impact.point = self.to_own(impact.point);
            (impact.normal, impact.velocity) = (self.own_direction(impact.normal), self.own_direction(impact.velocity));
            self.mover.events.impacts[index] = impact;
        }
        self.mover.gather(self.dt);
    }
}
