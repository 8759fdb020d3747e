use glam::Vec3;

use crate::blend::Blended;
use crate::coding::Coding;
use crate::field::Meaning;
use crate::joint::Joint;
use crate::layout::Form;
use crate::leaf::{Leaf, Scalar};
use crate::limits::Group;
use crate::{Layout, OutOfRange, Schema, SchemaError, Space};

/// A [`Schema`] made ready for one [`Space`]: turns words into the codes that others get, and back.
///
/// A slice of words has [`Schema::words`] elements, and a slice of codes has as many as the
/// [`shared`](Self::shared) layout has columns. A shorter slice is a bug in the caller, and may panic.
#[derive(Clone, Debug)]
pub struct Codec {
    schema: Schema,
    pub(crate) columns: Vec<Column>,
    /// Kept apart, so that a schema without any pays nothing for them.
    joints: Vec<Joint>,
    pub(crate) blended: Vec<Blended>,
    pub(crate) groups: Vec<Group>,
    others_only_words: Vec<usize>,
    position_words: Vec<usize>,
    exact: Layout,
    shared: Layout,
}

/// A value that did not fit its declaration, and was given the nearest code. [`Codec::explain`] describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clamped {
    column: usize,
    words: [u32; 4],
}

/// How one word that is not owner-only becomes a code.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    pub(crate) word: usize,
    pub(crate) coding: Coding,
}

impl Codec {
    /// Fails if `space` is unusable for a position or velocity of the schema.
    pub fn new(schema: Schema, space: &Space) -> Result<Self, SchemaError> {
        let leaves = &schema.leaves;
        let (mut columns, mut joints, mut forms) = (Vec::new(), Vec::<Joint>::new(), Vec::new());
        for (word, leaf) in leaves.iter().enumerate().filter(|(_, leaf)| !leaf.field.owner_only) {
            joints.extend(Joint::starting_at(leaf, word, columns.len())?.filter(Joint::changes_words));
            let (coding, width) = match joints.last().and_then(|joint| joint.width_of(word)) {
                Some(0) => continue,
                Some(width) => (Coding::COPY, width),
                None => Coding::of(leaf, space)?,
            };
            columns.push(Column { word, coding });
            forms.push(Form::new(width, leaf.field.varint));
        }
        let exact_form = |leaf: &Leaf| Form::new(leaf.exact_bits(), leaf.field.varint);
        Ok(Self {
            joints,
            blended: Blended::all(leaves),
            groups: Group::all(leaves, &columns)?,
            others_only_words: (0..leaves.len()).filter(|&word| leaves[word].field.others_only).collect(),
            position_words: first_position(leaves),
            exact: Layout::new(leaves.iter().map(exact_form).collect()),
            shared: Layout::new(forms),
            columns,
            schema,
        })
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

    /// For each word: the step between the values that others can get, which is 0 if they get it exactly, and `None` if
    /// they do not get it.
    #[doc(hidden)]
    pub fn steps(&self) -> impl Iterator<Item = Option<f32>> {
        self.schema.leaves.iter().enumerate().map(|(word, leaf)| {
            (!leaf.field.owner_only).then(|| match self.columns.iter().find(|column| column.word == word) {
                Some(Column { coding: Coding::Float(quantiser), .. }) => quantiser.step(),
                _ if leaf.field.meaning != Some(Meaning::Rotation) => 0.0,
                _ => leaf.smallest_three().map_or(0.0, |rotation| 1.0 / (1 << rotation.bits) as f32),
            })
        })
    }

    /// Whether any field is `owner_only` or `others_only`.
    pub fn has_audiences(&self) -> bool {
        self.schema.leaves.iter().any(|leaf| leaf.field.owner_only || leaf.field.others_only)
    }

    /// Zeroes the `others_only` fields of `words`.
    #[inline]
    #[doc(hidden)]
    pub fn hide_from_owner(&self, words: &mut [u32]) {
        for &word in &self.others_only_words {
            words[word] = 0;
        }
    }

    /// The first `position` field, with a z of 0 in 2D. `None` if there is none, or it is absent from this value.
    #[inline]
    #[doc(hidden)]
    pub fn position(&self, words: &[u32]) -> Option<Vec3> {
        let mut position = [0.0; 3];
        for (axis, &word) in position.iter_mut().zip(&self.position_words) {
            *axis = self.schema.is_present(word, words).then(|| f32::from_bits(words[word]))?;
        }
        (!self.position_words.is_empty()).then_some(position.into())
    }

    /// The first `position` field that is interpolated, and present in this value.
    #[doc(hidden)]
    pub fn moving_position(&self, words: &[u32]) -> Option<Vec3> {
        let leaves = &self.schema.leaves;
        let moves = |word: &usize| {
            let field = &leaves[*word].field;
            field.meaning == Some(Meaning::Position) && field.interpolated && self.schema.is_present(*word, words)
        };
        let start = (0..leaves.len()).find(moves)?;
        let mut position = Vec3::ZERO;
        for (axis, word) in (start..leaves.len())
            .take(3)
            .enumerate()
            .take_while(|&(axis, word)| moves(&word) && leaves[word].field.axis == Some(axis))
        {
            position[axis] = f32::from_bits(words[word]);
        }
        Some(position)
    }

    /// Fills `codes` from `words`, and returns the first value that had to be clamped.
    #[must_use = "a value outside its range should be reported"]
    pub fn quantise(&self, words: &[u32], codes: &mut [u32]) -> Option<Clamped> {
        let mut first_clamped = None;
        for (column, (&Column { word, ref coding }, code)) in self.columns.iter().zip(&mut *codes).enumerate() {
            let encoded = if self.schema.is_present(word, words) { coding.encode(words[word]) } else { Ok(0) };
            *code = encoded.unwrap_or_else(|OutOfRange { nearest }| {
                first_clamped.get_or_insert(column);
                nearest
            });
        }
        if self.joints.is_empty() && first_clamped.is_none() {
            return None;
        }
        self.finish_quantising(words, codes, first_clamped.unwrap_or(usize::MAX))
    }

    /// Codes the joints and builds the report. Inlined, this would slow the loop over the columns.
    #[inline(never)]
    fn finish_quantising(&self, words: &[u32], codes: &mut [u32], mut first_clamped: usize) -> Option<Clamped> {
        for joint in &self.joints {
            if self.schema.is_present(joint.word, words) && !joint.encode(words, codes) {
                first_clamped = first_clamped.min(joint.column);
            }
        }
        let rest = &words[self.columns.get(first_clamped)?.word..];
        Some(Clamped { column: first_clamped, words: std::array::from_fn(|index| *rest.get(index).unwrap_or(&0)) })
    }

    /// Fills `words` from `codes`. Owner-only words become zero.
    pub fn dequantise(&self, codes: &[u32], words: &mut [u32]) {
        words.fill(0);
        for (&Column { word, ref coding }, &code) in self.columns.iter().zip(codes) {
            if self.schema.is_present(word, words) {
                words[word] = coding.decode(code);
            }
        }
        for joint in &self.joints {
            if self.schema.is_present(joint.word, words) {
                joint.decode(codes, words);
            }
        }
    }

    /// Zeroes each float of `words` that is infinite or NaN, as suits a value from a peer who is not trusted.
    #[doc(hidden)]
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
        let (value, range) = match self.joints.iter().find(|joint| joint.word == word) {
            Some(joint) => joint.describe(clamped.words),
            None => (leaf.print(clamped.words[0]), coding.describe_range()),
        };
        format!("`{}` is {value}, outside {range}", leaf.value_path())
    }
}

/// The word of each axis.
fn first_position(leaves: &[Leaf]) -> Vec<usize> {
    let positions = (0..leaves.len()).filter(|&word| leaves[word].field.meaning == Some(Meaning::Position));
    let first = positions.enumerate().take_while(|&(axis, word)| leaves[word].field.axis == Some(axis));
    first.map(|(_, word)| word).collect()
}
