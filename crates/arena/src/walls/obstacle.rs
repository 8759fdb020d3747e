use glam::Vec2;
use serde::Serialize;
use surefoot_collide::MAX_COORDINATE;
use surefoot_motion::__private::check_range;

use crate::figures::greater;
use crate::{Circle, Hit, SettingsError};
use surefoot_collide::Bounds2d;

/// Something solid that stands in an [`Arena`](crate::Arena).
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Obstacle {
    centre: [f32; 2],
    /// Of a box, which `radius` rounds. A disc is a box of no size.
    half_size: [f32; 2],
    radius: f32,
}

impl Obstacle {
    /// A disc.
    pub fn circle(centre: impl Into<Vec2>, radius: f32) -> Result<Self, SettingsError> {
        Self { centre: centre.into().into(), half_size: [0.0; 2], radius }.checked()
    }

    /// A box along the axes, of this width and height.
    pub fn rectangle(centre: impl Into<Vec2>, size: impl Into<Vec2>) -> Result<Self, SettingsError> {
        Self { centre: centre.into().into(), half_size: (size.into() / 2.0).into(), radius: 0.0 }.checked()
    }

    /// The smallest rectangle that holds it.
    pub fn bounds(&self) -> Bounds2d {
        Bounds2d::around(self.centre, 2.0 * (Vec2::from(self.half_size) + self.radius))
    }

    /// Its disc, unless it is a box.
    pub fn as_circle(&self) -> Option<Circle> {
        (self.half_size == [0.0; 2]).then(|| self.bounding_circle())
    }

    fn checked(self) -> Result<Self, SettingsError> {
        let (places, sizes) = (-MAX_COORDINATE..=MAX_COORDINATE, 0.0..=MAX_COORDINATE);
        self.centre.iter().try_for_each(|&part| check_range("centre", part, places.clone()))?;
        self.half_size.iter().try_for_each(|&half| check_range("size", 2.0 * half, sizes.clone()))?;
        check_range("radius", self.radius, sizes).map(|()| self)
    }

    pub(crate) fn bounding_circle(&self) -> Circle {
        Circle::new(self.centre, Vec2::from(self.half_size).length() + self.radius)
    }

    /// The way out for a circle, and the gap between the two, which is negative if they overlap.
    pub(crate) fn separation(&self, circle: Circle) -> (Vec2, f32) {
        let offset = circle.centre - Vec2::from(self.centre);
        let beyond = offset.abs() - Vec2::from(self.half_size);
        let (way, distance) = match greater(beyond, Vec2::ZERO).normalize_and_length() {
            (way, distance) if distance > 0.0 => (way, distance),
            _ if beyond.x >= beyond.y => (Vec2::X, beyond.x),
            _ => (Vec2::Y, beyond.y),
        };
        (way.copysign(offset), distance - self.radius - circle.radius)
    }

    pub(crate) fn sweep(&self, circle: Circle, motion: Vec2) -> Option<Hit> {
        let (normal, gap) = self.separation(circle);
        if gap <= 0.0 {
            return Hit::blocking(0.0, normal, motion);
        }
        let (start, half) = (circle.centre - Vec2::from(self.centre), Vec2::from(self.half_size));
        let reach = self.radius + circle.radius;
        let sides = [Vec2::X, Vec2::Y].map(|axis| side_hit(start, motion, axis, half, reach));
        let corners = [half, -half, half.with_x(-half.x), half.with_y(-half.y)];
        let corners = corners.map(|corner| disc_hit(start - corner, motion, reach));
        sides.into_iter().chain(corners).fold(None, Hit::sooner)
    }
}

/// Where a point comes within `reach` of the flat side that faces it along `axis`.
fn side_hit(start: Vec2, motion: Vec2, axis: Vec2, half: Vec2, reach: f32) -> Option<Hit> {
    let normal = axis * start.dot(axis).signum();
    let (gap, across) = (start.dot(normal) - half.dot(axis) - reach, axis.perp().abs());
    let hit = Hit::blocking(gap / -motion.dot(normal), normal, motion)?;
    ((start + motion * hit.fraction).dot(across).abs() <= half.dot(across)).then_some(hit)
}

/// Where a point comes within `reach` of the origin.
fn disc_hit(start: Vec2, motion: Vec2, reach: f32) -> Option<Hit> {
    let (way, length) = motion.normalize_and_length();
    // From the nearest approach, which unlike the usual quadratic keeps its digits on a long sweep.
    let (ahead, aside) = (-start.dot(way), start.perp_dot(way).abs());
    if ahead <= 0.0 || aside >= reach {
        return None;
    }
    let distance = ahead - ((reach - aside) * (reach + aside)).sqrt();
    Hit::blocking(distance / length, (start + way * distance).normalize_or_zero(), motion)
}
