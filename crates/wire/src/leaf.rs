use crate::bits::{bits_for, sign_extend};
use crate::field::Meaning;
use crate::{Field, Quantiser, SchemaError, Space};

const DEFAULT_FLOAT_BITS: u32 = 12;

/// What the bits of a word mean. Integers hold their own width, with zeros above it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scalar {
    Bool,
    Unsigned(u32),
    Signed(u32),
    Float,
    Choice(Vec<String>),
}

/// The description of one word.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Leaf {
    pub(crate) field: Field,
    pub(crate) scalar: Scalar,
}

impl Leaf {
    /// How many bits hold the word exactly.
    pub(crate) fn exact_bits(&self) -> u32 {
        match &self.scalar {
            Scalar::Bool => 1,
            Scalar::Unsigned(bits) | Scalar::Signed(bits) => *bits,
            Scalar::Float => 32,
            Scalar::Choice(names) => bits_for(names.len().saturating_sub(1) as u32).max(1),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), SchemaError> {
        let Field { meaning, bits, .. } = self.field;
        let exact = self.exact_bits();
        match (&self.scalar, meaning, bits) {
            (Scalar::Float, None, Some(_)) => {
                Err(self.error("is a float, so `bits` needs `range`, `angle` or `velocity`"))
            }
            (Scalar::Float, ..) => self.quantiser(&Space::default()).map(drop),
            (_, Some(_), _) => Err(self.error("is not a float, so it cannot be a position, velocity, angle or range")),
            (Scalar::Choice(names), ..) if names.is_empty() => Err(self.error("has no variants, but needs at least 1")),
            (_, _, Some(_)) if self.field.is_half => Err(self.error("is half of 64 bits, which cannot take `bits`")),
            (_, _, Some(bits)) if !(1..=exact).contains(&bits) => {
                Err(self.error(format!("has {bits} bits, but its type allows 1 to {exact}")))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn quantiser(&self, space: &Space) -> Result<Option<Quantiser>, SchemaError> {
        let Some(meaning) = self.field.meaning else { return Ok(None) };
        let bits = self.field.bits.unwrap_or(DEFAULT_FLOAT_BITS);
        let quantiser = match meaning {
            Meaning::Position => return self.position_quantiser(space).map(Some),
            Meaning::Velocity => space.velocity(bits),
            Meaning::Angle => Quantiser::angle(bits),
            Meaning::Range(min, max) => Quantiser::range(min..=max, bits),
        };
        quantiser.map(Some).map_err(|cause| self.error(format!("cannot be quantised: {cause}")))
    }

    fn position_quantiser(&self, space: &Space) -> Result<Quantiser, SchemaError> {
        match self.field.axis {
            _ if self.field.bits.is_some() => Err(self.error("is a position, whose bits follow from the `Space`")),
            Some(axis @ 0..3) => Ok(space.position()?[axis]),
            _ => Err(self.error("is a position, so it must be a Vec2, a Vec3 or an array of up to 3 floats")),
        }
    }

    /// Prints a word so that different words never look alike.
    pub(crate) fn print(&self, word: u32) -> String {
        match &self.scalar {
            Scalar::Bool => (word != 0).to_string(),
            Scalar::Unsigned(_) => word.to_string(),
            Scalar::Signed(bits) => sign_extend(word, *bits).to_string(),
            Scalar::Float if f32::from_bits(word).is_nan() => format!("NaN ({word:#x})"),
            Scalar::Float => format!("{:?}", f32::from_bits(word)),
            Scalar::Choice(names) => names.get(word as usize).cloned().unwrap_or_else(|| format!("variant {word}")),
        }
    }

    /// Everything that two peers must agree on, as text. Spelled out, because `Debug` output may change.
    pub(crate) fn signature(&self) -> String {
        let Field { path, meaning, bits, axis, owner_only, interpolated, condition, is_half: _ } = &self.field;
        let scalar = match &self.scalar {
            Scalar::Bool => "bool".to_owned(),
            Scalar::Unsigned(bits) => format!("u{bits}"),
            Scalar::Signed(bits) => format!("i{bits}"),
            Scalar::Float => "f32".to_owned(),
            Scalar::Choice(names) => format!("({})", names.join("|")),
        };
        let bits = bits.unwrap_or(if meaning.is_some() { DEFAULT_FLOAT_BITS } else { self.exact_bits() });
        let coding = match meaning {
            None => format!("{bits}"),
            Some(Meaning::Position) => format!("position {}", axis.unwrap_or(0)),
            Some(Meaning::Velocity) => format!("velocity {bits}"),
            Some(Meaning::Angle) => format!("angle {bits}"),
            Some(Meaning::Range(min, max)) => format!("range {:x} {:x} {bits}", min.to_bits(), max.to_bits()),
        };
        let condition = condition.map_or(String::new(), |(word, value)| format!("{word}={value}"));
        format!("{path};{scalar};{coding};{owner_only};{interpolated};{condition}\n")
    }

    fn error(&self, problem: impl Into<String>) -> SchemaError {
        SchemaError::new(&self.field.path, problem)
    }
}
