//! Tells clients of a solid that the game moves freely, but only when their guess would be wrong.

use surefoot_collide::{Path, Path2d, Pose, Pose2d, math};

/// Of the half second for which a solid coasts, this many seconds are always left.
const COASTING_AHEAD: f32 = 0.4;
/// How far a solid may be from where clients expect it: in metres, in 2D's units, and in degrees.
const DRIFT: f32 = 0.001;
const DRIFT_2D: f32 = 0.02;
const TURN_DRIFT: f32 = 0.01;

pub(super) trait Steered: Copy + PartialEq {
    type Path: Default;

    fn is_near(self, other: Self) -> bool;
    /// The path that goes on as a solid did from one tick to the next.
    fn coasting(self, to: Self, tick_rate: f32) -> Self::Path;
}

/// How a solid goes on from `pose`, unless that is expected already. `expected` counts ticks from the present one.
pub(super) fn new_course<P: Steered>(
    [before, pose]: [P; 2],
    tick_rate: f32,
    expected: impl Fn(u64) -> Option<P>,
) -> Option<P::Path> {
    if pose == before {
        let is_at_rest = expected(0) == Some(pose) && expected(1) == Some(pose);
        return (!is_at_rest).then(P::Path::default);
    }
    // Clients are ahead, and must hear more before they reach the end of its coasting.
    let ahead = (COASTING_AHEAD * tick_rate) as u64;
    let is_on_course =
        expected(0).is_some_and(|expected| expected.is_near(pose)) && expected(ahead) != expected(ahead + 1);
    (!is_on_course).then(|| before.coasting(pose, tick_rate))
}

impl Steered for Pose {
    type Path = Path;

    fn is_near(self, other: Self) -> bool {
        self.position.abs_diff_eq(other.position, DRIFT) && turn_between(self, other).length() <= TURN_DRIFT
    }

    fn coasting(self, to: Self, tick_rate: f32) -> Path {
        Path::coasting((to.position - self.position) * tick_rate, turn_between(self, to) * tick_rate)
    }
}

impl Steered for Pose2d {
    type Path = Path2d;

    fn is_near(self, other: Self) -> bool {
        self.position.abs_diff_eq(other.position, DRIFT_2D)
            && math::wrap_degrees(other.angle - self.angle).abs() <= TURN_DRIFT
    }

    fn coasting(self, to: Self, tick_rate: f32) -> Path2d {
        Path2d::coasting(
            (to.position - self.position) * tick_rate,
            math::wrap_degrees(to.angle - self.angle) * tick_rate,
        )
    }
}

/// The short way round, as an axis times degrees.
fn turn_between(from: Pose, to: Pose) -> glam::Vec3 {
    let [x, y, z, w] = (to.rotation * from.rotation.inverse()).to_quaternion();
    let axis = glam::Vec3::new(x, y, z) * if w < 0.0 { -1.0 } else { 1.0 };
    axis.normalize_or_zero() * 2.0 * math::atan2(axis.length(), w.abs())
}
