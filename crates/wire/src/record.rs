use std::marker::PhantomData;

use crate::{Schema, Wire};

/// What netcode needs of a value once its schema is known. Every [`Wire`] type is one, and so is [`Record`].
pub trait Value: Sized {
    /// Fills `words`, which is as long as the schema says.
    fn to_words(&self, words: &mut [u32]);

    /// Builds a value from as many words as the schema says.
    fn from_words(words: &[u32]) -> Self;
}

impl<T: Wire> Value for T {
    #[inline]
    fn to_words(&self, words: &mut [u32]) {
        self.store(words);
    }

    #[inline]
    fn from_words(words: &[u32]) -> Self {
        T::load(words)
    }
}

/// A value of a schema that was declared at run time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    words: Vec<u32>,
}

/// Where a field of type `T` lies in the records of one schema. See [`Schema::key`].
#[derive(Debug)]
pub struct Key<T> {
    start: usize,
    field_type: PhantomData<fn() -> T>,
}

impl Record {
    /// A record whose words are all zero.
    pub fn new(schema: &Schema) -> Self {
        Self { words: vec![0; schema.words()] }
    }

    /// Reads a field.
    ///
    /// # Panics
    /// If the key comes from another schema and lies beyond this record.
    pub fn get<T: Wire>(&self, key: Key<T>) -> T {
        T::load(&self.words[key.start..][..T::WORDS])
    }

    /// Writes a field.
    ///
    /// # Panics
    /// If the key comes from another schema and lies beyond this record.
    pub fn set<T: Wire>(&mut self, key: Key<T>, value: &T) {
        value.store(&mut self.words[key.start..][..T::WORDS]);
    }

    /// The words, in the order of [`Schema::names`].
    pub fn words(&self) -> &[u32] {
        &self.words
    }
}

impl Value for Record {
    fn to_words(&self, words: &mut [u32]) {
        for (index, word) in words.iter_mut().enumerate() {
            *word = self.words.get(index).copied().unwrap_or(0);
        }
    }

    fn from_words(words: &[u32]) -> Self {
        Self { words: words.to_vec() }
    }
}

impl<T> Key<T> {
    pub(crate) fn new(start: usize) -> Self {
        Self { start, field_type: PhantomData }
    }
}

impl<T> Copy for Key<T> {}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}
