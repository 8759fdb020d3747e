//! Between a script's values and a schema's words.

use std::ops::Range;

use godot::prelude::*;
use surefoot::glam::{Vec2, Vec3};
use surefoot::net::{Entity, Seen};
use surefoot::wire::{Field, Schema, SchemaBuilder, Text, Wire};

use super::schema::{Declared, Type};
use super::{entity_number, entity_of};
use crate::placement::Across;
use crate::report::{Outcome, refuse};

/// A typed value that comes before the declared fields: a character or a command.
#[derive(Clone, Copy)]
pub(super) struct Head {
    name: &'static str,
    words: usize,
    describe: fn(Field, &mut SchemaBuilder),
}

pub(super) struct Layout {
    pub(super) schema: Schema,
    pub(super) columns: Vec<Column>,
}

pub(super) struct Column {
    pub(super) declared: Declared,
    pub(super) words: Range<usize>,
    key: Variant,
    load: fn(&[u32]) -> Variant,
    store: fn(&Variant, &mut [u32]) -> Option<()>,
}

/// A field's type, as a script sees it.
trait Scripted: Wire {
    fn show(self) -> Variant;
    fn take(value: &Variant) -> Option<Self>;
}

impl Head {
    pub(super) fn of<T: Wire>(name: &'static str) -> Self {
        Self { name, words: T::WORDS, describe: T::describe }
    }
}

impl Layout {
    /// A head with no fields after it has no name, as a Rust end's `Character` or `Command` has none.
    pub(super) fn new(head: Option<Head>, fields: Vec<Declared>) -> Outcome<Self> {
        let (mut builder, mut columns) = (SchemaBuilder::new(), Vec::<Column>::new());
        head.inspect(|head| (head.describe)(Field::new(if fields.is_empty() { "" } else { head.name }), &mut builder));
        if fields.len() > Schema::MAX_WORDS {
            return refuse(format!("it has {} fields, but there is room for {}", fields.len(), Schema::MAX_WORDS));
        }
        for declared in fields {
            let start = columns.last().map_or(head.map_or(0, |head| head.words), |last| last.words.end);
            let name = declared.name.clone();
            columns.push(
                Column::new(declared, start, &mut builder).map_err(|refusal| refusal.of(format_args!("`{name}`")))?,
            );
        }
        Ok(Self { schema: builder.build()?, columns })
    }

    pub(super) fn blank(&self) -> Vec<u32> {
        vec![0; self.schema.words()]
    }

    pub(super) fn unpack(&self, words: &[u32]) -> VarDictionary {
        self.columns.iter().map(|column| (column.key.clone(), column.get(words))).collect()
    }

    /// Packs what a script's function gave.
    pub(super) fn pack_returned(&self, values: &Variant, words: &mut [u32]) -> Outcome {
        self.pack(&values.try_to().map_err(|_| "it must return a dictionary")?, words)
    }

    /// Fields that are left out stay as they are.
    pub(super) fn pack(&self, values: &AnyDictionary, words: &mut [u32]) -> Outcome {
        values.iter_shared().try_for_each(|(key, value)| {
            let name = key.to_string();
            let column = self.columns.iter().find(|column| column.declared.name == name);
            column.ok_or_else(|| format!("there is no field `{name}`"))?.set(words, &value)
        })
    }
}

impl Column {
    fn new(declared: Declared, start: usize, builder: &mut SchemaBuilder) -> Outcome<Self> {
        if declared.through.iter().flatten().any(|function| !function.is_valid()) {
            return refuse("`through` takes two functions that can be called");
        }
        let make = match declared.of {
            Type::Bool => Self::of::<bool>,
            Type::Int { width: 8, is_signed: true } => Self::of::<i8>,
            Type::Int { width: 16, is_signed: true } => Self::of::<i16>,
            Type::Int { width: 32, is_signed: true } => Self::of::<i32>,
            Type::Int { width: 64, is_signed: true } => Self::of::<i64>,
            Type::Int { width: 8, .. } => Self::of::<u8>,
            Type::Int { width: 16, .. } => Self::of::<u16>,
            Type::Int { width: 32, .. } | Type::Choice(_) => Self::of::<u32>,
            Type::Int { width: 64, .. } => Self::of::<u64>,
            Type::Int { width, .. } => {
                return refuse(format!("its width is {width}; it must be 8, 16, 32 or 64, and `bits` narrows that"));
            }
            Type::Float => Self::of::<f32>,
            Type::Vector2 => Self::of::<Vec2>,
            Type::Vector3 => Self::of::<Vec3>,
            Type::Quaternion => Self::of::<Turn>,
            Type::Color => Self::of::<[f32; 4]>,
            Type::Text { bytes: 8 } => Self::of::<Text<8>>,
            Type::Text { bytes: 16 } => Self::of::<Text<16>>,
            Type::Text { bytes: 32 } => Self::of::<Text<32>>,
            Type::Text { bytes: 64 } => Self::of::<Text<64>>,
            Type::Text { bytes: 128 } => Self::of::<Text<128>>,
            Type::Text { bytes: 256 } => Self::of::<Text<256>>,
            Type::Text { bytes: 512 } => Self::of::<Text<512>>,
            Type::Bytes { bytes: 8 } => Self::of::<Bytes<2>>,
            Type::Bytes { bytes: 16 } => Self::of::<Bytes<4>>,
            Type::Bytes { bytes: 32 } => Self::of::<Bytes<8>>,
            Type::Bytes { bytes: 64 } => Self::of::<Bytes<16>>,
            Type::Bytes { bytes: 128 } => Self::of::<Bytes<32>>,
            Type::Bytes { bytes: 256 } => Self::of::<Bytes<64>>,
            Type::Bytes { bytes: 512 } => Self::of::<Bytes<128>>,
            Type::Text { bytes } | Type::Bytes { bytes } => {
                return refuse(format!("its room is {bytes}; it must be a power of 2 from 8 to 512"));
            }
            Type::Entity => Self::of::<Option<Entity>>,
            Type::Seen => Self::of::<Seen>,
        };
        Ok(make(declared, start, builder))
    }

    fn of<T: Scripted>(declared: Declared, start: usize, builder: &mut SchemaBuilder) -> Self {
        match &declared.of {
            Type::Choice(names) => {
                builder.add_choice(declared.field.clone(), &names.iter().map(String::as_str).collect::<Vec<_>>());
            }
            _ => _ = builder.add::<T>(declared.field.clone()),
        }
        Self {
            key: declared.name.to_variant(),
            declared,
            words: start..start + T::WORDS,
            load: |words| T::load(words).show(),
            store: |value, words| T::take(value).map(|value| value.store(words)),
        }
    }

    pub(super) fn get(&self, words: &[u32]) -> Variant {
        let value = (self.load)(&words[self.words.clone()]);
        match &self.declared.through {
            Some([_, from_wire]) => from_wire.call(&[value]),
            None => value,
        }
    }

    pub(super) fn set(&self, words: &mut [u32], value: &Variant) -> Outcome {
        let converted = self.declared.through.as_ref().map(|[to_wire, _]| to_wire.call(std::slice::from_ref(value)));
        let value = converted.as_ref().unwrap_or(value);
        if let Type::Bytes { bytes: room } = self.declared.of
            && let Some(size) = value.try_to::<PackedByteArray>().ok().map(|bytes| bytes.len() as i64)
            && size > room
        {
            return refuse(format!("`{}` has room for {room} bytes, and not for {size}", self.declared.name));
        }
        let is_choice = |names: &[String]| value.try_to::<u32>().is_ok_and(|index| (index as usize) < names.len());
        let fits = if let Type::Choice(names) = &self.declared.of { is_choice(names) } else { true };
        fits.then(|| (self.store)(value, &mut words[self.words.clone()])).flatten().ok_or_else(|| {
            let wanted = godot::global::type_string((self.load)(&words[self.words.clone()]).get_type().ord().into());
            format!(
                "`{}` was declared as {wanted}, and cannot be {}",
                self.declared.name,
                godot::global::var_to_str(value)
            )
            .into()
        })
    }

    pub(super) fn differs(&self, left: &[u32], right: &[u32]) -> bool {
        left[self.words.clone()] != right[self.words.clone()]
    }
}

/// glam's quaternion only travels here, and no arithmetic is done with it.
#[expect(clippy::disallowed_types)]
type Turn = surefoot::glam::Quat;

macro_rules! scripted {
    ($($type:ty as $script:ty: $show:expr, $take:expr;)*) => {$(
        impl Scripted for $type {
            fn show(self) -> Variant {
                let show: fn(Self) -> $script = $show;
                show(self).to_variant()
            }

            fn take(value: &Variant) -> Option<Self> {
                let take: fn($script) -> Self = $take;
                // So that 1 serves for 1.0, and a StringName for a String.
                value.try_to_relaxed().ok().filter(|_| !value.is_nil()).map(take)
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ty),*) => {
        scripted! { $($type as i64: i64::from, |value| value.clamp(Self::MIN.into(), Self::MAX.into()) as Self;)* }
    };
}

integers!(i8, i16, i32, u8, u16, u32);

scripted! {
    bool as bool: |value| value, |value| value;
    i64 as i64: |value| value, |value| value;
    u64 as i64: |value| value as i64, |value| value as u64;
    f32 as f64: f64::from, |value| value as f32;
    Vec2 as Vector2: Across::across, Across::across;
    Vec3 as Vector3: Across::across, Across::across;
    Turn as Quaternion: |turn| Quaternion::new(turn.x, turn.y, turn.z, turn.w), |turn| Turn::from_xyzw(turn.x, turn.y, turn.z, turn.w);
    [f32; 4] as Color: |[r, g, b, a]| Color { r, g, b, a }, |Color { r, g, b, a }| [r, g, b, a];
    Option<Entity> as i64: entity_number, entity_of;
    Seen as i64: seen_number, seen_of;
}

impl<const N: usize> Scripted for Text<N> {
    fn show(self) -> Variant {
        (&*self).to_variant()
    }

    fn take(value: &Variant) -> Option<Self> {
        value.try_to_relaxed::<GString>().ok().map(|text| Self::truncated(&text.to_string()))
    }
}

/// A length, and the bytes in little-endian words.
type Bytes<const WORDS: usize> = (u16, [u32; WORDS]);

impl<const WORDS: usize> Scripted for Bytes<WORDS> {
    fn show(self) -> Variant {
        self.1.into_iter().flat_map(u32::to_le_bytes).take(self.0.into()).collect::<PackedByteArray>().to_variant()
    }

    fn take(value: &Variant) -> Option<Self> {
        let bytes = value.try_to::<PackedByteArray>().ok()?;
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| bytes.get(4 * at + byte).unwrap_or(0)));
        Some((bytes.len().try_into().ok()?, std::array::from_fn(word)))
    }
}

pub(super) fn seen_number(seen: Seen) -> i64 {
    seen.to_word_vec()[0].into()
}

pub(super) fn seen_of(number: i64) -> Seen {
    Seen::load(&[number as u32])
}
