//! The one collide-and-slide that every 3D controller moves with.
//!
//! On the ground, velocity is level and the ground decides the height. In the air, velocity slides along what it hits.

mod air;
mod footing;
mod platforms;
mod steer;
mod tolerance;
mod walk;

use arrayvec::ArrayVec;
use glam::Vec3;
use surefoot_collide::__private::{Contacts, Nearby};
use surefoot_collide::{Body, Contact, Geometry, Layers, Tag, math};

use self::footing::{Arrival, Footing};
use self::tolerance::{CONTACT_CLEARANCE, MAX_SLIDES, SLOPE_SLACK, SWEEP_SKIN};
use crate::{Events, Ground, Impact};

/// What a controller's settings mean for sliding and standing.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub(crate) skin: f32,
    pub(crate) step_height: f32,
    pub(crate) slope: Slope,
    /// Faster than this, a character flies off a crest instead of following it.
    pub(crate) launch_speed: f32,
    /// Whether level speed may carry a character up a steep face.
    pub(crate) surfs: bool,
    pub(crate) layers: Layers,
    pub(crate) unstandable: Vec<Tag>,
}

/// The steepest ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slope {
    sin: f32,
    cos: f32,
    tan: f32,
}

impl Slope {
    pub(crate) fn of(degrees: f32) -> Self {
        let (sin, cos) = math::sin_cos(degrees + SLOPE_SLACK);
        Self { sin, cos, tan: sin / cos }
    }
}

impl Rules {
    #[inline]
    fn is_walkable(&self, contact: &Contact) -> bool {
        contact.normal.y >= self.slope.cos && self.is_standable(contact)
    }

    #[inline]
    fn is_standable(&self, contact: &Contact) -> bool {
        self.unstandable.is_empty() || !self.unstandable.contains(&contact.surface)
    }

    /// The furthest that ground can fall away over this distance and still be followed.
    #[inline]
    fn snap_depth(&self, distance: f32) -> f32 {
        self.step_height + 2.0 * self.skin + distance * self.slope.tan
    }
}

/// The contacts at the start of a move, and all that it hits.
type Planes = ArrayVec<Contact, { 8 + MAX_SLIDES }>;

/// One character during one tick. Everything is in its body's own frame, as that lay when the tick began.
pub(crate) struct Mover<'a> {
    rules: &'a Rules,
    pub(crate) nearby: Nearby<'a>,
    pub(crate) body: &'a mut Body,
    /// Its feet.
    pub(crate) at: Vec3,
    /// Relative to the ground, if it began the tick on any.
    pub(crate) velocity: Vec3,
    /// Borrowed, since building a mover would otherwise copy its empty buffer.
    pub(crate) contacts: &'a mut Contacts,
    footing: Option<Footing>,
    pub(crate) ground_before: Option<Ground>,
    /// The velocity of the platform that it began the tick on.
    pub(crate) carried: Vec3,
    pub(crate) launch_speed: f32,
    pub(crate) events: &'a mut Events,
}

impl<'a> Mover<'a> {
    /// A mover with no speed, at the origin of its frame.
    #[inline(always)]
    pub(crate) fn new(
        world: &'a dyn Geometry,
        rules: &'a Rules,
        body: &'a mut Body,
        position: Vec3,
        ground: Option<Ground>,
        contacts: &'a mut Contacts,
        events: &'a mut Events,
    ) -> Self {
        Self {
            rules,
            nearby: Nearby::new(world, rules.layers, body, position),
            body,
            at: Vec3::ZERO,
            velocity: Vec3::ZERO,
            contacts,
            footing: None,
            ground_before: ground,
            carried: Vec3::ZERO,
            launch_speed: rules.launch_speed,
            events,
        }
    }

    /// Gathers what nearly every tick of `dt` seconds can reach. One that needs more gathers again.
    #[inline(always)]
    pub(crate) fn gather(&mut self, dt: f32) {
        let (travel, rules) = (self.velocity * dt, self.rules);
        let steps =
            self.ground_before.map_or([0.0; 2], |_| [rules.snap_depth(travel.abs().element_sum()), rules.step_height]);
        self.nearby.gather(self.body, travel, 2.0 * rules.skin + 2.0 * dt, steps);
    }

    /// Pushes the character out of any overlap, and finds its ground.
    #[inline]
    pub(crate) fn settle(&mut self) {
        self.touch();
        // Any upward speed is a launch.
        if self.velocity.y <= 0.0 {
            if self.ground_before.is_some() {
                self.find_footing(Arrival::Standing);
            } else {
                self.try_landing();
            }
        }
    }

    /// A controller with a thicker skin leaves a character too high for this one to feel the ground.
    #[inline]
    pub(crate) fn keep_near_ground(&mut self) {
        if self.footing.is_none() && self.ground_before.is_some() && self.velocity.y <= 0.0 {
            self.drop_to_ground(tolerance::THICKEST_USUAL_SKIN, 0.0);
        }
    }

    /// Moves for `dt` seconds, on the ground or through the air.
    #[inline]
    pub(crate) fn advance(&mut self, gravity: f32, dt: f32) {
        let before = self.velocity;
        if self.footing.is_some() {
            self.walk(dt);
        } else {
            // Half before and half after makes the arc exact at any tick rate.
            self.velocity.y -= gravity * dt / 2.0;
            self.fly(dt);
        }
        if self.footing.is_none() {
            self.velocity.y -= gravity * dt / 2.0;
        }
        if self.nearby.has_movers() {
            self.follow_receding_walls(before - Vec3::Y * (gravity * dt), dt);
        }
    }

    #[inline]
    pub(crate) fn ground(&self) -> Option<Ground> {
        self.footing.as_ref().map(|footing| footing.ground)
    }

    #[inline]
    pub(crate) fn ground_normal(&self) -> Option<Vec3> {
        self.footing.as_ref().map(|footing| footing.normal)
    }

    #[inline]
    pub(crate) fn leave_ground(&mut self) {
        self.footing = None;
    }

    /// Notes that the character, at `velocity`, ran into something. The first touch of each solid counts.
    fn report(&mut self, contact: &Contact, velocity: Vec3) {
        let Contact { solid, surface, point, normal, .. } = *contact;
        if self.events.impacts.iter().all(|known| known.solid != solid) {
            let _ = self.events.impacts.try_push(Impact { solid, surface, point, normal, velocity });
        }
    }

    /// Whether the body could move straight up this far.
    pub(crate) fn has_headroom(&mut self, height: f32) -> bool {
        self.nearby.sweep(self.body, self.at, Vec3::Y * height, self.margin(SWEEP_SKIN)).is_none()
    }

    /// Changes the height with the feet planted. The caller knows that there is room.
    pub(crate) fn resize_from_feet(&mut self, height: f32) {
        *self.body = self.body.clone().with_height(height);
        self.touch();
    }

    /// Changes the height with the head planted, or as nearly as the ground allows. Returns whether there was room.
    pub(crate) fn resize_from_head(&mut self, height: f32) -> bool {
        let growth = height - self.body.height();
        let mut descent = growth;
        if growth > 0.0 {
            descent *= self.trace(Vec3::NEG_Y * growth).map_or(1.0, |(fraction, _)| fraction);
            if descent < growth && !self.has_headroom(growth - descent) {
                return false;
            }
        }
        self.at.y -= descent;
        self.resize_from_feet(height);
        true
    }

    /// Restores the skin, and notes what the body touches here.
    #[inline]
    fn touch(&mut self) {
        self.at = self.nearby.depenetrate(self.body, self.at, self.rules.skin, self.contacts);
    }

    /// Moves, and notes what the body touches then, if that is plain sailing.
    #[inline(always)]
    fn glide(&mut self, motion: Vec3) -> bool {
        let glides = self.nearby.glide(self.body, self.at, motion, self.rules.skin, self.contacts);
        if glides {
            self.at += motion;
        }
        glides
    }

    /// How much larger than the body a sweep is, given a share of the skin.
    #[inline]
    fn margin(&self, share: f32) -> f32 {
        math::min(self.rules.skin * share, self.contacts.least_gap() - self.rules.skin * CONTACT_CLEARANCE)
    }

    /// What blocks a motion, and the share of it that ends a skin's width from that.
    #[inline(always)]
    pub(crate) fn trace(&mut self, motion: Vec3) -> Option<(f32, Contact)> {
        let margin = self.margin(SWEEP_SKIN);
        let hit = self.nearby.sweep(self.body, self.at, motion, margin)?;
        let closing = math::max(-motion.dot(hit.normal), f32::MIN_POSITIVE);
        Some((math::max(0.0, hit.fraction - (self.rules.skin - margin) / closing), hit.contact(self.rules.skin)))
    }

    /// Moves at a velocity until something blocks it, and takes the time used from `time`.
    #[inline(always)]
    fn move_until_blocked(&mut self, velocity: Vec3, time: &mut f32) -> Option<Contact> {
        let motion = velocity * *time;
        let blocked = self.trace(motion);
        let fraction = blocked.map_or(1.0, |(fraction, _)| fraction);
        self.at += motion * fraction;
        *time *= 1.0 - fraction;
        blocked.map(|(_, contact)| contact)
    }

    fn is_fast(&self) -> bool {
        level(self.velocity).length_squared() > self.launch_speed * self.launch_speed
    }
}

/// The vector without its height.
#[inline]
pub(crate) fn level(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// What is left of a motion that may enter none of these contacts.
#[inline]
fn slide_along(motion: Vec3, contacts: &[Contact]) -> Vec3 {
    if contacts.is_empty() {
        return motion;
    }
    let mut normals = ArrayVec::<Vec3, { 8 + MAX_SLIDES }>::new();
    normals.extend(contacts.iter().map(|contact| contact.normal));
    surefoot_collide::__private::slide(motion, &normals)
}
