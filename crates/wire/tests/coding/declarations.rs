use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use surefoot_wire::{Field, Record, Schema, SchemaBuilder, Text, Wire};

use crate::samples::{Hero, Stance, a, single};

fn declared_hero() -> Schema {
    let mut builder = SchemaBuilder::new();
    builder
        .add::<Vec3>(Field::new("position").position().interpolate())
        .add::<Vec2>(Field::new("drift").velocity().bits(10))
        .add::<f32>(Field::new("yaw").angle().interpolate())
        .add::<[i8; 2]>(Field::new("lean").bits(5))
        .add::<u32>(Field::new("health").bits(7));
    let stance = builder.add_choice(Field::new("stance"), &["Standing", "Sliding", "Hanging"]);
    builder
        .add::<f32>(stance.variant(1, "Sliding").range(1.0..=3.0).bits(8).interpolate())
        .add::<u16>(Field::new("ledge").within(&stance.variant(2, "Hanging")))
        .add::<bool>(Field::new("left").within(&stance.variant(2, "Hanging")))
        .add::<i64>(Field::new("score"))
        .add::<Option<u32>>(Field::new("target").owner_only());
    builder.build().unwrap()
}

#[test]
fn the_derive_and_the_builder_give_the_same_schema_and_words() {
    let schema = declared_hero();
    assert_eq!(schema, Schema::of::<Hero>().unwrap());

    let hero = Hero { position: Vec3::Y, stance: Stance::Sliding(2.0), target: Some(7), ..Hero::default() };
    let mut record = Record::new(&schema);
    assert_ne!(record.words(), hero.to_word_vec());
    record.set(schema.key("position").unwrap(), &hero.position);
    record.set(schema.key("stance").unwrap(), &hero.stance);
    record.set(schema.key("target").unwrap(), &hero.target);
    assert_eq!(record.words(), hero.to_word_vec());
    assert_eq!(record.get(schema.key::<f32>("position.y").unwrap()), 1.0);
}

#[test]
fn a_key_needs_the_right_name_and_type() {
    let schema = declared_hero();
    assert!(schema.key::<u32>("health").is_some());
    assert!(schema.key::<u32>("wealth").is_none() && schema.key::<i32>("health").is_none());
    assert!(schema.key::<Vec3>("drift").is_none());
}

#[test]
fn the_hash_changes_with_every_name_type_and_option() {
    let schemas = [
        single::<u8>(a()),
        single::<u8>(Field::new("b")),
        single::<i8>(a()),
        single::<u16>(a().bits(8)),
        single::<u8>(a().bits(7)),
        single::<u8>(a().owner_only()),
        single::<u8>(a().interpolate()),
        single::<u8>(a().others_only()),
        single::<u8>(a().varint()),
        single::<u64>(a()),
        single::<u64>(a().varint()),
        single::<u64>(a().bits(32)),
        single::<u64>(a().bits(40)),
        single::<i64>(a().bits(40)),
        single::<[f32; 4]>(a()),
        single::<[f32; 4]>(a().rotation()),
        single::<[f32; 4]>(a().rotation().bits(12)),
        single::<Text<5>>(a()),
        single::<Text<6>>(a()),
        single::<Option<u8>>(a()),
        single::<Vec2>(a()),
        single::<Vec2>(a().position()),
        single::<Vec2>(a().velocity()),
        single::<Vec2>(a().angle()),
        single::<Vec2>(a().range(0.0..=1.0)),
        single::<Vec2>(a().range(0.0..=2.0)),
        single::<Vec2>(a().range(0.0..=2.0).bits(9)),
    ];
    let hashes: BTreeSet<_> = schemas.iter().map(|schema| schema.as_ref().unwrap().hash()).collect();
    assert_eq!(hashes.len(), schemas.len());
}

#[test]
fn the_hash_follows_the_order_of_fields_and_not_the_names_of_rust_types() {
    #[derive(Wire)]
    struct Ammo(u8);
    #[derive(Wire)]
    struct Gun<T> {
        ammo: T,
        hot: bool,
    }
    #[derive(Wire)]
    struct Bow {
        ammo: u8,
        hot: bool,
    }
    #[derive(Wire)]
    struct Sling {
        hot: bool,
        ammo: u8,
    }
    let bow = Schema::of::<Bow>().unwrap().hash();
    assert_eq!(Schema::of::<Gun<Ammo>>().unwrap().hash(), bow);
    assert_ne!(Schema::of::<Sling>().unwrap().hash(), bow);
}

#[test]
fn the_derive_and_the_builder_agree_on_rotations_varints_audiences_and_limits() {
    const CALM: f32 = 0.25;
    #[derive(Wire)]
    struct Barrel {
        #[wire(rotation, deadband = 2, max_rate = 7.5)]
        facing: [f32; 4],
        #[wire(varint, bits = 40, max_rate = 5)]
        worth: i64,
        #[wire(others_only, deadband = CALM)]
        glow: f32,
    }
    let mut builder = SchemaBuilder::new();
    builder
        .add::<[f32; 4]>(Field::new("facing").rotation().deadband(2.0).max_rate(7.5))
        .add::<i64>(Field::new("worth").varint().bits(40).max_rate(5.0))
        .add::<f32>(Field::new("glow").others_only().deadband(0.25));
    assert_eq!(builder.build(), Schema::of::<Barrel>());
}

#[test]
fn the_hash_ignores_what_a_reader_need_not_know() {
    let hash = |field| single::<u64>(field).unwrap().hash();
    assert_eq!(hash(a().deadband(3.0).max_rate(2.0).bits(64)), hash(a()));
}

/// If this fails, old builds can no longer join new ones.
#[test]
fn the_hash_is_the_same_in_every_process() {
    assert_eq!(declared_hero().hash(), 7_278_756_832_567_192_615);
}

#[test]
fn a_bad_declaration_is_refused_with_the_field_and_the_cause() {
    let cases = [
        (single::<f32>(a().bits(8)), "`a` is a float, so `bits` needs"),
        (single::<u8>(a().bits(9)), "`a` has 9 bits, but its type allows 1 to 8"),
        (single::<i8>(a().bits(0)), "`a` has 0 bits"),
        (single::<u64>(a().bits(65)), "`a` has 65 bits, but its type allows 1 to 64"),
        (single::<f32>(a().varint()), "`a` is not an integer"),
        (single::<bool>(a().varint()), "`a` is not an integer"),
        (single::<Vec3>(a().rotation()), "`a.x` is a rotation, so it must be"),
        (single::<[u32; 4]>(a().rotation()), "`a[0]` is a rotation, so it must be"),
        (single::<[f32; 5]>(a().rotation()), "`a[0]` is a rotation, so it must be"),
        (single::<[f32; 4]>(a().rotation().bits(25)), "`a` has 25 bits, but each part of a rotation"),
        (single::<u8>(a().owner_only().others_only()), "`a` is `owner_only` and `others_only`"),
        (single::<Vec3>(a().deadband(0.0)), "`a` has a `deadband` of 0, but"),
        (single::<Vec3>(a().deadband(f32::NAN)), "`a` has a `deadband` of NaN, but"),
        (single::<u8>(a().max_rate(-1.0)), "`a` has a `max_rate` of -1, but"),
        (single::<Option<Text<4>>>(a().deadband(1.0)), "`a` holds no number"),
        (single::<u8>(a().angle()), "`a` is not a float"),
        (single::<f32>(a().position()), "`a` is a position, so it must be"),
        (single::<[f32; 4]>(a().position()), "`a[3]` is a position, so it must be"),
        (single::<Vec3>(a().position().bits(8)), "`a.x` is a position, whose bits follow"),
        (single::<f32>(a().angle().bits(25)), "`a` cannot be quantised: `bits` is 25"),
        (single::<f32>(a().velocity().bits(u32::MAX)), "`a` cannot be quantised: `bits` is 4294967295"),
        (single::<f32>(a().range(1.0..=1.0)), "`a` cannot be quantised: `range` is 1 to 1"),
        (single::<f32>(a().range(0.0..=f32::NAN)), "`a` cannot be quantised: `range` is 0 to NaN"),
        (single::<[u8; 257]>(a()), "`a[256]` does not fit: the schema has 257 words, of 256"),
    ];
    for (outcome, cause) in cases {
        let error = outcome.unwrap_err().to_string();
        assert!(error.starts_with(cause), "{error}");
    }
    assert!(single::<[u8; 256]>(a()).is_ok());
}

#[test]
fn a_repeated_name_an_empty_choice_and_a_foreign_variant_are_refused() {
    let mut twice = SchemaBuilder::new();
    twice.add::<u8>(a()).add::<bool>(a());
    assert_eq!(twice.build().unwrap_err().to_string(), "`a` is declared twice");

    let mut empty = SchemaBuilder::new();
    let choice = empty.add_choice(a(), &[]);
    assert!(empty.build().unwrap_err().problem.starts_with("has no variants"));
    assert!(single::<u8>(choice.variant(0, "b")).unwrap_err().problem.starts_with("belongs to a choice"));
}

#[test]
fn a_field_of_a_variant_that_does_not_exist_is_refused() {
    let with_variant = |index| {
        let mut builder = SchemaBuilder::new();
        let choice = builder.add_choice(a(), &["Off", "On"]);
        builder.add::<u8>(choice.variant(index, "level"));
        builder.build().map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(with_variant(1), Ok(()));
    assert_eq!(with_variant(2), Err("`a.level` belongs to variant 2, but its choice has 2 variants".to_owned()));
}

#[test]
fn the_fields_of_an_owner_only_choice_are_owner_only_too() {
    let mut builder = SchemaBuilder::new();
    let choice = builder.add_choice(a().owner_only(), &["Off", "On"]);
    builder.add::<u8>(Field::new("level").within(&choice.variant(1, "On")));
    let codec = surefoot_wire::Codec::new(builder.build().unwrap(), &Default::default()).unwrap();
    assert_eq!((codec.exact().columns(), codec.shared().columns()), (2, 0));
}

#[test]
fn a_tuple_travels_as_a_struct_with_the_same_fields() {
    #[derive(Wire, Clone, Copy, Debug, PartialEq)]
    struct Place(#[wire(position)] Vec3);
    #[derive(Wire)]
    struct Row(Place, Option<u8>, u64);

    let tuple = (Place(Vec3::new(1.0, 2.0, 3.0)), Some(4), u64::MAX - 5);
    assert_eq!(Schema::of::<(Place, Option<u8>, u64)>().unwrap(), Schema::of::<Row>().unwrap());
    assert_eq!(Schema::of::<(Place,)>().unwrap(), Schema::of::<Place>().unwrap());
    assert_ne!(Schema::of::<(Place, u8)>().unwrap(), Schema::of::<(u8, Place)>().unwrap());
    assert_eq!(tuple.to_word_vec(), Row(tuple.0, tuple.1, tuple.2).to_word_vec());
    assert_eq!(<(Place, Option<u8>, u64)>::load(&tuple.to_word_vec()), tuple);
}
