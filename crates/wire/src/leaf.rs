use crate::bits::{bits_for, sign_extend};
use crate::field::Meaning;
use crate::quaternion::SmallestThree;
use crate::{Field, Quantiser, SchemaError, Space};

const DEFAULT_FLOAT_BITS: u32 = 12;
const DEFAULT_ROTATION_BITS: u32 = 9;

/// What the bits of a word mean. Integers hold their own width, with zeros above it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scalar {
    Bool,
    Unsigned(u32),
    Signed(u32),
    Float,
    Choice(Vec<String>),
}

/// The place of a word in a value that takes several. Those words are next to each other, and exist together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Whole,
    /// The first word of a 64-bit integer. Its field's `bits` are those of both words.
    Low {
        signed: bool,
    },
    High,
    /// The x, y, z or w of a quaternion, from 0.
    Quaternion(usize),
    Text,
}

/// The description of one word.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Leaf {
    pub(crate) field: Field,
    pub(crate) scalar: Scalar,
    pub(crate) part: Part,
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

    /// Whether a distance between two values means anything.
    pub(crate) fn is_number(&self) -> bool {
        !matches!(self.scalar, Scalar::Bool | Scalar::Choice(_)) && self.part != Part::Text
    }

    /// The path of the 64-bit integer or quaternion that this word is part of, or else its own.
    pub(crate) fn value_path(&self) -> &str {
        let path = &self.field.path;
        match self.part {
            Part::Whole | Part::Text => path,
            _ => path.rsplit_once(['.', '[']).map_or("", |(value, _)| value),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), SchemaError> {
        let Field { meaning, bits, varint, owner_only, others_only, .. } = self.field;
        let widest = if matches!(self.part, Part::Low { .. } | Part::High) { 64 } else { self.exact_bits() };
        let is_quaternion = matches!(self.part, Part::Quaternion(_));
        match (&self.scalar, meaning, bits) {
            _ if owner_only && others_only => Err(self.error("is `owner_only` and `others_only`, so nobody gets it")),
            (Scalar::Float | Scalar::Bool, ..) if varint => {
                Err(self.error("is not an integer, so it cannot be a varint"))
            }
            (_, Some(Meaning::Rotation), _) if is_quaternion => self.smallest_three().map(drop),
            (_, Some(Meaning::Rotation), _) => Err(self.error("is a rotation, so it must be a Quat or `[f32; 4]`")),
            _ if is_quaternion && (meaning.is_some() || bits.is_some()) => {
                Err(self.error("is a quaternion, which only `rotation` can quantise"))
            }
            (Scalar::Float, None, Some(_)) => {
                Err(self.error("is a float, so `bits` needs `range`, `angle` or `velocity`"))
            }
            (Scalar::Float, ..) => self.quantiser(&Space::default()).map(drop),
            (_, Some(_), _) => Err(self.error("is not a float, so it cannot be a position, velocity, angle or range")),
            (Scalar::Choice(names), ..) if names.is_empty() => Err(self.error("has no variants, but needs at least 1")),
            (_, _, Some(bits)) if !(1..=widest).contains(&bits) => {
                Err(self.error(format!("has {bits} bits, but its type allows 1 to {widest}")))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn smallest_three(&self) -> Result<SmallestThree, SchemaError> {
        match self.field.bits.unwrap_or(DEFAULT_ROTATION_BITS) {
            bits @ 2..=24 => Ok(SmallestThree { bits }),
            bits => Err(self.error(format!("has {bits} bits, but each part of a rotation takes 2 to 24"))),
        }
    }

    pub(crate) fn quantiser(&self, space: &Space) -> Result<Option<Quantiser>, SchemaError> {
        let Some(meaning) = self.field.meaning else { return Ok(None) };
        let bits = self.field.bits.unwrap_or(DEFAULT_FLOAT_BITS);
        let quantiser = match meaning {
            Meaning::Position => return self.position_quantiser(space).map(Some),
            Meaning::Rotation => return Ok(None),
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
        // Limits decide only when a value is sent, which its reader need not know.
        let Field { path, meaning, bits, axis, owner_only, others_only, interpolated, varint, condition, limits: _ } =
            &self.field;
        let scalar = match &self.scalar {
            Scalar::Bool => "bool".to_owned(),
            Scalar::Unsigned(bits) => format!("u{bits}"),
            Scalar::Signed(bits) => format!("i{bits}"),
            Scalar::Float => "f32".to_owned(),
            Scalar::Choice(names) => format!("({})", names.join("|")),
        };
        let narrowed = bits.is_some();
        let bits = bits.unwrap_or(match meaning {
            None => self.exact_bits(),
            Some(Meaning::Rotation) => DEFAULT_ROTATION_BITS,
            Some(_) => DEFAULT_FLOAT_BITS,
        });
        let coding = match meaning {
            None if narrowed && self.part == (Part::Low { signed: true }) => format!("{bits} of i64"),
            None if narrowed && self.part == (Part::Low { signed: false }) => format!("{bits} of u64"),
            None => format!("{bits}"),
            Some(Meaning::Position) => format!("position {}", axis.unwrap_or(0)),
            Some(Meaning::Velocity) => format!("velocity {bits}"),
            Some(Meaning::Angle) => format!("angle {bits}"),
            Some(Meaning::Rotation) => format!("rotation {bits}"),
            Some(Meaning::Range(min, max)) => format!("range {:x} {:x} {bits}", min.to_bits(), max.to_bits()),
        };
        let condition = condition.map_or(String::new(), |(word, value)| format!("{word}={value}"));
        let varint = if *varint { " varint" } else { "" };
        let others_only = if *others_only { " others" } else { "" };
        format!("{path};{scalar};{coding}{varint};{owner_only}{others_only};{interpolated};{condition}\n")
    }

    fn error(&self, problem: impl Into<String>) -> SchemaError {
        SchemaError::new(self.value_path(), problem)
    }
}
