//! Quaternion arithmetic that gives the same bits on every machine, which glam's does not.

use std::array::from_fn;
use std::f64::consts::FRAC_1_SQRT_2;

use crate::bits::{mask, sign_extend};

/// The parts x, y, z and w.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quaternion(pub(crate) [f64; 4]);

impl Quaternion {
    pub(crate) const IDENTITY: Self = Self([0.0, 0.0, 0.0, 1.0]);

    /// The rotation in the first four of `words`, at length 1.
    pub(crate) fn load(words: &[u32]) -> Option<Self> {
        Self(from_fn(|axis| f32::from_bits(words[axis]).into())).normalised()
    }

    pub(crate) fn store(self, words: &mut [u32]) {
        words[..4].copy_from_slice(&self.0.map(|part| (part as f32).to_bits()));
    }

    /// `None` for zero, or for a part that is not finite.
    pub(crate) fn normalised(self) -> Option<Self> {
        let length = self.dot(self).sqrt();
        length.is_normal().then(|| Self(self.0.map(|part| part / length)))
    }

    /// Of the two quaternions of this rotation, the one that is nearer to `other`.
    pub(crate) fn aligned_with(self, other: Self) -> Self {
        if self.dot(other) < 0.0 { Self(self.0.map(|part| -part)) } else { self }
    }

    /// Goes `fraction` of the short way to `other`.
    pub(crate) fn nlerp(self, other: Self, fraction: f64) -> Option<Self> {
        let (from, to) = (self.0, other.aligned_with(self).0);
        Self(from_fn(|axis| from[axis] + (to[axis] - from[axis]) * fraction)).normalised()
    }

    pub(crate) fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    /// The rotation that turns by `first`, and then by this.
    pub(crate) fn after(self, first: Self) -> Self {
        let ([x, y, z, w], [i, j, k, r]) = (self.0, first.0);
        Self([
            w * i + x * r + y * k - z * j,
            w * j - x * k + y * r + z * i,
            w * k + x * j - y * i + z * r,
            w * r - x * i - y * j - z * k,
        ])
    }

    /// The angle of the shortest turn to `other`.
    pub(crate) fn degrees_to(self, other: Self) -> f64 {
        let [x, y, z, w] = other.after(self.inverse()).0;
        // Halving the angle twice more leaves a tangent under 0.42, whose series is good to a ten-thousandth.
        let quarter = (x * x + y * y + z * z).sqrt() / (1.0 + w.abs());
        let eighth = quarter / (1.0 + (1.0 + quarter * quarter).sqrt());
        let series = [7.0, 5.0, 3.0, 1.0].into_iter().fold(0.0, |sum, odd| 1.0 / odd - eighth * eighth * sum);
        (8.0 * eighth * series).to_degrees()
    }

    fn dot(self, other: Self) -> f64 {
        self.0.into_iter().zip(other.0).map(|(a, b)| a * b).sum()
    }
}

/// Codes a rotation as the index of its largest part and the other three, from which that one follows.
///
/// The index counts from w and the parts are signed, so the identity is all zeros and free against a zero baseline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SmallestThree {
    /// The width of each of the three parts.
    pub(crate) bits: u32,
}

impl SmallestThree {
    pub(crate) const INDEX_BITS: u32 = 2;

    pub(crate) fn encode(self, Quaternion(mut parts): Quaternion) -> [u32; 4] {
        parts.rotate_right(1);
        let largest = (1..4).fold(0, |best, index| if parts[index].abs() > parts[best].abs() { index } else { best });
        parts.rotate_left(largest);
        // Both signs are the same rotation, so the largest part is made positive.
        let scale = self.scale().copysign(parts[0]);
        let mut codes = parts.map(|part| (part * scale).round() as i32 as u32 & mask(self.bits));
        codes[0] = largest as u32;
        codes
    }

    /// Any four codes give a quaternion of length 1.
    pub(crate) fn decode(self, codes: &[u32]) -> Quaternion {
        let [a, b, c] = [1, 2, 3].map(|index| f64::from(sign_extend(codes[index], self.bits)) / self.scale());
        let rest = 1.0 - (a * a + b * b + c * c);
        let mut parts = [if rest > 0.0 { rest.sqrt() } else { 0.0 }, a, b, c];
        parts.rotate_right((codes[0] & mask(Self::INDEX_BITS)) as usize);
        parts.rotate_left(1);
        Quaternion(parts).normalised().unwrap_or(Quaternion::IDENTITY)
    }

    /// No part but the largest can be beyond the root of a half.
    fn scale(self) -> f64 {
        f64::from(mask(self.bits - 1)) / FRAC_1_SQRT_2
    }
}
