use crate::SchemaError;
use crate::leaf::{Leaf, Part};
use crate::quaternion::{Quaternion, SmallestThree};
use crate::types::{join, split};

/// A value whose words cannot be coded or compared one by one. Its methods take whole rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Joint {
    pub(crate) word: usize,
    pub(crate) column: usize,
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Integer(Wide),
    Rotation(SmallestThree),
    ExactRotation,
}

/// A 64-bit integer that others get in `bits` bits. The high word has a column only if there are over 32.
#[derive(Clone, Copy, Debug)]
struct Wide {
    bits: u32,
    signed: bool,
}

impl Joint {
    /// The joint whose first word is `leaf`, if there is one.
    pub(crate) fn starting_at(leaf: &Leaf, word: usize, column: usize) -> Result<Option<Self>, SchemaError> {
        let kind = match leaf.part {
            Part::Low { signed } => Kind::Integer(Wide { bits: leaf.field.bits.unwrap_or(64), signed }),
            Part::Quaternion(0) if leaf.field.meaning.is_some() => Kind::Rotation(leaf.smallest_three()?),
            Part::Quaternion(0) => Kind::ExactRotation,
            _ => return Ok(None),
        };
        Ok(Some(Self { word, column, kind }))
    }

    /// Whether the codes are anything but a copy of the words.
    pub(crate) fn changes_words(&self) -> bool {
        !matches!(self.kind, Kind::Integer(Wide { bits: 64, .. }) | Kind::ExactRotation)
    }

    /// The width of the column of `word`, which is 0 if it has none. `None` if the word is not of this joint.
    pub(crate) fn width_of(&self, word: usize) -> Option<u32> {
        match (self.kind, word.checked_sub(self.word)?) {
            (Kind::Integer(Wide { bits, .. }), 0) => Some(bits.min(32)),
            (Kind::Integer(Wide { bits, .. }), 1) => Some(bits.saturating_sub(32)),
            (Kind::Rotation(_), 0) => Some(SmallestThree::INDEX_BITS),
            (Kind::Rotation(SmallestThree { bits }), 1..4) => Some(bits),
            (Kind::ExactRotation, 0..4) => Some(32),
            _ => None,
        }
    }

    /// Returns whether the value was in range.
    pub(crate) fn encode(&self, words: &[u32], codes: &mut [u32]) -> bool {
        let (words, codes) = (&words[self.word..], &mut codes[self.column..]);
        match self.kind {
            Kind::Integer(wide) => wide.encode(words, codes),
            Kind::Rotation(coding) => {
                let rotation = Quaternion::load(words);
                codes[..4].copy_from_slice(&coding.encode(rotation.unwrap_or(Quaternion::IDENTITY)));
                rotation.is_some()
            }
            Kind::ExactRotation => true,
        }
    }

    pub(crate) fn decode(&self, codes: &[u32], words: &mut [u32]) {
        let (codes, words) = (&codes[self.column..], &mut words[self.word..]);
        match self.kind {
            Kind::Integer(wide) => words[..2].copy_from_slice(&split(wide.decode(codes) as u64)),
            Kind::Rotation(coding) => coding.decode(codes).store(words),
            Kind::ExactRotation => {}
        }
    }

    /// How far apart the values in two rows of codes are, in degrees for rotations.
    pub(crate) fn distance(&self, from: &[u32], to: &[u32]) -> f64 {
        let (from, to) = (&from[self.column..], &to[self.column..]);
        match self.kind {
            Kind::Integer(wide) => wide.decode(from).abs_diff(wide.decode(to)) as f64,
            Kind::Rotation(coding) => coding.decode(from).degrees_to(coding.decode(to)),
            Kind::ExactRotation => match (Quaternion::load(from), Quaternion::load(to)) {
                (Some(from), Some(to)) => from.degrees_to(to),
                _ if from[..4] == to[..4] => 0.0,
                _ => f64::INFINITY,
            },
        }
    }

    /// Prints the value whose words these are, and the range that it should lie in.
    pub(crate) fn describe(&self, words: [u32; 4]) -> (String, String) {
        match self.kind {
            Kind::Integer(wide) => {
                let (min, max) = wide.range();
                (wide.load(&words).to_string(), format!("{min} to {max}"))
            }
            Kind::Rotation(_) | Kind::ExactRotation => {
                (format!("{:?}", words.map(f32::from_bits)), "the quaternions that are finite and not zero".to_owned())
            }
        }
    }
}

impl Wide {
    fn columns(self) -> usize {
        self.bits.div_ceil(32) as usize
    }

    fn range(self) -> (i128, i128) {
        let count = 1 << self.bits;
        if self.signed { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }

    fn load(self, words: &[u32]) -> i128 {
        Self { bits: 64, ..self }.decode(words)
    }

    fn encode(self, words: &[u32], codes: &mut [u32]) -> bool {
        let (value, (min, max)) = (self.load(words), self.range());
        let halves = split(value.clamp(min, max) as u64 & u64::MAX >> (64 - self.bits));
        codes[..self.columns()].copy_from_slice(&halves[..self.columns()]);
        (min..=max).contains(&value)
    }

    fn decode(self, codes: &[u32]) -> i128 {
        let spare = 64 - self.bits;
        let top = join([codes[0], if self.columns() == 2 { codes[1] } else { 0 }]) << spare;
        if self.signed { (top as i64 >> spare).into() } else { (top >> spare).into() }
    }
}
