use std::cell::Cell;
use std::fmt;

use glam::{DVec2, Vec2};

use super::geometry::Findings;
use super::{Body2d, Bounds2d, Gather2d, Geometry2d, Obstacle2d};
use crate::Layers;

/// More than rounding to `f32` moves a point within the limit on coordinates.
const ROUNDING: f32 = 0.02;

thread_local! {
    /// Lent to one [`Nearby2d`] at a time, so that a tick allocates nothing.
    static SPARE: Cell<Findings> = Cell::new(Findings::with_room());
}

/// The parts of a [`Geometry2d`] around one body, from which all of a tick's queries are answered. It is what a 2D
/// controller is built on. It works in `f64`, so that results are as exact far from the origin as near it.
pub struct Nearby2d<'a> {
    geometry: &'a dyn Geometry2d,
    layers: Layers,
    body: Body2d,
    /// The corners of the rectangle in which the body's centre can go without another gather.
    covered: [DVec2; 2],
    findings: Findings,
}

impl<'a> Nearby2d<'a> {
    /// Nothing is gathered yet.
    pub fn new(geometry: &'a dyn Geometry2d, layers: Layers, body: Body2d) -> Self {
        let findings = SPARE.try_with(Cell::take).unwrap_or_default();
        let mut nearby = Self { geometry, layers, body, covered: [DVec2::INFINITY, DVec2::NEG_INFINITY], findings };
        nearby.clear();
        nearby
    }

    /// Makes sure that it has all that comes within `margin` of the body on the way between two points.
    #[inline]
    pub fn cover(&mut self, from: DVec2, to: DVec2, margin: f64) {
        let (min, max) = (from.min(to) - margin, from.max(to) + margin);
        if !(self.covered[0].cmple(min) & self.covered[1].cmpge(max)).all() {
            self.gather(min, max);
        }
    }

    /// What has been gathered.
    #[inline]
    pub fn obstacles(&self) -> impl Iterator<Item = Obstacle2d<'_>> {
        let (Findings { parts, corners, .. }, half) = (&self.findings, self.body.half.as_dvec2());
        parts.iter().map(move |part| Obstacle2d { part, corners: &corners[part.corners.clone()], half })
    }

    fn gather(&mut self, min: DVec2, max: DVec2) {
        self.clear();
        self.covered = [min, max];
        let reach: Vec2 = self.body.size() / 2.0 + ROUNDING;
        let bounds = Bounds2d { min: min.as_vec2() - reach, max: max.as_vec2() + reach };
        self.geometry.gather(&mut Gather2d {
            findings: &mut self.findings,
            body: self.body,
            bounds,
            layers: self.layers,
        });
    }

    fn clear(&mut self) {
        self.findings.parts.clear();
        self.findings.corners.clear();
    }
}

impl Drop for Nearby2d<'_> {
    fn drop(&mut self) {
        // A thread that is shutting down has nowhere to keep it.
        let _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.findings)));
    }
}

impl fmt::Debug for Nearby2d<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Nearby2d").field("covered", &self.covered).finish_non_exhaustive()
    }
}
