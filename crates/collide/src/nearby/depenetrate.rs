//! Moves a body out of what it overlaps.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{Nearby, place};
use crate::kept::Question;
use crate::kernel::{self, Query};
use crate::planes::nearest_allowed;
use crate::region::{Point, point};
use crate::{Body, Contacts, math};

/// A gap is left alone down to this share of the skin, so that rounding never stirs a body at rest.
const TOLERATED: f32 = 0.75;
/// A glide keeps this share of the skin, which is safely more.
const GLIDING: f32 = 0.8;
/// Contacts are reported out to this share of the skin.
const TOUCHING: f32 = 1.25;
/// A push that widens the least gap by less than this share of the skin is not worth a visible move.
const WORTHWHILE: f32 = 0.125;
/// A push may be this many times the gap that it gains. More would squirt a body out of a narrow wedge.
const LEVERAGE: f32 = 6.0;
/// An overlap beyond this share of the radius is near the axis, where a normal no longer shows the way out.
const DEEP: f32 = 0.9;
const ROUNDS: usize = 12;

impl Nearby<'_> {
    /// Moves a body the shortest way that leaves `skin` metres between it and everything else. Returns where its feet
    /// are then, and lists in `contacts` what it touches there: everything within 1.25 skins.
    ///
    /// Gaps of three quarters of the skin are left alone. A body that does not fit stays, centred, where it is.
    #[inline(always)]
    pub fn depenetrate(&mut self, body: &Body, at: Vec3, skin: f32, contacts: &mut Contacts) -> Vec3 {
        let mut at = point(at);
        self.contacts(body, at.into(), skin * TOUCHING, contacts);
        if self.buried || contacts.least_gap() < skin * TOLERATED {
            at = point(self.make_room(body, at, skin, contacts));
        }
        at.into()
    }

    /// A short cut for the usual move, which passes everything or runs along a single face. `true` promises that a
    /// [`sweep`](Self::sweep) within half a skin hits nothing and that [`depenetrate`](Self::depenetrate) leaves the body
    /// where it ends, and lists the same `contacts` as that would. `false` says nothing, and leaves them alone.
    #[inline(always)]
    pub fn glide(&mut self, body: &Body, from: Vec3, motion: Vec3, skin: f32, contacts: &mut Contacts) -> bool {
        if self.buried || body.polytope.is_some() {
            return false;
        }
        let (level, margin, from) = (self.simd, skin * TOUCHING, point(from));
        let question = self.question(body, from + point(motion), from, margin);
        let findings = self.findings();
        let (query, (blocks, _, at_end)) =
            (Query { capsule: place(body, question.feet), margin, motion: -motion }, findings.for_query());
        if blocks.is_empty() {
            at_end.set(None);
        } else if !kernel::glide(level, &blocks, &query, skin * GLIDING, at_end) {
            return false;
        }
        findings.kept.asked = if findings.is_all_kept() { question } else { Question::NONE };
        self.hand_over(contacts);
        true
    }

    fn make_room(&mut self, body: &Body, at: Point, skin: f32, contacts: &mut Contacts) -> Vec3 {
        let mut at = Vec3::from(at);
        if std::mem::take(&mut self.buried) || contacts.least_gap() < -body.radius * DEEP {
            at = self.way_out(body, at).unwrap_or(at);
            self.contacts(body, at, skin * TOUCHING, contacts);
        }
        at = self.push_in_rounds(body, at, skin, contacts);
        if body.polytope.is_some() && contacts.least_gap().abs() < skin * WORTHWHILE {
            at = self.unstick(body, at, skin, contacts).unwrap_or(at);
        }
        at
    }

    /// A box that touches another of the same width seems squeezed between that one's sides, until it backs off its face.
    #[cold]
    fn unstick(&mut self, body: &Body, from: Vec3, skin: f32, contacts: &mut Contacts) -> Option<Vec3> {
        let mut there = Contacts::default();
        let free = contacts.iter().find_map(|contact| {
            let at = from + contact.normal * (skin - contact.gap);
            self.contacts(body, at, skin * TOUCHING, &mut there);
            let at = self.push_in_rounds(body, at, skin, &mut there);
            (there.least_gap() >= skin * TOLERATED).then_some(at)
        })?;
        *contacts = there;
        Some(free)
    }

    /// `contacts` are those at `at`, before and after.
    fn push_in_rounds(&mut self, body: &Body, mut at: Vec3, skin: f32, contacts: &mut Contacts) -> Vec3 {
        for _ in 0..ROUNDS {
            if contacts.least_gap() >= skin * TOLERATED {
                break;
            }
            let Some(push) = push_out(contacts, skin) else { break };
            // Anything that it does not touch yet is a radius from its axis, so a shorter push crosses nothing.
            at += push.clamp_length_max(body.radius * 0.9);
            self.contacts(body, at, skin * TOUCHING, contacts);
        }
        at
    }

    /// The nearest place along an axis where a body that is deep in something overlaps only a little. Faces cannot
    /// guide it there, since the nearest may lead into a neighbouring solid.
    #[cold]
    fn way_out(&mut self, body: &Body, from: Vec3) -> Option<Vec3> {
        // Down counts as far, so that a body sunk to the chest rises out of a floor rather than dropping through.
        let directions = [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y / 3.0];
        let mut is_out = |at: Vec3| !self.buries(body, at) && !self.touches(body, at, -body.radius / 4.0);
        // Each ring is a quarter further out than the last, so the search ends some 200 radii away.
        let rings = std::iter::successors(Some(body.radius / 4.0), |distance| Some(distance * 1.25)).take(31);
        let mut trials = rings.flat_map(|distance| directions.map(|direction| direction * distance));
        let mut outside = trials.find(|offset| is_out(from + *offset))?;
        let mut inside = outside / 1.25;
        for _ in 0..8 {
            let middle = (inside + outside) / 2.0;
            *(if is_out(from + middle) { &mut outside } else { &mut inside }) = middle;
        }
        Some(from + outside)
    }
}

/// The shortest push that opens every gap to the skin or, where the body is squeezed, as far as they can all open.
fn push_out(contacts: &Contacts, skin: f32) -> Option<Vec3> {
    let normals: ArrayVec<Vec3, { Contacts::CAPACITY }> = contacts.iter().map(|contact| contact.normal).collect();
    let least = contacts.least_gap();
    let push_to = |gap: f32| {
        nearest_allowed(Vec3::ZERO, &normals, |index| gap - contacts[index].gap, skin * WORTHWHILE / 16.0)
            .filter(|push| push.length() <= LEVERAGE * (gap - least))
    };
    if let Some(push) = push_to(skin) {
        return Some(push);
    }
    let (mut possible, mut impossible, mut best) = (least, skin, None);
    while impossible - possible > math::max(skin * WORTHWHILE / 4.0, (skin - least) / 4096.0) {
        let gap = (possible + impossible) / 2.0;
        match push_to(gap) {
            Some(push) => (possible, best) = (gap, Some(push)),
            None => impossible = gap,
        }
    }
    best.filter(|_| possible - least > skin * WORTHWHILE)
}
