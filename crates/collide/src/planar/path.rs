use glam::{Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::Path;

/// How a 2D solid moves from where it was put: a [`Path`] in the plane, whose turns are degrees from +X towards +Y.
///
/// ```
/// use surefoot_collide::Path2d;
///
/// let ferry = Path2d::default().to(3.0, [200.0, 0.0], 0.0).wait(1.0).to(3.0, [0.0, 0.0], 0.0).looped();
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Path2d(pub(super) Path);

impl Path2d {
    /// Goes on for ever at this velocity, and these degrees a second.
    pub fn steady(velocity: impl Into<Vec2>, spin: f32) -> Self {
        Self(Path::steady(velocity.into().extend(0.0), Vec3::Z * spin))
    }

    /// Goes on in the same way for half a second, and then stays. It is the guess at a solid that the game moves freely.
    pub fn coasting(velocity: impl Into<Vec2>, spin: f32) -> Self {
        Self(Path::coasting(velocity.into().extend(0.0), Vec3::Z * spin))
    }

    /// Then takes `seconds` to reach this offset and turn, both from the start of the path.
    #[must_use]
    pub fn to(self, seconds: f32, offset: impl Into<Vec2>, turn: f32) -> Self {
        Self(self.0.to(seconds, offset.into().extend(0.0), Vec3::Z * turn))
    }

    /// Then stays for `seconds`.
    #[must_use]
    pub fn wait(self, seconds: f32) -> Self {
        Self(self.0.wait(seconds))
    }

    /// Starts and ends each stretch gently.
    #[must_use]
    pub fn eased(self) -> Self {
        Self(self.0.eased())
    }

    /// Begins again after the last stretch. If that does not end at the start, the solid jumps back without its riders.
    #[must_use]
    pub fn looped(self) -> Self {
        Self(self.0.looped())
    }
}

impl<'de> Deserialize<'de> for Path2d {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let path = Some(Path::deserialize(deserializer)?).filter(Path::is_planar);
        path.map(Self).ok_or_else(|| de::Error::custom("the path leaves the plane"))
    }
}
