//! A body's centre against one convex part that has been grown by the body's shape, in closed form.

use glam::DVec2;

use super::geometry::GrownPart;
use crate::{SolidId, Tag};

/// A motion that closes on a surface by less than this share of its length runs along it.
const PARALLEL: f64 = 1e-9;

/// A ray enters and leaves a segment at once, and rounding can put the leaving first by this share of it.
const THIN: f64 = 1e-9;
/// Two normals whose product is above this are of edges in one line, but for rounding.
const IN_LINE: f64 = 1.0 - 1e-9;

/// Of a grown part.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) at: DVec2,
    /// Of the edge that leaves it.
    pub(super) normal: DVec2,
    /// The part's own corner that it grew from.
    pub(super) origin: DVec2,
}

/// One convex part of a solid, as the body of a [`Nearby2d`](super::Nearby2d) meets it. Points are the body's centre.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle2d<'a> {
    pub(super) part: &'a GrownPart,
    pub(super) corners: &'a [Corner],
    pub(super) half: DVec2,
}

/// How a body and an [`Obstacle2d`] come nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact2d {
    /// Between them, or the depth of their overlap if negative.
    pub gap: f64,
    /// The unit direction from the obstacle to the body.
    pub normal: DVec2,
    /// On the obstacle.
    pub point: DVec2,
    /// The obstacle's corner that this is, unless it is on a face.
    pub corner: Option<DVec2>,
}

impl Obstacle2d<'_> {
    /// The solid that it is a part of.
    pub fn solid(&self) -> SolidId {
        self.part.traits.solid
    }

    /// What the solid is made of.
    pub fn surface(&self) -> Tag {
        self.part.traits.surface
    }

    /// The normal of the side that blocks, if only one does.
    #[inline]
    pub fn one_way(&self) -> Option<DVec2> {
        self.part.traits.one_way
    }

    /// Whether it blocks on the side with this normal. A one-way side takes in 60° either way.
    #[inline]
    pub fn blocks_along(&self, normal: DVec2) -> bool {
        self.one_way().is_none_or(|side| side.dot(normal) >= 0.5)
    }

    /// Whether the solid is marked as [dynamic](crate::Solid2d::dynamic).
    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.part.traits.is_dynamic
    }

    /// Whether the solid has come or moved since the world was built, and so can run into a body.
    #[inline]
    pub fn is_mover(&self) -> bool {
        self.part.traits.travel.is_some()
    }

    /// How far the solid carried what was at `point` before this tick.
    pub fn carry(&self, point: DVec2) -> DVec2 {
        let travel = self.part.traits.travel.filter(|[before, now]| before != now);
        travel.map_or(DVec2::ZERO, |[before, now]| now.to_world(before.to_own(point)) - point)
    }

    /// Its contact with a body at `at`, if their gap is at most `reach`.
    #[inline]
    pub fn contact(&self, at: DVec2, reach: f64) -> Option<Contact2d> {
        let height = |corner: &Corner| corner.normal.dot(at - corner.at);
        let (mut edge, mut highest) = (0, f64::NEG_INFINITY);
        for (index, height) in self.corners.iter().map(height).enumerate() {
            if height > highest {
                (edge, highest) = (index, height);
            }
        }
        let is_near = highest - self.part.radius <= reach;
        is_near.then(|| self.contact_beside(edge, highest, at)).filter(|contact| contact.gap <= reach)
    }

    /// The normals of the faces that meet in a [`corner`](Contact2d::corner).
    pub fn faces_at(&self, corner: DVec2) -> impl Iterator<Item = DVec2> {
        let edges = (0..self.corners.len()).map(|edge| self.ends(edge));
        edges.filter(move |(from, to)| (from.origin == corner) != (to.origin == corner)).map(|(from, _)| from.normal)
    }

    /// Whether the two parts have a corner in common, to within `tolerance`.
    pub fn joins(&self, other: &Self, tolerance: f64) -> bool {
        self.corners
            .iter()
            .any(|ours| other.corners.iter().any(|theirs| ours.origin.abs_diff_eq(theirs.origin, tolerance)))
    }

    /// The share of `motion` after which the gap falls to `margin`. If it starts smaller and shrinks, that is a negative
    /// number, which is lower the deeper it starts.
    ///
    /// A line that keeps a gap of `graze` all along never hits, which is what keeps seams from being felt.
    #[inline]
    pub fn sweep(&self, from: DVec2, motion: DVec2, margin: f64, graze: f64) -> Option<f64> {
        let reach = self.part.radius + margin;
        let (enter, edge, leave) = self.clip(from, motion, reach)?;
        if enter > 1.0 || enter > leave + THIN || self.clearance(from, motion) >= graze {
            return None;
        }
        if enter > 0.0 {
            // With no reach there is no round corner, and rounding must not open a gap between two edges.
            let end = self.feature_beside(edge, from + motion * enter).1.filter(|_| reach > 0.0);
            return end.map_or(Some(enter), |end| arrival(from - end.at, motion, reach));
        }
        let contact = self.contact(from, f64::INFINITY)?;
        if contact.gap > margin {
            // Inside the edges' lines but not the round corner between them.
            return arrival(contact.normal * (contact.gap + self.part.radius), motion, reach);
        }
        (contact.normal.dot(motion) < -PARALLEL * motion.abs().element_sum()).then_some(contact.gap - margin)
    }

    /// How far a body that overlaps it must go along a unit direction to be out.
    pub fn exit(&self, from: DVec2, direction: DVec2) -> f64 {
        let beyond = self.clip(from, direction, self.part.radius).map_or(0.0, |(.., leave)| leave) + 1.0;
        let back = self.sweep(from + direction * beyond, -direction * beyond, 0.0, f64::INFINITY);
        beyond * (1.0 - back.unwrap_or(0.0))
    }

    /// When a line enters the edges' lines, moved out by `reach`; by which edge; and when it leaves them.
    #[inline]
    fn clip(&self, from: DVec2, motion: DVec2, reach: f64) -> Option<(f64, usize, f64)> {
        let (mut enter, mut edge, mut leave) = (f64::NEG_INFINITY, 0, f64::INFINITY);
        for (index, corner) in self.corners.iter().enumerate() {
            let (height, rate) = (corner.normal.dot(from - corner.at) - reach, corner.normal.dot(motion));
            if rate < 0.0 {
                if height / -rate > enter {
                    (enter, edge) = (height / -rate, index);
                }
            } else if height > 0.0 {
                return None;
            } else if -height < leave * rate {
                leave = -height / rate;
            }
        }
        Some((enter, edge, leave))
    }

    /// The least gap anywhere on the endless line of a motion.
    fn clearance(&self, from: DVec2, motion: DVec2) -> f64 {
        let (mut lowest, mut highest) = (f64::INFINITY, f64::NEG_INFINITY);
        for side in self.corners.iter().map(|corner| motion.perp_dot(corner.at - from)) {
            (lowest, highest) =
                (if side < lowest { side } else { lowest }, if side > highest { side } else { highest });
        }
        (if lowest > -highest { lowest } else { -highest }) / motion.length() - self.part.radius
    }

    #[inline]
    fn ends(&self, edge: usize) -> (&Corner, &Corner) {
        (&self.corners[edge], self.corners.get(edge + 1).unwrap_or(&self.corners[0]))
    }

    /// The edge that a point lies beside, or else the corner between two. The search starts from the edge whose line the
    /// point is furthest outside, and moves on only where rounding could not tell that from a neighbour in line with it.
    #[inline]
    fn feature_beside(&self, mut edge: usize, point: DVec2) -> (usize, Option<&Corner>) {
        let count = self.corners.len();
        let along = |edge: usize, end: &Corner| self.corners[edge].normal.perp_dot(point - end.at);
        for _ in 0..count {
            let (from, to) = self.ends(edge);
            let (neighbour, end, is_past) = match (along(edge, from) < 0.0, along(edge, to) > 0.0) {
                (true, _) => ((edge + count - 1) % count, from, -1.0),
                (_, true) => ((edge + 1) % count, to, 1.0),
                _ => break,
            };
            let is_in_line = self.corners[neighbour].normal.dot(from.normal) > IN_LINE;
            if !is_in_line || along(neighbour, end) * is_past <= 0.0 {
                return (edge, Some(end));
            }
            edge = neighbour;
        }
        (edge, None)
    }

    /// `edge` is the one whose line the body is furthest outside, by `height`. The nearest point is on it or at its end.
    fn contact_beside(&self, edge: usize, height: f64, at: DVec2) -> Contact2d {
        let GrownPart { thickness, radius, .. } = *self.part;
        let (edge, end) = self.feature_beside(edge, at);
        if let Some(end) = end.filter(|_| height > 0.0) {
            let (normal, distance) = (at - end.at).normalize_and_length();
            return Contact2d {
                gap: distance - radius,
                normal,
                point: end.origin + normal * thickness,
                corner: Some(end.origin),
            };
        }
        let (&Corner { normal, origin: from, .. }, &Corner { origin: to, .. }) = self.ends(edge);
        let side = |axis: f64| f64::from(i8::from(axis > 0.0) - i8::from(axis < 0.0));
        let (foremost, along) = (at - self.half * normal.map(side), normal.perp());
        let (offset, length) = (along.dot(foremost - from), along.dot(to - from).abs());
        let offset = if offset > length {
            length
        } else if offset > 0.0 {
            offset
        } else {
            0.0
        };
        Contact2d {
            gap: height - radius,
            normal,
            point: from + along * offset + normal * thickness,
            corner: (from == to).then_some(from),
        }
    }
}

/// The share of `motion` after which a point that is `offset` from a centre comes within `reach` of it.
fn arrival(offset: DVec2, motion: DVec2, reach: f64) -> Option<f64> {
    let (closing, excess) = (-offset.dot(motion), offset.length_squared() - reach * reach);
    let discriminant = closing * closing - motion.length_squared() * excess;
    // This form of the smaller root subtracts no nearly equal numbers.
    (closing > 0.0 && discriminant >= 0.0).then(|| excess / (closing + discriminant.sqrt())).filter(|&time| time <= 1.0)
}
