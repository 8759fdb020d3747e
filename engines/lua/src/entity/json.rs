//! An entity's components and their fields, with errors that name them.

use std::fmt::{self, Display};

use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::EntityError;

const MAX_BYTES: usize = 1 << 20;
/// How much of a name or a value is quoted back.
const QUOTED: usize = 80;

/// A JSON object whose values are not yet read. Unlike a map, it shows a name that comes twice.
#[derive(Default)]
pub(super) struct Object(Vec<(String, Box<RawValue>)>);

impl Object {
    /// The components of an entity, which is either an object of them, or has one as `components`.
    pub(super) fn components(json: &[u8]) -> Result<Self, EntityError> {
        if json.len() > MAX_BYTES {
            return Err(EntityError::new("the entity", "it is larger than 1 MiB"));
        }
        let entity: Self = serde_json::from_str(&encoding_rs::UTF_8.decode(json).0)
            .map_err(|error| EntityError::new("the entity", format_args!("it is not a JSON object: {error}")))?;
        match entity.get("components")? {
            Some(components) => Self::read("components", components),
            None => Ok(entity),
        }
    }

    fn read(name: &str, value: &RawValue) -> Result<Self, EntityError> {
        serde_json::from_str(value.get())
            .map_err(|_| EntityError::new(name, format_args!("it is {}; it must be an object", quote(value.get()))))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &RawValue)> {
        self.0.iter().map(|(name, value)| (name.as_str(), &**value))
    }

    pub(super) fn get(&self, name: &str) -> Result<Option<&RawValue>, EntityError> {
        let mut values = self.iter().filter(|(other, _)| *other == name).map(|(_, value)| value);
        match (values.next(), values.next()) {
            (first, None) => Ok(first),
            _ => Err(EntityError::new(name, "it is given twice")),
        }
    }

    pub(super) fn require(&self, name: &str) -> Result<&RawValue, EntityError> {
        self.get(name)?.ok_or_else(|| EntityError::new(name, "the entity has no such component"))
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Object {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object of components")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// The type of a field, with its name in errors.
pub(super) trait Field: DeserializeOwned {
    const EXPECTED: &str;
}

macro_rules! fields {
    ($($type:ty: $expected:literal,)+) => {$(
        impl Field for $type {
            const EXPECTED: &str = $expected;
        }
    )+};
}
fields! {
    bool: "true or false",
    f32: "a number",
    String: "a string",
    [f32; 3]: "[x, y, z]",
    Vec<[f32; 3]>: "a list of [x, y, z]",
}

pub(super) struct Component<'a> {
    pub(super) name: &'a str,
    fields: Object,
}

impl<'a> Component<'a> {
    pub(super) fn read(name: &'a str, value: &RawValue) -> Result<Self, EntityError> {
        Ok(Self { name, fields: Object::read(name, value)? })
    }

    /// Refuses any other field.
    pub(super) fn allow(&self, known: &[&str]) -> Result<(), EntityError> {
        self.fields.iter().find(|(field, _)| !known.contains(field)).map_or(Ok(()), |(field, value)| {
            let (field, value, known) = (quote(field), quote(value.get()), known.join(", "));
            Err(self.error(format_args!("there is no field `{field}` to set to {value}; there are: {known}")))
        })
    }

    pub(super) fn raw(&self, field: &str) -> Result<Option<&RawValue>, EntityError> {
        self.fields.get(field).map_err(|error| self.error(error))
    }

    pub(super) fn get<T: Field>(&self, field: &str, default: T) -> Result<T, EntityError> {
        self.raw(field)?.map_or(Ok(default), |value| {
            serde_json::from_str(value.get())
                .map_err(|_| self.refuse(field, format_args!("it must be {}", T::EXPECTED)))
        })
    }

    /// An error that quotes a field's value.
    pub(super) fn refuse(&self, field: &str, reason: impl Display) -> EntityError {
        let value = self.raw(field).ok().flatten().map_or_else(|| "not set".to_owned(), |value| quote(value.get()));
        self.error(format_args!("{field} is {value}; {reason}"))
    }

    pub(super) fn error(&self, reason: impl Display) -> EntityError {
        EntityError::new(self.name, reason)
    }
}

/// On one line, and short.
pub(super) fn quote(text: &str) -> String {
    let line = text.split(|part: char| part.is_whitespace() || part.is_control()).filter(|word| !word.is_empty());
    let line = line.collect::<Vec<_>>().join(" ");
    line.char_indices().nth(QUOTED).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
