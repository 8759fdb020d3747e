//! The shapes that editors draw, and their convex pieces once they are placed.

use earcut::Earcut;
use glam::{DAffine2, DVec2, Vec2};
use surefoot_collide::{MAX_COORDINATE, Shape2d, math};

use crate::LoadErrorKind::{Malformed, TooLarge};
use crate::error::Fault;

/// The sides of the polygon that stands for an ellipse, which then lies at most 0.5% of its radius inside it.
const OVAL_SIDES: usize = 32;

/// A shape in its owner's coordinates.
pub(super) enum Outline {
    /// From the origin to this corner.
    Rectangle(DVec2),
    /// Fills the rectangle from the origin to `size`, but for corners rounded by `radii`: an ellipse or a capsule.
    Oval {
        size: DVec2,
        radii: DVec2,
    },
    /// Convex pieces.
    Polygon(Vec<Vec<DVec2>>),
    Polyline(Vec<DVec2>),
}

impl Outline {
    pub(super) fn polygon(mut points: Vec<DVec2>) -> Self {
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        let corner = |index: usize| points[index % points.len()];
        let turns = (0..points.len()).map(|i| (corner(i + 1) - corner(i)).perp_dot(corner(i + 2) - corner(i + 1)));
        if turns.clone().all(|turn| turn >= 0.0) || turns.clone().all(|turn| turn <= 0.0) {
            return Self::Polygon(vec![points]);
        }
        let mut picked: Vec<u32> = Vec::new();
        Earcut::new().earcut(points.iter().map(DVec2::to_array), &[], &mut picked);
        Self::Polygon(picked.chunks(3).map(|triangle| triangle.iter().map(|&i| corner(i as usize)).collect()).collect())
    }

    pub(super) fn is_line(&self) -> bool {
        matches!(self, Self::Polyline(_))
    }

    pub(super) fn corner_count(&self) -> usize {
        match self {
            Self::Rectangle(_) => 4,
            Self::Oval { .. } => OVAL_SIDES,
            Self::Polygon(pieces) => pieces.iter().map(Vec::len).sum::<usize>().max(1),
            Self::Polyline(points) => points.len(),
        }
    }

    /// Rounding may split a polygon into a triangle for each corner.
    pub(super) fn most_parts(&self) -> usize {
        if matches!(self, Self::Rectangle(_)) { 2 } else { self.corner_count() }
    }

    /// The least and the greatest corner of the box around it, once placed.
    pub(super) fn extent(&self, placement: DAffine2) -> [DVec2; 2] {
        let points = match self {
            Self::Rectangle(size) | Self::Oval { size, .. } => corners(*size).to_vec(),
            Self::Polygon(pieces) => pieces.concat(),
            Self::Polyline(points) => points.clone(),
        };
        let placed = points.into_iter().map(|point| [placement.transform_point2(point); 2]);
        placed.reduce(|[min, max], [point, _]| [min.min(point), max.max(point)]).unwrap_or([placement.translation; 2])
    }

    /// Its [`extent`](Self::extent), if it is an upright rectangle and so fills that.
    pub(super) fn as_upright_box(&self, placement: DAffine2) -> Option<[DVec2; 2]> {
        let upright = placement.matrix2.x_axis.cmpeq(DVec2::ZERO).any();
        (upright && matches!(self, Self::Rectangle(_))).then(|| self.extent(placement))
    }

    /// Empty if it has no extent.
    pub(super) fn shapes(&self, placement: DAffine2) -> Result<Vec<Shape2d>, Fault> {
        let place = |points: &[DVec2]| -> Result<Vec<Vec2>, Fault> {
            let mut placed: Vec<_> =
                points.iter().map(|&point| in_range(placement.transform_point2(point))).collect::<Result<_, _>>()?;
            placed.dedup();
            Ok(placed)
        };
        Ok(match self {
            Self::Rectangle(size) => convex(&place(&corners(*size))?),
            Self::Polyline(points) => Shape2d::polyline(place(points)?).into_iter().collect(),
            Self::Polygon(pieces) => {
                let placed: Vec<_> = pieces.iter().map(|piece| place(piece)).collect::<Result<_, _>>()?;
                placed.iter().flat_map(|piece| convex(piece)).collect()
            }
            &Self::Oval { size, radii } => {
                let rim = place(&oval_rim(size, radii))?;
                let axes = placement.matrix2;
                let [across, down] = [axes.x_axis * radii.x, axes.y_axis * radii.y].map(|axis| axis.length() as f32);
                let is_round = across == down && across > 0.0 && axes.x_axis.dot(axes.y_axis).abs() < 1e-6;
                if is_round { round(&place(&[radii, size - radii])?, across)? } else { convex(&rim) }
            }
        })
    }
}

/// A point as the world holds it.
pub(super) fn in_range(point: DVec2) -> Result<Vec2, Fault> {
    if !point.is_finite() {
        return Err(Malformed.because(format_args!("the position {point} is not finite")));
    }
    if point.abs().cmpgt(DVec2::splat(MAX_COORDINATE.into())).any() {
        return Err(TooLarge.because(format_args!(
            "the position {:?} is more than {MAX_COORDINATE} pixels from the origin along an axis",
            point.to_array()
        )));
    }
    // Adding zero turns -0 into 0, so that equal levels have equal bits.
    Ok(point.as_vec2() + Vec2::ZERO)
}

fn corners(size: DVec2) -> [DVec2; 4] {
    [DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)]
}

fn oval_rim(size: DVec2, radii: DVec2) -> Vec<DVec2> {
    const STEPS: usize = OVAL_SIDES / 4;
    let far = size - radii;
    let centres = [far, far.with_x(radii.x), radii, far.with_y(radii.y)];
    let arc = |(quarter, centre): (usize, DVec2)| {
        (0..=STEPS).map(move |step| {
            let (sin, cos) = math::sin_cos((quarter * STEPS + step) as f32 * 90.0 / STEPS as f32);
            centre + radii * Vec2::new(cos, sin).as_dvec2()
        })
    };
    let mut rim: Vec<_> = centres.into_iter().enumerate().flat_map(arc).collect();
    if rim.first() == rim.last() {
        rim.pop();
    }
    rim
}

/// A circle around one centre, or a capsule around two.
fn round(centres: &[Vec2], radius: f32) -> Result<Vec<Shape2d>, Fault> {
    let circles = centres.iter().map(|&centre| Shape2d::circle(radius)?.moved(centre));
    let mut shapes: Vec<_> = circles.collect::<Result<_, _>>().map_err(|error| Malformed.because(error))?;
    if let &[from, to] = centres {
        let side = (to - from).normalize_or_zero().perp() * radius;
        shapes.extend(convex(&[from - side, to - side, to + side, from + side]));
    }
    Ok(shapes)
}

/// Rounding can dent a polygon, which its triangles survive, or flatten it, which leaves a line.
fn convex(points: &[Vec2]) -> Vec<Shape2d> {
    if let Ok(polygon) = Shape2d::polygon(points.iter().copied()) {
        return vec![polygon];
    }
    let fan = points.windows(2).skip(1).filter_map(|edge| Shape2d::polygon([points[0], edge[0], edge[1]]).ok());
    let triangles: Vec<_> = fan.collect();
    if triangles.is_empty() { Shape2d::polyline(points.iter().copied()).into_iter().collect() } else { triangles }
}
