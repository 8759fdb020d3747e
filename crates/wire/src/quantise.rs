use std::ops::RangeInclusive;

use crate::bits::{bits_for, mask, sign_extend};
use crate::{OutOfRange, SchemaError};

/// Every `f64` from here up is a whole number.
const WHOLE_FROM: f64 = (1u64 << 52) as f64;

/// Maps floats to evenly spaced integer codes and back, with the same result on every machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantiser {
    min: f64,
    span: f64,
    steps: u32,
    bits: u32,
    circular: bool,
}

impl Quantiser {
    /// Covers `range` in 2 to 32 bits. Both ends and the middle come back exactly.
    pub fn range(range: RangeInclusive<f32>, bits: u32) -> Result<Self, SchemaError> {
        if !(2..=32).contains(&bits) {
            return Err(SchemaError::new("bits", format!("is {bits}, but a range takes 2 to 32")));
        }
        // An even number of steps puts a code on the middle, which is usually zero.
        Self::linear(f64::from(*range.start()), f64::from(*range.end()), mask(bits) - 1)
    }

    /// Covers a whole turn in 2 to 24 bits. Any finite number of degrees goes in, and -180 up to 180 comes back.
    pub fn angle(bits: u32) -> Result<Self, SchemaError> {
        if !(2..=24).contains(&bits) {
            return Err(SchemaError::new("bits", format!("is {bits}, but an angle takes 2 to 24")));
        }
        Ok(Self { min: 0.0, span: 360.0, steps: 1 << bits, bits, circular: true })
    }

    pub(crate) fn linear(min: f64, max: f64, steps: u32) -> Result<Self, SchemaError> {
        if !((min as f32).is_finite() && (max as f32).is_finite() && min < max) {
            return Err(SchemaError::new("range", format!("is {min} to {max}, but must be finite and rising")));
        }
        Ok(Self { min, span: max - min, steps, bits: bits_for(steps), circular: false })
    }

    /// The width of a code.
    pub fn bits(&self) -> u32 {
        self.bits
    }

    /// The distance between neighbouring codes, in the value's own unit. The error is at most half of it.
    pub fn step(&self) -> f32 {
        (self.span / f64::from(self.steps)) as f32
    }

    /// The code nearest to `value`. A value over half a step beyond the range is an error, and is never wrapped.
    #[inline]
    pub fn encode(&self, value: f32) -> Result<u32, OutOfRange> {
        let steps = f64::from(self.steps);
        let scaled = (f64::from(value) - self.min) / self.span * steps;
        // `round` and `rem_euclid` are library calls on most targets, which the usual values can do without.
        if scaled.abs() < WHOLE_FROM {
            let whole = scaled as i64;
            let fraction = scaled - whole as f64;
            let code = whole + i64::from(fraction >= 0.5) - i64::from(fraction <= -0.5);
            if self.circular || (0..=self.steps.into()).contains(&code) {
                return Ok(code as u32 & mask(self.bits));
            }
        }
        self.encode_far(scaled.round())
    }

    #[cold]
    fn encode_far(&self, code: f64) -> Result<u32, OutOfRange> {
        let steps = f64::from(self.steps);
        if self.circular {
            return if code.is_finite() { Ok(code.rem_euclid(steps) as u32) } else { Err(OutOfRange { nearest: 0 }) };
        }
        Err(OutOfRange { nearest: if code.is_nan() { self.steps / 2 } else { code.clamp(0.0, steps) as u32 } })
    }

    /// The value of `code`. A code that [`encode`](Self::encode) never gives still lands inside the range.
    #[inline]
    pub fn decode(&self, code: u32) -> f32 {
        let code = if self.circular { sign_extend(code, self.bits).into() } else { f64::from(code.min(self.steps)) };
        // Dividing first makes the middle exactly a half.
        (self.min + self.span * (code / f64::from(self.steps))) as f32
    }

    /// How far apart the values of two codes are, free of the rounding that decoding adds.
    pub(crate) fn distance(&self, from: u32, to: u32) -> f64 {
        let round_the_circle = || sign_extend(to.wrapping_sub(from), self.bits).unsigned_abs();
        let steps = if self.circular { round_the_circle() } else { from.abs_diff(to) };
        self.span * f64::from(steps) / f64::from(self.steps)
    }

    pub(crate) fn describe_range(&self) -> String {
        if self.circular {
            return "the finite angles".to_owned();
        }
        format!("{} to {}", self.decode(0), self.decode(self.steps))
    }
}
