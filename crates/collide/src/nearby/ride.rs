//! What moving solids do to a body: carry it, push it, or crush it.
//!
//! All pieces are where they are at the end of the tick. So to one moving solid, the body seems to come from where it
//! would be if it had moved along, and a sweep from there finds the push however fast or thin the solid is. The body is
//! then moved by a second sweep, against what stands still, and so never through a wall.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::Nearby;
use crate::geometry::Movement;
use crate::{Body, Contacts, Hit, Rotation, SolidId, math, slide};

/// Pushes by several solids, or along a wall, take turns this often.
const ROUNDS: usize = 4;
const SLIDES: usize = 4;
/// The share of the skin that a pusher keeps.
const PUSHED: f32 = 0.9;
/// A push of less than this many metres is rounding.
const NO_PUSH: f32 = 2e-5;
/// A body with less than this share of its skin all round is crushed.
const SQUEEZED: f32 = 0.25;
/// A moving solid within this share of the skin has a part in that. A deck underfoot is further.
const BLAMED: f32 = 0.7;

/// What the moving solids did to a body in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ride {
    /// Where its feet are now.
    pub at: Vec3,
    /// Where the last solid that pushed it touched it.
    pub pushed: Option<Hit>,
    /// A solid that left it no room. For the rest of the tick, the body passes through what crushes it.
    pub crushed_by: Option<SolidId>,
}

/// The solids that queries see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Seen {
    /// But for those that crush the body.
    All,
    Still,
    Only(SolidId),
}

impl Seen {
    pub(super) fn includes(self, solid: SolidId, movers: &[Movement]) -> bool {
        match self {
            Self::All => !movers.iter().any(|mover| mover.solid == solid && mover.crushes),
            Self::Still => !movers.iter().any(|mover| mover.solid == solid && !mover.is_at_rest()),
            Self::Only(only) => solid == only,
        }
    }
}

impl Nearby<'_> {
    /// Whether anything that was gathered moves. If not, a [`ride`](Self::ride) does nothing.
    #[inline]
    pub fn has_movers(&self) -> bool {
        self.findings.as_ref().is_some_and(|findings| !findings.movers.is_empty())
    }

    /// How far a solid moved the point `at` in this tick, and how it turned. `None` if it stood still, or is not near.
    #[inline]
    pub fn motion_of(&self, solid: SolidId, at: Vec3) -> Option<(Vec3, Rotation)> {
        let mover = self.findings.as_ref()?.movers.iter().find(|mover| mover.solid == solid)?;
        let stance = self.stance.unwrap_or_default();
        let (arm, to_own) =
            (stance.to_world(at) - Vec3::from(self.frame.offset()) - mover.pivot, stance.rotation.inverse());
        let turn = if mover.turn == Rotation::IDENTITY { mover.turn } else { to_own * mover.turn * stance.rotation };
        Some((to_own * (mover.turn * arm - arm + mover.shift), turn))
    }

    /// Lets this tick's moving solids act on a body that was at `start`, standing on `ground`.
    pub fn ride(&mut self, body: &Body, start: Vec3, skin: f32, ground: Option<SolidId>) -> Ride {
        let mut ride = Ride { at: start, pushed: None, crushed_by: None };
        if let Some((carried, _)) = ground.and_then(|ground| self.motion_of(ground, start)) {
            ride.at = self.slide_among(Seen::Still, body, start, start + carried, skin).0;
        }
        for round in 1..=ROUNDS {
            let Some((solid, distance)) = self.push_by_each(body, start, skin, ground, &mut ride) else { break };
            if round == ROUNDS && distance > body.radius / 2.0 {
                ride.crushed_by = Some(solid);
            }
        }
        self.see(Seen::All);
        if self.buried || ride.crushed_by.is_some() || ride.at != start {
            self.buried = self.buries(body, ride.at);
        }
        self.escape_or_be_crushed(body, skin, &mut ride);
        ride
    }

    /// Returns the longest push that was needed, if any was.
    fn push_by_each(
        &mut self,
        body: &Body,
        start: Vec3,
        skin: f32,
        ground: Option<SolidId>,
        ride: &mut Ride,
    ) -> Option<(SolidId, f32)> {
        let (mut longest, mut last) = (None, None);
        // By id, but the ground has the last word, so that nobody is pressed through the deck.
        let rank = |solid: SolidId| (Some(solid) == ground, solid);
        while let Some(next) =
            self.findings().movers.iter().map(|mover| rank(mover.solid)).filter(|next| Some(*next) > last).min()
        {
            last = Some(next);
            let solid = next.1;
            let from = start + self.motion_of(solid, start).map_or(Vec3::ZERO, |(motion, _)| motion);
            let (allowed, hit) = self.slide_among(Seen::Only(solid), body, from, ride.at, skin);
            let distance = allowed.distance(ride.at);
            if hit.is_some() && distance > NO_PUSH {
                (ride.at, ride.pushed) = (self.slide_among(Seen::Still, body, ride.at, allowed, skin).0, hit);
                longest = longest.filter(|(_, longest)| *longest >= distance).or(Some((solid, distance)));
            }
        }
        longest
    }

    /// Depenetration would share an overlap out between the moving solid and the wall. The wall must win.
    fn escape_or_be_crushed(&mut self, body: &Body, skin: f32, ride: &mut Ride) {
        let was_buried = self.buried;
        if ride.crushed_by.is_none() {
            let mut contacts = Contacts::default();
            let free = self.depenetrate(body, ride.at, skin, &mut contacts);
            let has_room = contacts.least_gap() > skin * SQUEEZED;
            if free == ride.at && !was_buried && has_room {
                return;
            }
            let fits = has_room && free.distance(ride.at) <= body.height() + body.radius && !self.buries(body, free);
            self.see(Seen::Still);
            if fits && self.sweep(body, ride.at, free - ride.at, -body.radius / 2.0).is_none() {
                ride.at = free;
                return self.see(Seen::All);
            }
            self.see(Seen::All);
        }

        self.buries(body, ride.at);
        self.touches(body, ride.at, skin * BLAMED);
        let findings = self.findings();
        for mover in &mut findings.movers {
            // A door that is shut holds like a wall, unless the body is in it already.
            let too_near = if mover.is_at_rest() { skin * SQUEEZED } else { f32::INFINITY };
            mover.crushes = ride.crushed_by == Some(mover.solid)
                || findings.enclosing.iter().any(|(solid, _)| *solid == mover.solid)
                || findings
                    .found
                    .iter()
                    .any(|found| found.contact.solid == mover.solid && found.contact.gap < too_near);
        }
        let first = findings.movers.iter().filter(|mover| mover.crushes).map(|mover| mover.solid).min();
        ride.crushed_by = ride.crushed_by.or(first);
        self.buried = self.buries(body, ride.at);
    }

    /// Goes towards `to`, along what is in the way. Returns where it ends, and the first thing that it met.
    fn slide_among(&mut self, seen: Seen, body: &Body, mut at: Vec3, to: Vec3, skin: f32) -> (Vec3, Option<Hit>) {
        let (mut normals, mut first) = (ArrayVec::<Vec3, SLIDES>::new(), None);
        // Among still solids, a thinner body keeps seams out of the way. A pusher must be felt on every tick, however slow it
        // is, or it would push in jerks.
        let (margin, back_off) = if seen == Seen::Still { (skin / 2.0, skin / 2.0) } else { (skin * PUSHED, 0.0) };
        self.see(seen);
        while at != to && !normals.is_full() {
            let motion = slide(to - at, &normals);
            let Some(hit) = self.sweep(body, at, motion, margin) else {
                return (if normals.is_empty() { to } else { at + motion }, first);
            };
            let closing = math::max(-motion.dot(hit.normal), f32::MIN_POSITIVE);
            at += motion * math::max(0.0, hit.fraction - back_off / closing);
            normals.push(hit.normal);
            first = first.or(Some(hit));
        }
        (at, first)
    }

    pub(super) fn see(&mut self, seen: Seen) {
        self.seen = seen;
        let findings = self.findings();
        let is_shown = |solid| seen.includes(solid, &findings.movers);
        findings.batch.show(is_shown);
        if findings.uses_kept {
            findings.kept.batch.show(is_shown);
            findings.kept.is_masked = true;
        }
    }
}
