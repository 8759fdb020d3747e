//! The types and helpers that the tests share.

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use surefoot_wire::{Codec, Field, Schema, SchemaBuilder, SchemaError, Space, Wire};

use crate::layout::{decode, encode};

#[derive(Wire, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Stance {
    #[default]
    Standing,
    Sliding(#[wire(range = 1.0..=3.0, bits = 8, interpolate)] f32),
    Hanging {
        ledge: u16,
        left: bool,
    },
}

#[derive(Wire, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hero {
    #[wire(position, interpolate)]
    pub(crate) position: Vec3,
    #[wire(velocity, bits = 10)]
    pub(crate) drift: Vec2,
    #[wire(angle, interpolate)]
    pub(crate) yaw: f32,
    #[wire(bits = 5)]
    pub(crate) lean: [i8; 2],
    #[wire(bits = 7)]
    pub(crate) health: u32,
    pub(crate) stance: Stance,
    pub(crate) score: i64,
    #[wire(owner_only)]
    pub(crate) target: Option<u32>,
}

pub(crate) fn codec<T: Wire>() -> Codec {
    Codec::new(Schema::of::<T>().unwrap(), &Space::default()).unwrap()
}

pub(crate) fn single<T: Wire>(field: Field) -> Result<Schema, SchemaError> {
    let mut builder = SchemaBuilder::new();
    builder.add::<T>(field);
    builder.build()
}

pub(crate) fn a() -> Field {
    Field::new("a")
}

pub(crate) fn codec_of<T: Wire>(field: Field) -> Codec {
    Codec::new(single::<T>(field).unwrap(), &Space::default()).unwrap()
}

/// The codes of `value`, and the report of a field that did not fit.
pub(crate) fn quantised<T: Wire>(codec: &Codec, value: &T) -> (Vec<u32>, Option<String>) {
    let mut codes = vec![u32::MAX; codec.shared().columns()];
    let report = codec.quantise(&value.to_word_vec(), &mut codes).map(|clamped| codec.explain(clamped));
    (codes, report)
}

pub(crate) fn dequantised<T: Wire>(codec: &Codec, codes: &[u32]) -> T {
    let mut words = vec![u32::MAX; T::WORDS];
    codec.dequantise(codes, &mut words);
    T::load(&words)
}

/// What others read of `value` after it has crossed the wire, and the report of a field that did not fit.
pub(crate) fn seen_through<T: Wire>(codec: &Codec, value: &T) -> (T, Option<String>) {
    let ((codes, report), zeros) = (quantised(codec, value), vec![0; codec.shared().columns()]);
    let arrived = decode(codec.shared(), &zeros, &encode(codec.shared(), &zeros, &codes).0).unwrap();
    assert_eq!(arrived, codes, "a code is wider than its column");
    (dequantised(codec, &arrived), report)
}

/// Small words choose variants, and large ones are hostile.
pub(crate) fn any_words(count: usize) -> impl Strategy<Value = Vec<u32>> {
    let word = prop_oneof![0..4u32, any::<u32>(), Just(f32::INFINITY.to_bits()), Just(u32::MAX)];
    prop::collection::vec(word, count)
}

/// A turn of `degrees` about the axis with that index, as x, y, z and w.
#[allow(clippy::disallowed_methods, reason = "an independent reference, compared with a tolerance")]
pub(crate) fn turn(axis: usize, degrees: f32) -> [f32; 4] {
    let mut parts = [0.0; 4];
    (parts[axis], parts[3]) = (degrees.to_radians() / 2.0).sin_cos();
    parts
}

#[allow(clippy::disallowed_methods, reason = "an independent reference, compared with a tolerance")]
pub(crate) fn degrees_between(a: [f32; 4], b: [f32; 4]) -> f64 {
    let cosine = dot(a, b).abs() / (dot(a, a) * dot(b, b)).sqrt();
    2.0 * cosine.clamp(0.0, 1.0).acos().to_degrees()
}

pub(crate) fn is_unit(parts: [f32; 4]) -> bool {
    (dot(parts, parts) - 1.0).abs() < 1e-6
}

fn dot(a: [f32; 4], b: [f32; 4]) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| f64::from(a) * f64::from(b)).sum()
}
