//! What counts as ground: a walkable face, the edge of a step, or steep faces that together stop a fall.

use glam::{BVec3, Vec3};
use surefoot_collide::{Body, Contact, math};

use super::tolerance::{LEDGE_GRIP, STEP_SLACK, SWEEP_SKIN, UPRIGHT};
use super::{Mover, Planes, level, slide_along};
use crate::Ground;

/// The floor under a character, as a plane from which steps are measured.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    pub(super) point: Vec3,
    /// Straight up on an edge, whose own normal says nothing about the floor.
    pub(super) normal: Vec3,
    pub(super) on_edge: bool,
    pub(super) ground: Ground,
}

impl Footing {
    #[inline]
    pub(super) fn on(contact: &Contact) -> Self {
        Self {
            point: contact.point,
            normal: Vec3::select(BVec3::splat(contact.on_edge), Vec3::Y, contact.normal),
            on_edge: contact.on_edge,
            ground: Ground::new(contact.solid, contact.surface),
        }
    }

    pub(super) fn on_step(top: &Contact) -> Self {
        Self { normal: Vec3::Y, on_edge: true, ..Self::on(top) }
    }

    /// How far a point is above the floor.
    #[inline]
    pub(super) fn height_of(&self, point: Vec3) -> f32 {
        (point - self.point).dot(self.normal) / self.normal.y
    }
}

/// How a character came to touch something, which decides how little is enough to stand on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    Falling,
    Standing,
    Walking,
}

impl Mover<'_> {
    /// Stands on the ground among the present contacts, and returns whether there is any.
    #[inline(always)]
    pub(super) fn find_footing(&mut self, arrival: Arrival) -> bool {
        self.find_walkable_footing() || (!self.contacts.is_empty() && self.find_steep_footing(arrival))
    }

    #[inline(always)]
    pub(super) fn find_walkable_footing(&mut self) -> bool {
        let walkable = self.contacts.iter().filter(|contact| self.rules.is_walkable(contact));
        let mut flattest: Option<&Contact> = None;
        for contact in walkable {
            flattest = flattest.filter(|best| best.normal.y >= contact.normal.y).or(Some(contact));
        }
        self.footing = flattest.map(Footing::on);
        self.footing.is_some()
    }

    fn find_steep_footing(&mut self, arrival: Arrival) -> bool {
        self.footing = self.wedged_footing().or_else(|| self.perched_footing(arrival));
        self.footing.is_some()
    }

    /// Steep contacts are ground if they slow a fall as much as a walkable slope would.
    fn wedged_footing(&self) -> Option<Footing> {
        // A floor that cannot be stood on must not count as a wedge.
        let holds = |contact: &&Contact| contact.normal.y < self.rules.slope.cos;
        let steep: Planes = self.contacts.iter().filter(holds).copied().collect();
        let fall = slide_along(Vec3::NEG_Y, &steep);
        let highest = steep
            .iter()
            .filter(|contact| contact.normal.y > 0.0)
            .reduce(|a, b| if b.point.y > a.point.y { b } else { a })?;
        let point = if highest.on_edge { highest.point } else { self.at };
        (fall.length() <= self.rules.slope.sin).then(|| Footing {
            point,
            normal: (fall + Vec3::Y).normalize_or(Vec3::Y),
            ..Footing::on(highest)
        })
    }

    /// A round base meets the edge of a step at a steep angle. That is ground if there is room to stand just behind it.
    fn perched_footing(&mut self, arrival: Arrival) -> Option<Footing> {
        self.contacts.clone().iter().find_map(|contact| {
            let grips = contact.on_edge && contact.normal.y >= LEDGE_GRIP;
            let supports = contact.normal.y > if contact.on_edge { 0.0 } else { UPRIGHT };
            let leaving = arrival == Arrival::Walking && self.velocity.dot(contact.normal) > 0.0;
            if !grips && (!supports || arrival == Arrival::Falling || (leaving && !self.has_floor_below(contact))) {
                return None;
            }
            let climb = if arrival == Arrival::Falling { self.rules.skin } else { self.rules.step_height };
            self.top_behind(contact, contact.point.y + climb).map(|top| Footing::on_step(&top))
        })
    }

    /// Whether stepping off this contact is a step down, and not a fall.
    fn has_floor_below(&mut self, contact: &Contact) -> bool {
        let outward = level(contact.normal).normalize_or(Vec3::X);
        let past_edge = (contact.point - self.at - self.body.furthest(-outward)).dot(outward) + 2.0 * self.rules.skin;
        let drop = Vec3::NEG_Y * math::max(0.0, self.rules.snap_depth(0.0) - (contact.point.y - self.at.y));
        let margin = self.margin(SWEEP_SKIN);
        [past_edge, past_edge + self.bank_depth()].into_iter().any(|distance| {
            let below = self.nearby.sweep(self.body, self.at + outward * distance, drop, margin);
            below.is_some_and(|hit| hit.on_edge || self.rules.is_walkable(&hit.contact(margin)))
        })
    }

    /// The place to stand just behind a steep contact, if there is one no higher than `limit` with room for the body.
    ///
    /// It tries the body out there, so the answer is the same at any speed.
    pub(super) fn top_behind(&mut self, contact: &Contact, limit: f32) -> Option<Contact> {
        let inward = level(-contact.normal).normalize_or(Vec3::X);
        // Near enough to an edge that it is walkable: under the part of the base that is flatter than the limit.
        let lean = 0.9 * self.rules.slope.sin;
        let sole = self.body.furthest(inward * lean - Vec3::Y * (1.0 - lean * lean).sqrt());
        let onto_edge = math::max(0.0, (contact.point - self.at - sole).dot(inward)) + self.rules.skin / 2.0;
        let has_slant = contact.normal.y > UPRIGHT && limit > contact.point.y + self.rules.skin;
        let margin = self.margin(SWEEP_SKIN);
        for share in &[0.0, 0.5, 1.0][..if has_slant { 3 } else { 1 }] {
            let from =
                (self.at + inward * (onto_edge + share * self.bank_depth())).with_y(limit + 2.0 * self.rules.skin);
            // An edge that is only just behind the sole is below the feet, by up to the skin.
            let drop = Vec3::Y * math::min(0.0, math::min(self.at.y, contact.point.y) - from.y);
            let hit =
                self.nearby.sweep(self.body, from, drop, margin).filter(|hit| hit.point.y <= limit + STEP_SLACK)?;
            let top = hit.contact(margin);
            if self.rules.is_walkable(&top) {
                let fits = !self.nearby.touches(self.body, from + drop * hit.fraction, margin - self.rules.skin / 2.0);
                return (fits && self.is_open_above(top.point)).then_some(top);
            }
        }
        None
    }

    /// A round head would let the body ride halfway up into an opening that is too low to enter.
    fn is_open_above(&mut self, point: Vec3) -> bool {
        let skin = self.rules.skin;
        let Ok(probe) = Body::sphere(2.0 * skin) else { return true };
        self.nearby.sweep(&probe, point + Vec3::Y * skin, Vec3::Y * (self.body.height() - 5.0 * skin), 0.0).is_none()
    }

    /// How far back the top of a low bank can be, if its side is too steep to walk.
    fn bank_depth(&self) -> f32 {
        math::min(self.rules.step_height / self.rules.slope.tan, self.body.radius())
    }
}
