//! Distances by brute force in f64, sharing no method with the kernel: it only knows the distance from a point, and
//! finds every minimum by search.

use glam::{DVec3, Vec3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub(crate) corners: [DVec3; 3],
    pub(crate) radius: f64,
}

impl Obstacle {
    pub(crate) fn new(corners: [Vec3; 3], radius: f32) -> Self {
        Self { corners: corners.map(Vec3::as_dvec3), radius: radius.into() }
    }

    pub(crate) fn distance(&self, point: DVec3) -> f64 {
        let [a, b, c] = self.corners;
        let to_segment = |from: DVec3, to: DVec3| {
            let share = if from == to { 0.0 } else { (point - from).dot(to - from) / from.distance_squared(to) };
            point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
        };
        let (u, v, w) = (b - a, c - a, point - a);
        let determinant = u.dot(u) * v.dot(v) - u.dot(v) * u.dot(v);
        let s = (v.dot(v) * w.dot(u) - u.dot(v) * w.dot(v)) / determinant;
        let t = (u.dot(u) * w.dot(v) - u.dot(v) * w.dot(u)) / determinant;
        let inside = b != c && s >= 0.0 && t >= 0.0 && s + t <= 1.0;
        let to_face = if inside { w.distance(u * s + v * t) } else { f64::INFINITY };
        least([to_face, to_segment(a, b), to_segment(b, c), to_segment(c, a)]) - self.radius
    }

    pub(crate) fn gap(&self, feet: DVec3, radius: f64, height: f64) -> f64 {
        minimum(|share| self.distance(feet + DVec3::Y * (radius + share * (height - 2.0 * radius)))) - radius
    }
}

pub(crate) fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().min_by(f64::total_cmp).unwrap_or(f64::INFINITY)
}

/// Of a convex function between 0 and 1, by golden section.
pub(crate) fn minimum(function: impl Fn(f64) -> f64) -> f64 {
    const SHARE: f64 = 0.381_966_011_250_105;
    let (mut near, mut far, mut best) = (0.0, 1.0, (SHARE, function(SHARE)));
    for _ in 0..32 {
        let trial = best.0 + SHARE * (far - best.0);
        let value = function(trial);
        if value < best.1 {
            (near, best) = (best.0, (trial, value));
        } else {
            (near, far) = (trial, near);
        }
    }
    best.1
}
