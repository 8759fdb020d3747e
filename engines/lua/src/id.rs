use std::fmt;

use mlua::{IntoLua, Lua, Value};

/// What the host calls an entity. As in a Lua table, `7` and `"7"` are different.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EntityId {
    /// A Lua older than 5.3 has only floats, which hold it exactly within ±2⁵³.
    Integer(i64),
    /// A string.
    Name(String),
}

macro_rules! from {
    ($variant:ident: $($source:ty),+) => {$(
        impl From<$source> for EntityId {
            fn from(id: $source) -> Self {
                Self::$variant(id.into())
            }
        }
    )+};
}
from!(Integer: i32, u32, i64);
from!(Name: &str, String, &String);

impl From<&Self> for EntityId {
    fn from(id: &Self) -> Self {
        id.clone()
    }
}

impl IntoLua for EntityId {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self {
            Self::Integer(number) => number.into_lua(lua),
            Self::Name(name) => name.into_lua(lua),
        }
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}
