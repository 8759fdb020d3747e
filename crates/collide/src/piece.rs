use glam::Vec3;

use crate::tolerance::NO_WIDTH;
use crate::{Bounds, Rotation};

/// The one primitive that the kernel knows: a triangle with a thickness. A capsule is one with two equal corners and a
/// sphere one with three, so all solids share one code path and one vector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub(crate) corners: [Vec3; 3],
    /// By the corners' winding. Zero for a round piece, which has no face.
    pub(crate) normal: Vec3,
    pub(crate) radius: f32,
}

impl Piece {
    /// `None` if it has no area.
    pub(crate) fn triangle(corners: [Vec3; 3]) -> Option<Self> {
        // Double precision keeps a sliver's normal true.
        let [a, b, c] = corners.map(Vec3::as_dvec3);
        let across = (b - a).cross(c - a);
        let twice_area = across.length();
        let longest =
            [b - a, c - b, a - c].map(|edge| edge.length()).into_iter().fold(0.0, |a, b| if b > a { b } else { a });
        if twice_area <= NO_WIDTH * longest {
            return None;
        }
        Some(Self { corners, normal: (across / twice_area).as_vec3(), radius: 0.0 })
    }

    pub(crate) fn capsule(from: Vec3, to: Vec3, radius: f32) -> Self {
        Self { corners: [from, to, to], normal: Vec3::ZERO, radius }
    }

    #[inline]
    pub(crate) fn turned(&self, rotation: Rotation) -> Self {
        Self { corners: self.corners.map(|corner| rotation * corner), normal: rotation * self.normal, ..*self }
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::of_points(self.corners).grown(self.radius)
    }
}
