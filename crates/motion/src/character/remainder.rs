use glam::Vec3;
use surefoot_wire::Wire;

/// Steps in a metre: about a micrometre each.
const STEPS: f32 = (1 << 20) as f32;
/// Adding this rounds to a whole number, and leaves that in the lowest bits: several times quicker than a cast.
const ROUNDER: f32 = 12_582_912.0;

/// What rounding a position to `f32` lost. Without it, a slow slide far from the origin is rounded a little into its
/// wall on every tick and then pushed back, which shakes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub(crate) struct Remainder([i16; 3]);

impl Remainder {
    #[inline]
    pub(crate) fn metres(self) -> Vec3 {
        Vec3::from(self.0.map(f32::from)) / STEPS
    }

    /// Adds a motion to a position and its remainder.
    #[inline]
    pub(crate) fn add(&mut self, position: &mut Vec3, motion: Vec3) {
        if motion != Vec3::ZERO {
            let (from, exact) = (*position, motion + self.metres());
            *position = from + exact;
            self.0 = ((exact - (*position - from)) * STEPS).to_array().map(|steps| (steps + ROUNDER).to_bits() as i16);
        }
    }
}
