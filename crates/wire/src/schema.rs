use std::fmt;

use xxhash_rust::xxh3::xxh3_64;

use crate::leaf::Leaf;
use crate::{Field, Key, SchemaBuilder, SchemaError, Wire};

/// The names, types and encodings of a value's words.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    pub(crate) leaves: Vec<Leaf>,
    /// Those of the leaves, which are too large to walk for every value.
    conditions: Vec<Option<(usize, u32)>>,
    hash: u64,
}

/// A word in which two values differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The path of the field, such as `position.x`.
    pub field: String,
    /// The field in the first value, printed in full.
    pub left: String,
    /// The field in the second value, printed in full.
    pub right: String,
}

impl Schema {
    /// The most words that a schema can have.
    pub const MAX_WORDS: usize = 256;

    /// The schema of a Rust type.
    pub fn of<T: Wire>() -> Result<Self, SchemaError> {
        let mut builder = SchemaBuilder::new();
        builder.add::<T>(Field::new(""));
        if builder.leaves.len() != T::WORDS {
            let problem = format!("is {}, but `describe` adds {} words", T::WORDS, builder.leaves.len());
            return Err(SchemaError::new("WORDS", problem));
        }
        builder.build()
    }

    pub(crate) fn from_leaves(leaves: Vec<Leaf>) -> Self {
        let hash = xxh3_64(leaves.iter().map(Leaf::signature).collect::<String>().as_bytes());
        Self { conditions: leaves.iter().map(|leaf| leaf.field.condition).collect(), leaves, hash }
    }

    /// How many words a value has.
    pub fn words(&self) -> usize {
        self.leaves.len()
    }

    /// The path of each word, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.leaves.iter().map(|leaf| leaf.field.path.as_str())
    }

    /// A hash of the declared names and layouts. It is the same in every process, and ignores Rust's type names.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Finds the field at `path`, if there is one of type `T`.
    pub fn key<T: Wire>(&self, path: &str) -> Option<Key<T>> {
        let mut wanted = SchemaBuilder::new();
        wanted.add::<T>(Field::new(path));
        let same = |(a, b): (&Leaf, &Leaf)| a.field.path == b.field.path && a.scalar == b.scalar;
        let mut runs = self.leaves.windows(wanted.leaves.len().max(1));
        runs.position(|run| run.iter().zip(&wanted.leaves).all(same)).map(Key::new)
    }

    /// The first word whose bits differ between two values.
    pub fn first_difference(&self, left: &[u32], right: &[u32]) -> Option<Difference> {
        let (leaf, (&left, &right)) = self.leaves.iter().zip(left.iter().zip(right)).find(|(_, (a, b))| a != b)?;
        Some(Difference { field: leaf.field.path.clone(), left: leaf.print(left), right: leaf.print(right) })
    }

    /// Whether `word` means anything, which it does not inside a `None` or a variant that is not chosen.
    #[inline]
    pub(crate) fn is_present(&self, mut word: usize, words: &[u32]) -> bool {
        while let Some((choice, variant)) = self.conditions[word] {
            if words[choice] != variant {
                return false;
            }
            word = choice;
        }
        true
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} against {}", self.field, self.left, self.right)
    }
}
