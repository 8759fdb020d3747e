use glam::{Vec2, Vec3};

use crate::leaf::{Part, Scalar};
use crate::{Field, SchemaBuilder};

/// A Rust type that has a schema and converts to words and back without loss. Usually [derived](derive@crate::Wire).
///
/// It is implemented for `bool`, integers up to 64 bits, `f32`, `Vec2`, `Vec3`, `Quat`, [`Text`](crate::Text), `()`,
/// `Option`, arrays, and tuples of up to eight.
///
/// A type without a largest size does not compile, and neither does a proxy without its conversions:
///
/// ```compile_fail
/// #[derive(surefoot_wire::Wire)]
/// struct Player(String);
/// ```
///
/// ```compile_fail,E0277
/// #[derive(surefoot_wire::Wire)]
/// struct Player(#[wire(as = u32)] std::time::Duration);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be replicated",
    note = "add `#[derive(Wire)]` to it, or convert it with `#[wire(as = Proxy)]` on the field",
    note = "bool, integers up to 64 bits, f32, Vec2, Vec3, Quat, Text<N>, Option, arrays and tuples need neither"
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
    ($($type:ty: [$part:ty; $count:literal], $describe:expr, $split:expr, $join:expr;)*) => {$(
        #[allow(clippy::disallowed_types, reason = "a `Quat` is only copied, never calculated with")]
        impl Wire for $type {
            const WORDS: usize = $count;

            fn describe(field: Field, schema: &mut SchemaBuilder) {
                for index in 0..$count {
                    $describe(&field, index, schema);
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
    Vec2: [f32; 2], add_component, <[f32; 2]>::from, Vec2::from;
    Vec3: [f32; 3], add_component, <[f32; 3]>::from, Vec3::from;
    glam::Quat: [f32; 4], add_quaternion_part, |quat: glam::Quat| quat.to_array(), glam::Quat::from_array;
    u64: [u32; 2], add_half::<false>, split, join;
    i64: [u32; 2], add_half::<true>, |value| split(value as u64), |halves| join(halves) as i64;
}

fn add_component(field: &Field, axis: usize, schema: &mut SchemaBuilder) {
    schema.push(field.component(axis), Scalar::Float);
}

fn add_quaternion_part(field: &Field, axis: usize, schema: &mut SchemaBuilder) {
    schema.push_part(field.component(axis), Scalar::Float, Part::Quaternion(axis));
}

fn add_half<const SIGNED: bool>(field: &Field, index: usize, schema: &mut SchemaBuilder) {
    let (name, part) = [("low", Part::Low { signed: SIGNED }), ("high", Part::High)][index];
    // Halves cannot be blended apart, and all 64 bits need no narrowing.
    let half =
        Field { interpolated: false, bits: field.bits.filter(|&bits| bits != 64), ..Field::new(name).within(field) };
    schema.push_part(half, Scalar::Unsigned(32), part);
}

pub(crate) fn split(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

pub(crate) fn join([low, high]: [u32; 2]) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

impl Wire for () {
    const WORDS: usize = 0;

    fn describe(_: Field, _: &mut SchemaBuilder) {}

    fn store(&self, _: &mut [u32]) {}

    fn load(_: &[u32]) -> Self {}
}

/// A tuple travels as a struct with the same unnamed fields does, so one of a single type is that type.
macro_rules! tuples {
    ($(($($type:ident $index:tt $name:literal),+))*) => {$(
        #[allow(unused_assignments, reason = "nothing follows the last part")]
        impl<$($type: Wire),+> Wire for ($($type,)+) {
            const WORDS: usize = 0 $(+ $type::WORDS)+;

            fn describe(field: Field, schema: &mut SchemaBuilder) {
                $($type::describe(Field::new($name).within(&field), schema);)+
            }

            #[inline]
            fn store(&self, words: &mut [u32]) {
                let mut start = 0;
                $(self.$index.store(&mut words[start..][..$type::WORDS]); start += $type::WORDS;)+
            }

            #[inline]
            fn load(words: &[u32]) -> Self {
                let mut end = 0;
                ($({ end += $type::WORDS; $type::load(&words[end - $type::WORDS..end]) },)+)
            }
        }
    )*};
}

tuples! {
    (A 0 "")
    (A 0 "0", B 1 "1")
    (A 0 "0", B 1 "1", C 2 "2")
    (A 0 "0", B 1 "1", C 2 "2", D 3 "3")
    (A 0 "0", B 1 "1", C 2 "2", D 3 "3", E 4 "4")
    (A 0 "0", B 1 "1", C 2 "2", D 3 "3", E 4 "4", F 5 "5")
    (A 0 "0", B 1 "1", C 2 "2", D 3 "3", E 4 "4", F 5 "5", G 6 "6")
    (A 0 "0", B 1 "1", C 2 "2", D 3 "3", E 4 "4", F 5 "5", G 6 "6", H 7 "7")
}

impl<T: Wire, const N: usize> Wire for [T; N] {
    const WORDS: usize = T::WORDS * N;

    fn describe(field: Field, schema: &mut SchemaBuilder) {
        let start = schema.leaves.len();
        for index in 0..N {
            schema.add::<T>(field.element(index));
        }
        if N == 4 {
            schema.join_rotation(start);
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
