use crate::bits::{mask, sign_extend};
use crate::leaf::{Leaf, Scalar};
use crate::{OutOfRange, Quantiser, SchemaError, Space};

/// How one word becomes one code.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Coding {
    Unsigned { max: u32 },
    Signed { exact_bits: u32, bits: u32 },
    Float(Quantiser),
}

impl Coding {
    pub(crate) const COPY: Self = Self::Unsigned { max: u32::MAX };

    /// The coding of `leaf`, and the width of its codes.
    pub(crate) fn of(leaf: &Leaf, space: &Space) -> Result<(Self, u32), SchemaError> {
        if let Some(quantiser) = leaf.quantiser(space)? {
            return Ok((Self::Float(quantiser), quantiser.bits()));
        }
        let bits = leaf.field.bits.unwrap_or(leaf.exact_bits());
        let coding = match &leaf.scalar {
            Scalar::Signed(exact_bits) => Self::Signed { exact_bits: *exact_bits, bits },
            Scalar::Choice(names) => Self::Unsigned { max: names.len() as u32 - 1 },
            Scalar::Bool | Scalar::Unsigned(_) | Scalar::Float => Self::Unsigned { max: mask(bits) },
        };
        Ok((coding, bits))
    }

    #[inline]
    pub(crate) fn encode(&self, word: u32) -> Result<u32, OutOfRange> {
        let (fits, nearest) = match *self {
            Self::Float(ref quantiser) => return quantiser.encode(f32::from_bits(word)),
            Self::Unsigned { max } => (word <= max, word.min(max)),
            Self::Signed { exact_bits, bits } => {
                let (value, max) = (sign_extend(word, exact_bits), mask(bits - 1) as i32);
                ((!max..=max).contains(&value), value.clamp(!max, max) as u32 & mask(bits))
            }
        };
        if fits { Ok(nearest) } else { Err(OutOfRange { nearest }) }
    }

    #[inline]
    pub(crate) fn decode(&self, code: u32) -> u32 {
        match *self {
            Self::Unsigned { max } => code.min(max),
            Self::Signed { exact_bits, bits } => sign_extend(code, bits) as u32 & mask(exact_bits),
            Self::Float(ref quantiser) => quantiser.decode(code).to_bits(),
        }
    }

    pub(crate) fn describe_range(self) -> String {
        match self {
            Self::Unsigned { max } => format!("0 to {max}"),
            Self::Signed { bits, .. } => format!("{} to {}", !(mask(bits - 1) as i32), mask(bits - 1)),
            Self::Float(quantiser) => quantiser.describe_range(),
        }
    }
}
