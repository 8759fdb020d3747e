use glam::{Vec2, Vec3};

use crate::leaf::Scalar;
use crate::{Field, SchemaBuilder};

/// A Rust type that has a schema and converts to words and back without loss. Usually [derived](derive@crate::Wire).
///
/// It is implemented for `bool`, integers up to 64 bits, `f32`, `Vec2`, `Vec3`, `()`, `Option` and arrays.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be replicated",
    note = "add `#[derive(Wire)]` to it, or use bool, an integer of fixed width, f32, Vec2, Vec3, Option or an array"
)]
pub trait Wire: Sized {
    /// How many words a value takes.
    const WORDS: usize;

    /// Adds [`WORDS`](Self::WORDS) words to `schema`, named and encoded as `field` says.
    fn describe(field: Field, schema: &mut SchemaBuilder);

    /// Overwrites all of `words`, which is [`WORDS`](Self::WORDS) long.
    fn store(&self, words: &mut [u32]);

    /// Builds a value from [`WORDS`](Self::WORDS) words. They may come from a peer, so any bits must be accepted.
    fn load(words: &[u32]) -> Self;

    /// The value's words, in a new vector.
    fn to_word_vec(&self) -> Vec<u32> {
        let mut words = vec![0; Self::WORDS];
        self.store(&mut words);
        words
    }
}

macro_rules! one_word {
    ($($type:ty: $scalar:expr, $store:expr, $load:expr;)*) => {$(
        impl Wire for $type {
            const WORDS: usize = 1;

            fn describe(field: Field, schema: &mut SchemaBuilder) {
                schema.push(field, $scalar);
            }

            #[inline]
            fn store(&self, words: &mut [u32]) {
                words[0] = $store(*self);
            }

            #[inline]
            fn load(words: &[u32]) -> Self {
                $load(words[0])
            }
        }
    )*};
}

one_word! {
    bool: Scalar::Bool, u32::from, |word| word != 0;
    u8: Scalar::Unsigned(8), u32::from, |word| word as u8;
    u16: Scalar::Unsigned(16), u32::from, |word| word as u16;
    u32: Scalar::Unsigned(32), u32::from, u32::from;
    i8: Scalar::Signed(8), |value| u32::from(value as u8), |word| word as i8;
    i16: Scalar::Signed(16), |value| u32::from(value as u16), |word| word as i16;
    i32: Scalar::Signed(32), i32::cast_unsigned, u32::cast_signed;
    f32: Scalar::Float, f32::to_bits, f32::from_bits;
}

/// Types that travel as an array of one-word parts.
macro_rules! several_words {
    ($($type:ty: [$part:ty; $count:literal], $field:expr, $split:expr, $join:expr;)*) => {$(
        impl Wire for $type {
            const WORDS: usize = $count;

            fn describe(field: Field, schema: &mut SchemaBuilder) {
                for index in 0..$count {
                    schema.add::<$part>($field(&field, index));
                }
            }

            #[inline]
            fn store(&self, words: &mut [u32]) {
                $split(*self).store(words);
            }

            #[inline]
            fn load(words: &[u32]) -> Self {
                $join(<[$part; $count]>::load(words))
            }
        }
    )*};
}

several_words! {
    Vec2: [f32; 2], Field::component, <[f32; 2]>::from, Vec2::from;
    Vec3: [f32; 3], Field::component, <[f32; 3]>::from, Vec3::from;
    u64: [u32; 2], half, split, join;
    i64: [u32; 2], half, |value| split(value as u64), |halves| join(halves) as i64;
}

/// Halves cannot be blended apart.
fn half(field: &Field, index: usize) -> Field {
    Field { interpolated: false, is_half: true, ..Field::new(["low", "high"][index]).within(field) }
}

fn split(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

fn join([low, high]: [u32; 2]) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

impl Wire for () {
    const WORDS: usize = 0;

    fn describe(_: Field, _: &mut SchemaBuilder) {}

    fn store(&self, _: &mut [u32]) {}

    fn load(_: &[u32]) -> Self {}
}

impl<T: Wire, const N: usize> Wire for [T; N] {
    const WORDS: usize = T::WORDS * N;

    fn describe(field: Field, schema: &mut SchemaBuilder) {
        for index in 0..N {
            schema.add::<T>(field.element(index));
        }
    }

    #[inline]
    fn store(&self, words: &mut [u32]) {
        for (index, element) in self.iter().enumerate() {
            element.store(&mut words[index * T::WORDS..][..T::WORDS]);
        }
    }

    #[inline]
    fn load(words: &[u32]) -> Self {
        std::array::from_fn(|index| T::load(&words[index * T::WORDS..][..T::WORDS]))
    }
}

impl<T: Wire> Wire for Option<T> {
    const WORDS: usize = 1 + T::WORDS;

    fn describe(field: Field, schema: &mut SchemaBuilder) {
        let choice = schema.add_choice(field, &["None", "Some"]);
        schema.add::<T>(choice.variant(1, "some"));
    }

    #[inline]
    fn store(&self, words: &mut [u32]) {
        words.fill(0);
        if let Some(value) = self {
            words[0] = 1;
            value.store(&mut words[1..]);
        }
    }

    #[inline]
    fn load(words: &[u32]) -> Self {
        (words[0] == 1).then(|| T::load(&words[1..]))
    }
}
