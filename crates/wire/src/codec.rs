use crate::bits::{mask, sign_extend};
use crate::field::Meaning;
use crate::leaf::{Leaf, Scalar};
use crate::{Layout, OutOfRange, Quantiser, Schema, SchemaError, Space};

/// A [`Schema`] made ready for one [`Space`]: turns words into the codes that others get, and back.
///
/// A slice of words has [`Schema::words`] elements, and a slice of codes has as many as the
/// [`shared`](Self::shared) layout has columns. A shorter slice is a bug in the caller, and may panic.
#[derive(Clone, Debug)]
pub struct Codec {
    schema: Schema,
    columns: Vec<Column>,
    exact: Layout,
    shared: Layout,
}

/// A word that did not fit its declaration, and was given the nearest code. [`Codec::explain`] describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clamped {
    column: usize,
    value: u32,
}

/// How one word that is not owner-only becomes a code.
#[derive(Clone, Copy, Debug)]
struct Column {
    word: usize,
    coding: Coding,
}

#[derive(Clone, Copy, Debug)]
enum Coding {
    Unsigned { max: u32 },
    Signed { exact_bits: u32, bits: u32 },
    Float(Quantiser),
}

impl Codec {
    /// Fails if `space` is unusable for a position or velocity of the schema.
    pub fn new(schema: Schema, space: &Space) -> Result<Self, SchemaError> {
        let (mut columns, mut widths) = (Vec::new(), Vec::new());
        for (word, leaf) in schema.leaves.iter().enumerate().filter(|(_, leaf)| !leaf.field.owner_only) {
            let (coding, bits) = Coding::of(leaf, space)?;
            columns.push(Column { word, coding });
            widths.push(bits);
        }
        let exact = Layout::new(schema.leaves.iter().map(Leaf::exact_bits).collect());
        Ok(Self { schema, columns, exact, shared: Layout::new(widths) })
    }

    /// The schema that this was made from.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The layout of the words, which the owner gets.
    pub fn exact(&self) -> &Layout {
        &self.exact
    }

    /// The layout of the codes, which others get.
    pub fn shared(&self) -> &Layout {
        &self.shared
    }

    /// Fills `codes` from `words`, and returns the first word that had to be clamped.
    #[must_use = "a value outside its range should be reported"]
    pub fn quantise(&self, words: &[u32], codes: &mut [u32]) -> Option<Clamped> {
        let mut clamped = None;
        for (column, (&Column { word, coding }, code)) in self.columns.iter().zip(codes).enumerate() {
            let encoded = if self.schema.is_present(word, words) { coding.encode(words[word]) } else { Ok(0) };
            *code = encoded.unwrap_or_else(|OutOfRange { nearest }| {
                clamped.get_or_insert(Clamped { column, value: words[word] });
                nearest
            });
        }
        clamped
    }

    /// Fills `words` from `codes`. Owner-only words become zero.
    pub fn dequantise(&self, codes: &[u32], words: &mut [u32]) {
        words.fill(0);
        for (&Column { word, coding }, &code) in self.columns.iter().zip(codes) {
            if self.schema.is_present(word, words) {
                words[word] = coding.decode(code);
            }
        }
    }

    /// Moves the interpolated fields of `words` towards `next` by `fraction`, from 0 to 1. The others stay.
    pub fn blend(&self, words: &mut [u32], next: &[u32], fraction: f32) {
        for (word, leaf) in self.schema.leaves.iter().enumerate() {
            let moves = leaf.field.interpolated && words[word] != next[word];
            if moves && self.schema.is_present(word, words) && self.schema.is_present(word, next) {
                words[word] = blend_word(leaf, words[word], next[word], fraction);
            }
        }
    }

    /// Zeroes each float of `words` that is infinite or NaN, as suits a value from a peer who is not trusted.
    pub fn zero_non_finite(&self, words: &mut [u32]) {
        for (leaf, word) in self.schema.leaves.iter().zip(words) {
            if leaf.scalar == Scalar::Float && !f32::from_bits(*word).is_finite() {
                *word = 0;
            }
        }
    }

    /// Names the field, the value and the range of a word that this codec clamped.
    pub fn explain(&self, clamped: Clamped) -> String {
        let Column { word, coding } = self.columns[clamped.column];
        let leaf = &self.schema.leaves[word];
        let range = match coding {
            Coding::Unsigned { max } => format!("0 to {max}"),
            Coding::Signed { bits, .. } => format!("{} to {}", !(mask(bits - 1) as i32), mask(bits - 1)),
            Coding::Float(quantiser) => quantiser.describe_range(),
        };
        format!("`{}` is {}, outside {range}", leaf.field.path, leaf.print(clamped.value))
    }
}

impl Coding {
    /// The coding of `leaf`, and the width of its codes.
    fn of(leaf: &Leaf, space: &Space) -> Result<(Self, u32), SchemaError> {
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
    fn encode(self, word: u32) -> Result<u32, OutOfRange> {
        let (fits, nearest) = match self {
            Self::Float(quantiser) => return quantiser.encode(f32::from_bits(word)),
            Self::Unsigned { max } => (word <= max, word.min(max)),
            Self::Signed { exact_bits, bits } => {
                let (value, max) = (sign_extend(word, exact_bits), mask(bits - 1) as i32);
                ((!max..=max).contains(&value), value.clamp(!max, max) as u32 & mask(bits))
            }
        };
        if fits { Ok(nearest) } else { Err(OutOfRange { nearest }) }
    }

    #[inline]
    fn decode(self, code: u32) -> u32 {
        match self {
            Self::Unsigned { max } => code.min(max),
            Self::Signed { exact_bits, bits } => sign_extend(code, bits) as u32 & mask(exact_bits),
            Self::Float(quantiser) => quantiser.decode(code).to_bits(),
        }
    }
}

fn blend_word(leaf: &Leaf, from: u32, to: u32, fraction: f32) -> u32 {
    let mix = |from: f64, to: f64| from + (to - from) * f64::from(fraction);
    let float = |word| f64::from(f32::from_bits(word));
    match leaf.scalar {
        Scalar::Float if leaf.field.meaning == Some(Meaning::Angle) => {
            let near_end = float(from) + wrap_degrees(float(to) - float(from));
            (wrap_degrees(mix(float(from), near_end)) as f32).to_bits()
        }
        Scalar::Float => (mix(float(from), float(to)) as f32).to_bits(),
        Scalar::Unsigned(_) => mix(from.into(), to.into()).round() as u32,
        Scalar::Signed(bits) => {
            mix(sign_extend(from, bits).into(), sign_extend(to, bits).into()).round() as i32 as u32 & mask(bits)
        }
        Scalar::Bool | Scalar::Choice(_) => from,
    }
}

fn wrap_degrees(degrees: f64) -> f64 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}
