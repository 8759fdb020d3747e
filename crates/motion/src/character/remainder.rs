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
            // In whole steps, or noise would flip the last bit of a position that lies halfway between two.
            let (from, exact) = (*position, (motion + self.metres() + ROUNDER / STEPS) - ROUNDER / STEPS);
            *position = from + exact;
            self.0 = ((exact - (*position - from)) * STEPS).to_array().map(|steps| (steps + ROUNDER).to_bits() as i16);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_does_not_flip_a_position_that_lies_halfway_between_two() {
        // At 50 m an `f32` moves in four steps.
        let (mut remainder, mut position) = (Remainder([0, 2, 0]), Vec3::splat(50.0));
        for noise in [1e-7, -1e-7].repeat(5) {
            remainder.add(&mut position, Vec3::new(0.01, noise, 0.0));
            assert_eq!(position.y, 50.0);
        }
    }
}
