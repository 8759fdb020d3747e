use std::sync::Arc;

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::outline::Outline;
use super::{Body2d, check_length, refusal, tiles};
use crate::ShapeError;

/// The form of a [`Solid2d`](crate::Solid2d), about its own origin. Cheap to clone.
///
/// It is made of convex parts. A character never feels the seam between two, nor between two solids.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Vec<Outline>", from = "Vec<Outline>")]
pub struct Shape2d(pub(super) Arc<[Outline]>);

impl Shape2d {
    /// A box of this width and height, centred on the origin.
    pub fn rectangle(size: impl Into<Vec2>) -> Result<Self, ShapeError> {
        let half = Body2d::rectangle(size)?.half;
        Self::convex(corners(-half, half), 0.0)
    }

    /// A circle around the origin.
    pub fn circle(radius: f32) -> Result<Self, ShapeError> {
        check_length("radius", radius).and_then(|()| Self::convex(vec![Vec2::ZERO], radius))
    }

    /// A capsule along Y and centred on the origin, whose height includes both of its ends.
    pub fn capsule(radius: f32, height: f32) -> Result<Self, ShapeError> {
        let half = Body2d::capsule(radius, height)?.half;
        Self::convex(vec![-half, half], radius)
    }

    /// A line with no thickness, which blocks from both sides.
    pub fn segment(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Self, ShapeError> {
        Self::polyline([from.into(), to.into()])
    }

    /// A chain of segments.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self, ShapeError> {
        let mut points: Vec<Vec2> = points.into_iter().map(Into::into).collect();
        points.dedup();
        if points.len() < 2 {
            return Err(refusal("a line needs two different points"));
        }
        points.windows(2).map(|ends| Outline::new(ends.to_vec(), 0.0)).collect::<Result<_, _>>().map(Self)
    }

    /// A filled convex polygon of 3 to 256 points, in either order.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self, ShapeError> {
        let points: Vec<Vec2> = points.into_iter().map(Into::into).collect();
        let shape = (points.len() > 2).then(|| Self::convex(points, 0.0)).transpose()?;
        let shape = shape.filter(|shape| shape.0[0].corners.len() > 2);
        shape.ok_or_else(|| refusal("a polygon needs three points that do not lie on one line"))
    }

    /// The filled cells of a tile map, as `[column, row]`. Cell `[0, 0]` reaches from the origin to `cell_size`.
    pub fn tiles(cell_size: impl Into<Vec2>, cells: impl IntoIterator<Item = [i32; 2]>) -> Result<Self, ShapeError> {
        let size = cell_size.into();
        check_length("cell_size.x", size.x)?;
        check_length("cell_size.y", size.y)?;
        let point = |[column, row]: [i64; 2]| (DVec2::new(column as f64, row as f64) * size.as_dvec2()).as_vec2();
        let rectangles = tiles::merge(cells.into_iter().collect()).into_iter();
        rectangles
            .map(|[min, max]| Outline::new(corners(point(min), point(max)), 0.0))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// All of these together. They may touch and overlap.
    pub fn union(shapes: impl IntoIterator<Item = Self>) -> Result<Self, ShapeError> {
        let mut parts = Vec::new();
        for shape in shapes {
            super::world::check_count(parts.len() + shape.0.len())?;
            parts.extend_from_slice(&shape.0);
        }
        Ok(parts.into())
    }

    /// The same shape, away from its origin by `offset`.
    pub fn moved(&self, offset: impl Into<Vec2>) -> Result<Self, ShapeError> {
        let offset = offset.into();
        let moved = |part: &Outline| Outline::new(part.points().map(|point| point + offset).collect(), part.radius);
        self.0.iter().map(moved).collect::<Result<_, _>>().map(Self)
    }

    /// The same shape, scaled about its origin. A negative scale mirrors it. Round parts need one size of scale.
    pub fn scaled(&self, scale: impl Into<Vec2>) -> Result<Self, ShapeError> {
        let scale = scale.into();
        let [width, height] = scale.abs().to_array();
        let scaled = |part: &Outline| {
            if part.radius > 0.0 && (width - height).abs() > width * crate::tolerance::UNEVENNESS {
                return Err(ShapeError::UnevenScale);
            }
            Outline::new(part.points().map(|point| point * scale).collect(), part.radius * width)
        };
        self.0.iter().map(scaled).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn of_body(Body2d { half, radius }: Body2d) -> Result<Self, ShapeError> {
        Self::convex(corners(-half, half), radius)
    }

    fn convex(points: Vec<Vec2>, radius: f32) -> Result<Self, ShapeError> {
        Ok(Self([Outline::new(points, radius)?].into()))
    }
}

fn corners(min: Vec2, max: Vec2) -> Vec<Vec2> {
    vec![min, min.with_x(max.x), max, max.with_x(min.x)]
}

impl From<Vec<Outline>> for Shape2d {
    fn from(parts: Vec<Outline>) -> Self {
        Self(parts.into())
    }
}

impl From<Shape2d> for Vec<Outline> {
    fn from(shape: Shape2d) -> Self {
        shape.0.to_vec()
    }
}
