//! What is ground, and how a character keeps to it.

use arrayvec::ArrayVec;
use glam::DVec2;
use surefoot_collide::__private::{Contact2d, Obstacle2d};

use super::{Mover, SLACK, Touch};
use crate::{Ground2d, ImpactKind};

const MAX_TOUCHES: usize = 32;
/// The least of up in the normal of a step's corner that bears weight.
const LEAST_LEDGE: f64 = 0.05;

impl Mover<'_> {
    /// Sorts the contact of a character at `at`.
    pub(super) fn touch(&self, obstacle: &Obstacle2d, at: DVec2, contact: Contact2d) -> Touch {
        let (rules, rise) = (self.rules, contact.normal.dot(self.up));
        // A round body meets a step by its corner, whose normal says nothing of the top.
        let is_step = |corner: DVec2| {
            rules.step > 0.0
                && rise > LEAST_LEDGE
                && self.height_of(contact.point, at) <= rules.step + rules.skin * SLACK
                && obstacle.faces_at(corner).any(|face| face.dot(self.up) >= rules.least_ground)
        };
        let kind = match rise {
            _ if rules.is_free => ImpactKind::Wall,
            _ if rise >= rules.least_ground || contact.corner.is_some_and(is_step) => ImpactKind::Ground,
            _ if -rise >= rules.least_ground => ImpactKind::Ceiling,
            _ => ImpactKind::Wall,
        };
        Touch {
            contact,
            kind,
            solid: obstacle.solid(),
            surface: obstacle.surface(),
            is_one_way: obstacle.one_way().is_some(),
        }
    }

    /// How far a point is above the floor that a character at `at` would stand on.
    pub(super) fn height_of(&self, point: DVec2, at: DVec2) -> f64 {
        (point - at).dot(self.up) + f64::from(self.rules.body.extent(self.up.as_vec2())) + self.rules.skin - self.perch
    }

    /// Finds the ground after a move `from` somewhere, snapping down to it if it had ground `before` or has just appeared.
    pub(super) fn land(&mut self, from: DVec2, before: Option<Ground2d>, is_new: bool) -> Option<Ground2d> {
        let may_snap = before.is_some() || is_new;
        let Touch { contact, solid, surface, is_one_way, .. } =
            self.footing().or_else(|| may_snap.then(|| self.snap(from, before))?)?;
        // A box on a ledge stands on its own flat side. Only its skin is round, and a sprite must not tilt with that.
        let side = if self.up.x.abs() > self.up.y.abs() {
            DVec2::X * self.up.x.signum()
        } else {
            DVec2::Y * self.up.y.signum()
        };
        let is_on_ledge = contact.corner.is_some()
            && self.rules.body.radius() == 0.0
            && side.dot(self.up) > contact.normal.dot(self.up);
        let normal = if is_on_ledge { side } else { contact.normal };
        Some(Ground2d { solid: solid.number(), surface: surface.bits(), normal: normal.as_vec2(), is_one_way })
    }

    /// What a character at `at` touches.
    pub(super) fn touches(&self, at: DVec2) -> impl Iterator<Item = Touch> {
        self.nearby.obstacles().filter_map(move |obstacle| {
            let contact = obstacle.contact(at, self.rules.skin * (1.0 + SLACK))?;
            (self.blocks(&obstacle, &contact) && self.heeds(&obstacle)).then(|| self.touch(&obstacle, at, contact))
        })
    }

    /// The ground that it touches where it is.
    pub(super) fn footing(&self) -> Option<Touch> {
        let mut touches = ArrayVec::<Touch, MAX_TOUCHES>::new();
        touches.extend(self.touches(self.at).take(MAX_TOUCHES));
        let is_real = |touch: &&Touch| !touches.iter().any(|face| face.hides(touch, self.rules.skin));
        let ground = touches.iter().filter(|touch| touch.kind == ImpactKind::Ground).filter(is_real);
        // Solid ground first, so that it is not told that it can drop while it also stands on that.
        let rank = |touch: &Touch| touch.contact.normal.dot(self.up) - f64::from(u8::from(touch.is_one_way)) * 1e-3;
        let best = ground.reduce(|best, touch| if rank(touch) > rank(best) { touch } else { best });
        best.copied().or_else(|| self.wedge(touches.iter().filter(is_real)))
    }

    /// Two steep faces that together stop a fall count as level ground.
    fn wedge<'t>(&self, touches: impl Iterator<Item = &'t Touch> + Clone) -> Option<Touch> {
        let lean = |touch: &Touch| self.up.perp_dot(touch.contact.normal);
        let on_side = |side: f64| {
            let touches = touches.clone().filter(|touch| lean(touch) * side > 0.0);
            touches.max_by(|a, b| a.contact.normal.dot(self.up).total_cmp(&b.contact.normal.dot(self.up)))
        };
        let (left, right) = (on_side(1.0)?, on_side(-1.0)?);
        let support = (left.contact.normal * -lean(right) + right.contact.normal * lean(left)).dot(self.up);
        let mut ground = Touch { kind: ImpactKind::Ground, ..*left };
        ground.contact.normal = self.up;
        (support > 1e-3).then_some(ground)
    }

    fn snap(&mut self, from: DVec2, before: Option<Ground2d>) -> Option<Touch> {
        let (rules, start, up) = (self.rules, self.at, self.up);
        // Following a slope, or leaving its crest, takes a drop that is no step.
        let run = up.perp_dot(start - from).abs();
        let fall = |rise: f64| {
            let cosine = rise.clamp(rules.least_ground, 1.0);
            run * (1.0 - cosine * cosine).sqrt() / cosine
        };
        let allowed =
            rules.snap + rules.skin * SLACK + before.map_or(0.0, |ground| fall(ground.normal.as_dvec2().dot(up)));
        let ground = self.advance(-up * (allowed + fall(0.0))).and_then(|_| self.footing());
        let ground = ground.filter(|ground| (start - self.at).dot(up) <= allowed + fall(ground.contact.normal.dot(up)));
        self.at = if ground.is_some() { self.at } else { start };
        ground
    }
}
