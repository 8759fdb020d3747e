use std::ops::Range;

use glam::DVec2;

use super::obstacle::Corner;
use super::outline::Outline;
use super::pose::Placement;
use super::{Body2d, Bounds2d, Pose2d, Solid2d};
use crate::bvh::Search;
use crate::{Layers, SolidId, Tag};

/// The normal that each quarter of the directions starts with, and the corner of a box that faces into that quarter.
const QUARTERS: [(DVec2, DVec2); 4] = [
    (DVec2::X, DVec2::ONE),
    (DVec2::Y, DVec2::new(-1.0, 1.0)),
    (DVec2::NEG_X, DVec2::NEG_ONE),
    (DVec2::NEG_Y, DVec2::new(1.0, -1.0)),
];

/// Whatever 2D characters collide with. Implement it to answer from another engine's bodies.
pub trait Geometry2d {
    /// Adds every solid that may reach into [`Gather2d::bounds`], in an order that is the same on every machine.
    fn gather(&self, gather: &mut Gather2d);
}

/// Collects the solids near one body.
#[derive(Debug)]
pub struct Gather2d<'a> {
    pub(super) findings: &'a mut Findings,
    pub(super) body: Body2d,
    pub(super) bounds: Bounds2d,
    pub(super) layers: Layers,
}

/// The parts near a body, each grown by its shape.
#[derive(Debug, Default)]
pub(super) struct Findings {
    pub(super) parts: Vec<GrownPart>,
    pub(super) corners: Vec<Corner>,
    pub(super) search: Search,
}

#[derive(Debug)]
pub(super) struct GrownPart {
    pub(super) corners: Range<usize>,
    /// The part's own, and with the body's.
    pub(super) thickness: f64,
    pub(super) radius: f64,
    pub(super) traits: Traits,
}

/// What a part has from its solid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    pub(super) solid: SolidId,
    pub(super) surface: Tag,
    pub(super) one_way: Option<DVec2>,
    pub(super) is_dynamic: bool,
    /// Before this tick and after it, if the solid can move.
    pub(super) travel: Option<[Placement; 2]>,
}

impl Findings {
    /// Far above what a tick reaches in a usual level. A denser place makes it grow, once.
    pub(super) fn with_room() -> Self {
        Self { parts: Vec::with_capacity(256), corners: Vec::with_capacity(2048), search: Search::with_room() }
    }
}

impl Traits {
    #[inline]
    pub(super) fn of(id: SolidId, solid: &Solid2d, before: Option<Placement>, now: Placement) -> Self {
        Self {
            solid: id,
            surface: solid.surface(),
            one_way: solid.one_way.map(|normal| now.turn(normal.as_dvec2().normalize_or_zero())),
            is_dynamic: solid.is_dynamic(),
            travel: before.map(|before| [before, now]),
        }
    }
}

impl Gather2d<'_> {
    /// What lies outside this is not needed.
    pub fn bounds(&self) -> Bounds2d {
        self.bounds
    }

    /// The layers that are asked for.
    pub fn layers(&self) -> Layers {
        self.layers
    }

    /// Adds a solid that stands where it was put.
    pub fn add(&mut self, id: SolidId, solid: &Solid2d) {
        self.add_placed(id, solid, None, solid.placement());
    }

    /// Adds a solid that went from one pose to another in this tick, carrying and pushing characters.
    pub fn add_moving(&mut self, id: SolidId, solid: &Solid2d, before: Pose2d, now: Pose2d) {
        self.add_placed(id, solid, Some(Placement::of(before.in_space())), Placement::of(now.in_space()));
    }

    pub(super) fn add_placed(&mut self, id: SolidId, solid: &Solid2d, before: Option<Placement>, now: Placement) {
        let (traits, wanted) = (Traits::of(id, solid, before, now), self.bounds.in_space());
        for part in solid.shape.0.iter().take(if solid.layers().intersects(self.layers) { usize::MAX } else { 0 }) {
            let [from, to] =
                [before.unwrap_or(now), now].map(|placement| part.bounds(|point| placement.to_world(point)));
            if from.union(to).in_space().meets(wanted) {
                self.add_part(part, traits, now);
            }
        }
    }

    /// Walks round the part, and puts a side of the body's box in wherever the normals pass an axis.
    pub(super) fn add_part(&mut self, part: &Outline, traits: Traits, placement: Placement) {
        let (Findings { parts, corners, .. }, half) = (&mut *self.findings, self.body.half.as_dvec2());
        let start = corners.len();
        let mut quarter = quarter_of(placement.turn(part.corners[part.corners.len() - 1].1));
        for &(point, normal) in &part.corners {
            let (origin, normal) = (placement.to_world(point.as_dvec2()), placement.turn(normal));
            let mut last_normal = None;
            while quarter != quarter_of(normal) {
                let at = origin + half * QUARTERS[quarter].1;
                quarter = (quarter + 1) % 4;
                corners.push(Corner { at, normal: *last_normal.insert(QUARTERS[quarter].0), origin });
            }
            if last_normal != Some(normal) {
                corners.push(Corner { at: origin + half * QUARTERS[quarter].1, normal, origin });
            }
        }
        let (thickness, radius) = (part.radius.into(), f64::from(part.radius) + f64::from(self.body.radius));
        parts.push(GrownPart { corners: start..corners.len(), thickness, radius, traits });
    }
}

#[inline]
fn quarter_of(normal: DVec2) -> usize {
    if normal.x > 0.0 && normal.y >= 0.0 {
        0
    } else if normal.y > 0.0 {
        1
    } else if normal.x < 0.0 {
        2
    } else {
        3
    }
}

impl<G: Geometry2d + ?Sized> Geometry2d for &G {
    fn gather(&self, gather: &mut Gather2d) {
        (**self).gather(gather);
    }
}

/// Empty space.
impl Geometry2d for () {
    fn gather(&self, _: &mut Gather2d) {}
}
