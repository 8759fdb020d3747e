//! The one collide-and-slide that every 3D controller moves with.
//!
//! On the ground, velocity is level and the ground decides the height. In the air, velocity slides along what it hits.

mod air;
mod footing;
mod steer;
mod tolerance;
mod walk;

use arrayvec::ArrayVec;
use glam::Vec3;
use surefoot_collide::{Body, Contact, Contacts, Geometry, Layers, Nearby, math};

use self::footing::{Arrival, Footing};
use self::tolerance::{CONTACT_CLEARANCE, MAX_SLIDES, SLOPE_SLACK, SWEEP_SKIN};
use crate::{Events, Ground};

/// What a controller's settings mean for sliding and standing.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    skin: f32,
    step_height: f32,
    /// The sine and cosine of the slope limit.
    slope_sin: f32,
    slope_cos: f32,
    /// Faster than this, a character flies off a crest instead of following it.
    launch_speed: f32,
}

impl Rules {
    pub(crate) fn new(skin: f32, step_height: f32, slope_limit: f32, launch_speed: f32) -> Self {
        let (slope_sin, slope_cos) = math::sin_cos(slope_limit + SLOPE_SLACK);
        Self { skin, step_height, slope_sin, slope_cos, launch_speed }
    }

    fn is_walkable(&self, contact: &Contact) -> bool {
        contact.normal.y >= self.slope_cos
    }

    /// The furthest that ground can fall away over this distance and still be followed.
    fn snap_depth(&self, distance: f32) -> f32 {
        self.step_height + 2.0 * self.skin + distance * self.slope_sin / self.slope_cos
    }
}

/// The contacts at the start of a move, and all that it hits.
type Planes = ArrayVec<Contact, { 8 + MAX_SLIDES }>;

/// One character during one tick.
pub(crate) struct Mover<'a> {
    rules: &'a Rules,
    nearby: Nearby<'a>,
    body: Body,
    /// Where the feet were when the tick began. Like all positions here, it is relative to the rounded position.
    start: Vec3,
    at: Vec3,
    contacts: Contacts,
    footing: Option<Footing>,
    ground_before: Option<Ground>,
    pub(crate) velocity: Vec3,
    pub(crate) events: Events,
}

/// Where a tick left a character.
pub(crate) struct Moved {
    pub(crate) motion: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) ground: Option<Ground>,
    pub(crate) events: Events,
}

impl<'a> Mover<'a> {
    /// Gathers what the character can reach in `dt` seconds.
    #[inline(always)]
    pub(crate) fn begin(
        world: &'a dyn Geometry,
        rules: &'a Rules,
        body: Body,
        (position, start, velocity, ground): (Vec3, Vec3, Vec3, Option<Ground>),
        dt: f32,
    ) -> Self {
        // Enough for nearly every tick. One that needs more gathers again.
        let travel = velocity * dt;
        let mut reach = body.bounds().swept(travel).grown(2.0 * rules.skin + 2.0 * dt);
        if ground.is_some() {
            reach.min.y -= rules.snap_depth(travel.abs().element_sum());
            reach.max.y += rules.step_height;
        }
        Self {
            rules,
            nearby: Nearby::gather(world, Layers::ALL, &body, position, reach),
            body,
            start,
            at: start,
            contacts: Contacts::default(),
            footing: None,
            ground_before: ground,
            velocity,
            events: Events::default(),
        }
    }

    /// Pushes the character out of any overlap, and finds its ground.
    #[inline]
    pub(crate) fn settle(&mut self) {
        self.touch();
        // Any upward speed is a launch.
        if self.velocity.y <= 0.0 {
            if self.ground_before.is_some() {
                self.footing = self.find_footing(Arrival::Standing);
            } else {
                self.try_landing();
            }
        }
    }

    /// Moves for `dt` seconds, on the ground or through the air.
    #[inline]
    pub(crate) fn advance(&mut self, gravity: f32, dt: f32) {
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
    }

    #[inline]
    pub(crate) fn finish(&mut self) -> Moved {
        let ground = self.ground();
        let surface = ground.map(Ground::surface).filter(|now| self.ground_before.map(Ground::surface) != Some(*now));
        Moved {
            motion: self.at - self.start,
            velocity: self.velocity,
            ground,
            events: Events { surface, ..self.events },
        }
    }

    #[inline]
    pub(crate) fn ground(&self) -> Option<Ground> {
        self.footing.map(|footing| footing.ground)
    }

    /// Leaves the ground at this upward speed, unless it already rises faster.
    pub(crate) fn jump(&mut self, speed: f32) {
        self.velocity.y = math::max(self.velocity.y, speed);
        self.footing = None;
        self.events.jumped = true;
    }

    /// Whether the body could move straight up this far.
    pub(crate) fn has_headroom(&mut self, height: f32) -> bool {
        self.nearby.sweep(&self.body, self.at, Vec3::Y * height, self.margin(SWEEP_SKIN)).is_none()
    }

    /// Changes the height with the feet planted. The caller knows that there is room.
    pub(crate) fn resize_from_feet(&mut self, height: f32) {
        self.body = self.body.with_height(height);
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
        self.at = self.nearby.depenetrate(&self.body, self.at, self.rules.skin, &mut self.contacts);
    }

    /// How much larger than the body a sweep is, given a share of the skin.
    #[inline]
    fn margin(&self, share: f32) -> f32 {
        math::min(self.rules.skin * share, self.contacts.least_gap() - self.rules.skin * CONTACT_CLEARANCE)
    }

    /// What blocks a motion, and the share of it that ends a skin's width from that.
    #[inline]
    fn trace(&mut self, motion: Vec3) -> Option<(f32, Contact)> {
        let margin = self.margin(SWEEP_SKIN);
        let hit = self.nearby.sweep(&self.body, self.at, motion, margin)?;
        let closing = math::max(-motion.dot(hit.normal), f32::MIN_POSITIVE);
        Some((math::max(0.0, hit.fraction - (self.rules.skin - margin) / closing), hit.contact(self.rules.skin)))
    }

    /// Moves at a velocity until something blocks it, and takes the time used from `time`.
    #[inline]
    fn move_until_blocked(&mut self, velocity: Vec3, time: &mut f32) -> Option<Contact> {
        let motion = velocity * *time;
        let blocked = self.trace(motion);
        let fraction = blocked.map_or(1.0, |(fraction, _)| fraction);
        self.at += motion * fraction;
        *time *= 1.0 - fraction;
        blocked.map(|(_, contact)| contact)
    }

    fn is_fast(&self) -> bool {
        level(self.velocity).length_squared() > self.rules.launch_speed * self.rules.launch_speed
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
    surefoot_collide::slide(motion, &normals)
}
