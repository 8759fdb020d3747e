//! One convex part of a shape.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Bounds2d, refusal};
use crate::{MAX_COORDINATE, ShapeError};

const MAX_POINTS: usize = 256;
/// A corner whose sine is less than this is no corner. Keeping it would let rounding disorder the normals.
const LEAST_TURN: f64 = 1e-5;

/// A convex polygon, a segment or a point, grown by a radius.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "(Vec<Vec2>, f32)", try_from = "(Vec<Vec2>, f32)")]
pub(super) struct Outline {
    /// Each with the outward normal of the edge that leaves it, turning from +X towards +Y. A point is listed twice.
    pub(super) corners: Box<[(Vec2, DVec2)]>,
    pub(super) radius: f32,
}

impl Outline {
    pub(super) fn new(mut points: Vec<Vec2>, radius: f32) -> Result<Self, ShapeError> {
        if !(1..=MAX_POINTS).contains(&points.len()) {
            return Err(refusal(format!("a polygon has {} points; it can have up to {MAX_POINTS}", points.len())));
        }
        if let Some(point) = points.iter().find(|point| !point.abs().cmple(Vec2::splat(MAX_COORDINATE)).all()) {
            return Err(refusal(format!(
                "a point is {point}; coordinates must be finite and within ±{MAX_COORDINATE}"
            )));
        }
        if radius != 0.0 {
            super::check_length("radius", radius)?;
        }
        points.dedup();
        while points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        if points.len() > 2 {
            make_convex(&mut points)?;
        }
        let corners = match points[..] {
            [point] => [(point, DVec2::NEG_Y), (point, DVec2::Y)].into(),
            _ => (0..points.len()).map(|index| (points[index], -direction(&points, index).perp())).collect(),
        };
        Ok(Self { corners, radius })
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Vec2> {
        let is_point = self.corners[0].0 == self.corners[1].0;
        self.corners.iter().skip(is_point.into()).map(|(point, _)| *point)
    }

    pub(super) fn bounds(&self, place: impl Fn(DVec2) -> DVec2) -> Bounds2d {
        Bounds2d::of_points(self.corners.iter().map(|(point, _)| place(point.as_dvec2()).as_vec2())).grown(self.radius)
    }
}

/// Of the edge that leaves this point.
fn direction(points: &[Vec2], index: usize) -> DVec2 {
    let edge = points[(index + 1) % points.len()].as_dvec2() - points[index].as_dvec2();
    // Dividing keeps an edge along an axis exact, which multiplying by the reciprocal does not.
    if edge == DVec2::ZERO { edge } else { edge / edge.length() }
}

/// Drops the points that lie along an edge, and sets the winding.
fn make_convex(points: &mut Vec<Vec2>) -> Result<(), ShapeError> {
    let edges = |points: &[Vec2], index: usize| {
        (direction(points, (index + points.len() - 1) % points.len()), direction(points, index))
    };
    let is_straight = |(from, to): (DVec2, DVec2)| from.perp_dot(to).abs() < LEAST_TURN && from.dot(to) >= 0.0;
    while let Some(index) = (0..points.len()).find(|&index| points.len() > 2 && is_straight(edges(points, index))) {
        points.remove(index);
    }
    if points.len() == 2 {
        return Ok(());
    }
    let turn = |points: &[Vec2], index: usize| {
        let (from, to) = edges(points, index);
        from.perp_dot(to)
    };
    if turn(points, 0) < 0.0 {
        points.reverse();
    }
    // A star turns one way too, but goes round more than once.
    let laps =
        (0..points.len()).map(|index| edges(points, index)).filter(|(from, to)| from.y < 0.0 && to.y >= 0.0).count();
    match (0..points.len()).find(|&index| turn(points, index) <= 0.0) {
        None if laps == 1 => Ok(()),
        index => Err(refusal(format!(
            "the polygon is not convex at {}; cut it into convex parts, and take their union",
            points[index.unwrap_or(0)]
        ))),
    }
}

impl From<Outline> for (Vec<Vec2>, f32) {
    fn from(outline: Outline) -> Self {
        (outline.points().collect(), outline.radius)
    }
}

impl TryFrom<(Vec<Vec2>, f32)> for Outline {
    type Error = ShapeError;

    fn try_from((points, radius): (Vec<Vec2>, f32)) -> Result<Self, ShapeError> {
        Self::new(points, radius)
    }
}
