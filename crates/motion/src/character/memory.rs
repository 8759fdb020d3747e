use surefoot_wire::{Field, SchemaBuilder, Wire};

/// A block of fixed size in the state, for a value whose type only a mode or a controller knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Memory<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Memory<WORDS> {
    pub(crate) fn get<T: Wire>(&self) -> T {
        const { assert!(T::WORDS <= WORDS, "this type has more words than a character keeps for it") };
        T::load(&self.0[..T::WORDS])
    }

    pub(crate) fn set<T: Wire>(&mut self, value: &T) {
        const { assert!(T::WORDS <= WORDS, "this type has more words than a character keeps for it") };
        value.store(&mut self.0[..T::WORDS]);
    }
}

impl<const WORDS: usize> Default for Memory<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

impl<const WORDS: usize> Wire for Memory<WORDS> {
    const WORDS: usize = WORDS;

    fn describe(field: Field, schema: &mut SchemaBuilder) {
        schema.add::<[u32; WORDS]>(field);
    }

    #[inline]
    fn store(&self, words: &mut [u32]) {
        self.0.store(words);
    }

    #[inline]
    fn load(words: &[u32]) -> Self {
        Self(Wire::load(words))
    }
}
