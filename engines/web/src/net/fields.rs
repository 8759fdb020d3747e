//! From TypeScript's declarations to a schema that equals a Rust end's derived one.

use serde::Deserialize;
use surefoot::arena;
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{Buttons, Character, Character2d, Command, Command2d};
use surefoot::net::{Entity, Seen};
use surefoot::wire::{Field, Schema, SchemaBuilder};

use crate::arena::MANY;
use crate::values::{Outcome, read};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declared {
    #[serde(rename = "type")]
    form: Form,
    #[serde(default)]
    options: Options,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Form {
    Named(String),
    Text(usize),
    Choice(Vec<String>),
    Optional(Box<Declared>),
    Array(Box<Declared>, usize),
    Struct(Vec<(String, Declared)>),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Options {
    #[serde(rename = "as")]
    meaning: Option<Meaning>,
    range: Option<[f32; 2]>,
    bits: Option<u32>,
    varint: bool,
    interpolate: bool,
    owner_only: bool,
    others_only: bool,
    deadband: Option<f32>,
    max_rate: Option<f32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Meaning {
    Position,
    Velocity,
    Angle,
    Rotation,
}

pub(super) fn schema(json: &str) -> Outcome<Schema> {
    let (mut builder, mut room) = (SchemaBuilder::new(), 4 * Schema::MAX_WORDS);
    read::<Declared>(json)?.add("", &Field::new(""), &mut builder, &mut room)?;
    Ok(builder.build()?)
}

impl Declared {
    /// `room` ends arrays of arrays long before `build` could refuse them.
    fn add(&self, name: &str, parent: &Field, builder: &mut SchemaBuilder, room: &mut usize) -> Outcome {
        *room = room.checked_sub(1).ok_or_else(|| format!("a schema has at most {} words", Schema::MAX_WORDS))?;
        let field = self.options.applied_to(Field::new(name)).within(parent);
        match &self.form {
            Form::Named(name) => add_named(name, field, builder)?,
            Form::Text(bytes) => _ = builder.add_text(field, *bytes),
            Form::Choice(names) => _ = builder.add_choice(field, &names.iter().map(String::as_str).collect::<Vec<_>>()),
            Form::Optional(inner) => {
                let some = builder.add_choice(field, &["None", "Some"]).variant(1, "some");
                inner.add("", &some, builder, room)?;
            }
            Form::Array(element, length) => {
                (0..*length).try_for_each(|index| element.add("", &field.element(index), builder, room))?;
            }
            Form::Struct(members) => {
                members.iter().try_for_each(|(name, member)| member.add(name, &field, builder, room))?;
            }
        }
        Ok(())
    }
}

impl Options {
    fn applied_to(&self, mut field: Field) -> Field {
        field = match self.meaning {
            Some(Meaning::Position) => field.position(),
            Some(Meaning::Velocity) => field.velocity(),
            Some(Meaning::Angle) => field.angle(),
            Some(Meaning::Rotation) => field.rotation(),
            None => field,
        };
        let switches = [
            (self.varint, Field::varint as fn(Field) -> Field),
            (self.interpolate, Field::interpolate),
            (self.owner_only, Field::owner_only),
            (self.others_only, Field::others_only),
        ];
        field = switches.into_iter().filter(|(is_on, _)| *is_on).fold(field, |field, (_, switch)| switch(field));
        field = self.range.into_iter().fold(field, |field, [min, max]| field.range(min..=max));
        field = self.bits.into_iter().fold(field, Field::bits);
        field = self.deadband.into_iter().fold(field, Field::deadband);
        self.max_rate.into_iter().fold(field, Field::max_rate)
    }
}

#[expect(clippy::disallowed_types, reason = "a `Quat` is only described")]
fn add_named(name: &str, field: Field, builder: &mut SchemaBuilder) -> Outcome {
    let add = match name {
        "bool" => SchemaBuilder::add::<bool>,
        "u8" => SchemaBuilder::add::<u8>,
        "u16" => SchemaBuilder::add::<u16>,
        "u32" => SchemaBuilder::add::<u32>,
        "u64" => SchemaBuilder::add::<u64>,
        "i8" => SchemaBuilder::add::<i8>,
        "i16" => SchemaBuilder::add::<i16>,
        "i32" => SchemaBuilder::add::<i32>,
        "i64" => SchemaBuilder::add::<i64>,
        "f32" => SchemaBuilder::add::<f32>,
        "vec2" => SchemaBuilder::add::<Vec2>,
        "vec3" => SchemaBuilder::add::<Vec3>,
        "quat" => SchemaBuilder::add::<surefoot::glam::Quat>,
        "entity" => SchemaBuilder::add::<Entity>,
        "seen" => SchemaBuilder::add::<Seen>,
        "buttons" => SchemaBuilder::add::<Buttons>,
        "character" => SchemaBuilder::add::<Character>,
        "character2d" => SchemaBuilder::add::<Character2d>,
        "command" => SchemaBuilder::add::<Command>,
        "command2d" => SchemaBuilder::add::<Command2d>,
        "arenaCommand" => SchemaBuilder::add::<arena::Command>,
        "arenaPlayer" => SchemaBuilder::add::<arena::State<1>>,
        "splittingArenaPlayer" => SchemaBuilder::add::<arena::State<MANY>>,
        other => return Err(format!("there is no type {other}").into()),
    };
    add(builder, field);
    Ok(())
}
