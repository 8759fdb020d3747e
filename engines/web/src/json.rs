//! Reads JSON with little code, since each type's reader is downloaded. The web playground has this file too.

use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error as _, Expected, IntoDeserializer, Unexpected,
    VariantAccess, Visitor,
};
use serde_json::{Error, Result, Value};

/// Unlike a `Value`, it takes no array for a struct, which would give each struct a second reader.
#[derive(Clone, Copy)]
struct Node<'a> {
    value: &'a Value,
    /// The nearest above it, for errors.
    key: &'a str,
}

/// An enum's variant, and what it holds.
struct Variant<'a>(&'a str, Node<'a>);

/// Errors name `key`, unless it is empty.
pub(crate) fn from_field<T: DeserializeOwned>(key: &str, value: &Value) -> Result<T> {
    T::deserialize(Node { value, key })
}

fn entry<'a>((key, value): (&'a String, &'a Value)) -> (&'a str, Node<'a>) {
    (key, Node { value, key })
}

impl Node<'_> {
    fn refuse(self, expected: &dyn Expected) -> Error {
        self.blame(Error::invalid_type(Unexpected::Other(&self.value.to_string()), expected))
    }

    fn blame(self, cause: Error) -> Error {
        if self.key.is_empty() { cause } else { Error::custom(format_args!("{}: {cause}", self.key)) }
    }
}

impl<'a> IntoDeserializer<'a, Error> for Node<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! as_a_value_does {
    ($($method:ident)+) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
            self.value.$method(visitor).map_err(|cause| self.blame(cause))
        }
    )+};
}

impl<'a> Deserializer<'a> for Node<'a> {
    type Error = Error;

    as_a_value_does! {
        deserialize_any deserialize_ignored_any deserialize_unit deserialize_bool deserialize_f32 deserialize_f64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_char deserialize_str deserialize_string deserialize_identifier deserialize_bytes deserialize_byte_buf
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let items = self.value.as_array().ok_or_else(|| self.refuse(&visitor))?;
        SeqDeserializer::new(items.iter().map(|value| Node { value, ..self })).deserialize_any(visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let entries = self.value.as_object().ok_or_else(|| self.refuse(&visitor))?;
        visitor.visit_map(MapDeserializer::new(entries.iter().map(entry)))
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        let (name, contents) = match self.value {
            Value::String(name) => Some((name.as_str(), Node { value: &Value::Null, ..self })),
            Value::Object(entries) if entries.len() == 1 => entries.iter().next().map(entry),
            _ => None,
        }
        .ok_or_else(|| self.refuse(&visitor))?;
        visitor.visit_enum(Variant(name, contents))
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }
}

impl<'a> EnumAccess<'a> for Variant<'a> {
    type Error = Error;
    type Variant = Node<'a>;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Node<'a>)> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.0))?, self.1))
    }
}

impl<'a> VariantAccess<'a> for Node<'a> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        self.value.as_null().ok_or_else(|| self.refuse(&"nothing"))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'a>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }
}
