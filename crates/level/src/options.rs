//! How a level file is to be read.

use std::ops::RangeInclusive;

use crate::LoadErrorKind::BadOption;
use crate::error::Fault;

const SCALES: RangeInclusive<f64> = 1e-6..=1e6;

/// How a level file is to be read. A server and its clients must use the same options.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Multiplies every length, by 0.000001 to 1,000,000: 0.01 for a mesh in centimetres. Default 1, at which a metre is
    /// one unit of a mesh and 40 units of a `.map`.
    pub scale: f64,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { scale: 1.0 }
    }
}

impl LoadOptions {
    /// These options with another [`scale`](Self::scale).
    #[must_use]
    pub fn with_scale(mut self, scale: f64) -> Self {
        self.scale = scale;
        self
    }

    pub(crate) fn validate(&self) -> Result<(), Fault> {
        if !SCALES.contains(&self.scale) {
            let (scale, least, most) = (self.scale, SCALES.start(), SCALES.end());
            return Err(BadOption.because(format_args!("scale is {scale:?}, but must be from {least} to {most}")));
        }
        Ok(())
    }
}
