use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::error::in_range;
use crate::{Bounds, MAX_COORDINATE, Pose, Rotation};

/// How a solid moves from where it was put. It gives a pose for every tick, so it is predicted exactly.
///
/// Offsets are in metres. A turn is its axis times its angle in degrees, so `[0.0, 90.0, 0.0]` is a quarter turn to the
/// left. Both are in the world's directions.
///
/// ```
/// use surefoot_collide::Path;
///
/// let (up, none) = ([0.0, 4.0, 0.0], [0.0; 3]);
/// let lift = Path::default().to(2.0, up, none).wait(1.0).to(2.0, none, none).wait(1.0).eased().looped();
/// let turntable = Path::steady(none, [0.0, 45.0, 0.0]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Path {
    velocity: Vec3,
    spin: Vec3,
    stops: Vec<Stop>,
    eased: bool,
    looped: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Stop {
    /// Seconds since the start.
    arrival: f64,
    offset: Vec3,
    turn: Vec3,
}

impl Path {
    /// How long a [`coasting`](Self::coasting) solid goes on, in seconds.
    const COAST: f32 = 0.5;

    /// Goes on for ever at this velocity in m/s, and this turn a second.
    pub fn steady(velocity: impl Into<Vec3>, spin: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), spin: spin.into(), ..Self::default() }
    }

    /// Goes on in the same way for half a second, and then stays. It is the guess at a solid that the game moves
    /// freely, such as a rigid body, until its next pose is known.
    pub fn coasting(velocity: impl Into<Vec3>, spin: impl Into<Vec3>) -> Self {
        Self::default().to(Self::COAST, velocity.into() * Self::COAST, spin.into() * Self::COAST)
    }

    /// Then takes `seconds` to reach this offset and turn, both from the start of the path.
    #[must_use]
    pub fn to(mut self, seconds: f32, offset: impl Into<Vec3>, turn: impl Into<Vec3>) -> Self {
        let arrival = self.end().arrival + f64::from(seconds);
        self.stops.push(Stop { arrival, offset: offset.into(), turn: turn.into() });
        self
    }

    /// Then stays for `seconds`.
    #[must_use]
    pub fn wait(self, seconds: f32) -> Self {
        let Stop { offset, turn, .. } = self.end();
        self.to(seconds, offset, turn)
    }

    /// Starts and ends each stretch gently.
    #[must_use]
    pub fn eased(self) -> Self {
        Self { eased: true, ..self }
    }

    /// Begins again after the last stretch. If that does not end at the start, the solid jumps back without its riders.
    #[must_use]
    pub fn looped(self) -> Self {
        Self { looped: true, ..self }
    }

    /// The pose after `seconds`, of a solid that set out from `start`.
    pub(crate) fn pose(&self, start: Pose, seconds: f64) -> Pose {
        let (offset, turn) = self.between_stops(self.lap(seconds).1);
        let position = start.position.as_dvec3() + offset + self.velocity.as_dvec3() * seconds;
        let mut rotation = start.rotation;
        for turn in [turn, self.spin.as_dvec3() * seconds].into_iter().filter(|turn| *turn != DVec3::ZERO) {
            let (axis, degrees) = turn.normalize_and_length();
            rotation = Rotation::about(axis.as_vec3(), libm::fmod(degrees, 360.0) as f32) * rotation;
        }
        Pose { position: position.as_vec3(), rotation }
    }

    /// Whether it jumps back to its start between two times.
    pub(crate) fn jumps_between(&self, earlier: f64, later: f64) -> bool {
        let Stop { offset, turn, .. } = self.end();
        let ends_elsewhere = offset != Vec3::ZERO || libm::fmodf(turn.length(), 360.0) != 0.0;
        ends_elsewhere && self.lap(earlier).0 != self.lap(later).0
    }

    /// All the space that a solid may pass through, given the box around it in its own frame.
    pub(crate) fn reach(&self, start: Pose, own: Bounds) -> Bounds {
        if self.velocity != Vec3::ZERO {
            return Bounds { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };
        }
        let turns = self.spin != Vec3::ZERO || self.stops.iter().any(|stop| stop.turn != Vec3::ZERO);
        let there = if turns { own.under_any_turn() } else { own.turned(start.rotation) }.moved(start.position);
        self.stops.iter().fold(there, |all, stop| all.union(there.moved(stop.offset)))
    }

    pub(crate) fn is_sound(&self) -> bool {
        let departures = [0.0].into_iter().chain(self.stops.iter().map(|stop| stop.arrival));
        let is_sound = |(departure, stop): (f64, &Stop)| {
            stop.arrival > departure
                && stop.arrival <= MAX_COORDINATE.into()
                && in_range(stop.offset)
                && in_range(stop.turn)
        };
        in_range(self.velocity) && in_range(self.spin) && departures.zip(&self.stops).all(is_sound)
    }

    /// Whether it keeps to the XY plane.
    pub(crate) fn is_planar(&self) -> bool {
        let mut moves = self.stops.iter().map(|stop| (stop.offset, stop.turn)).chain([(self.velocity, self.spin)]);
        moves.all(|(offset, turn)| offset.z == 0.0 && turn.x == 0.0 && turn.y == 0.0)
    }

    /// All that defines it, for a fingerprint.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = f32> {
        let flags = Vec3::new(self.eased.into(), self.looped.into(), self.stops.len() as f32);
        let stops = self.stops.iter().flat_map(|stop| [Vec3::splat(stop.arrival as f32), stop.offset, stop.turn]);
        [self.velocity, self.spin, flags].into_iter().chain(stops).flat_map(|vector| vector.to_array())
    }

    fn end(&self) -> Stop {
        self.stops.last().copied().unwrap_or_default()
    }

    /// How many laps are complete, and the seconds into this one.
    fn lap(&self, seconds: f64) -> (u64, f64) {
        let length = self.end().arrival;
        let laps = if self.looped && length > 0.0 { (seconds / length) as u64 } else { 0 };
        (laps, seconds - laps as f64 * length)
    }

    fn between_stops(&self, seconds: f64) -> (DVec3, DVec3) {
        let passed = self.stops.partition_point(|stop| stop.arrival <= seconds);
        let from = passed.checked_sub(1).map_or(Stop::default(), |index| self.stops[index]);
        let Some(to) = self.stops.get(passed) else { return (from.offset.as_dvec3(), from.turn.as_dvec3()) };
        let share = (seconds - from.arrival) / (to.arrival - from.arrival);
        let share = if self.eased { share * share * (3.0 - 2.0 * share) } else { share };
        let blend = |from: Vec3, to: Vec3| from.as_dvec3() + (to.as_dvec3() - from.as_dvec3()) * share;
        (blend(from.offset, to.offset), blend(from.turn, to.turn))
    }
}
