use glam::Vec3;
use surefoot_collide::Rotation;
use surefoot_wire::Wire;

use crate::Look;

/// A character's own frame, as a quaternion; `None` until its up first changes.
///
/// An up alone would not do. No rule gives every up a "north" without a jump somewhere, so the frame is carried along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub(crate) struct Orientation(#[wire(range = -1.0..=1.0, bits = 11, interpolate)] Option<[f32; 4]>);

impl Orientation {
    #[inline]
    pub(crate) fn is_turned(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub(crate) fn rotation(&self) -> Option<Rotation> {
        let is_sound = |quaternion: &[f32; 4]| (0.01..4.0).contains(&dot(*quaternion, *quaternion));
        self.0.filter(is_sound).map(Rotation::from_quaternion)
    }

    /// Turning right over rolls about the view, so the player still looks the same way.
    pub(crate) fn turned_to(self, up: Vec3, look: Look) -> Self {
        let old = self.rotation().unwrap_or(Rotation::IDENTITY);
        if up == old * Vec3::Y {
            return self;
        }
        let new = (Rotation::between(old * Vec3::Y, up, old * look.forward_flat()) * old).to_quaternion();
        // Of a rotation's two quaternions, others can blend to the nearer.
        let sign = if self.0.is_some_and(|old| dot(old, new) < 0.0) { -1.0 } else { 1.0 };
        Self(Some(new.map(|part| (part * sign).clamp(-1.0, 1.0))))
    }
}

fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    a.into_iter().zip(b).map(|(a, b)| a * b).sum()
}
