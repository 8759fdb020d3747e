//! A call's arguments, with errors that name the function and the argument.

use mlua::{Error, MultiValue, Result, Value};

use crate::EntityId;

/// The most that any controller makes of a speed.
const MAX_SPEED: f64 = 100_000.0;

pub(crate) struct Arguments {
    function: &'static str,
    values: MultiValue,
    taken: usize,
}

impl Arguments {
    pub(crate) fn new(function: &'static str, values: MultiValue) -> Self {
        Self { function, values, taken: 0 }
    }

    /// `None` for a string that is not UTF-8, since no entity has such an id.
    pub(crate) fn id(&mut self) -> Result<Option<EntityId>> {
        const EXPECTED: &str = "an integer or a string";
        match self.take() {
            Some(Value::String(name)) => Ok(name.to_str().ok().map(|name| (*name).into())),
            Some(Value::Integer(number)) => Ok(Some(number.into())),
            // 2⁶³ would pass the round trip, as the cast saturates.
            Some(Value::Number(number)) if number == number as i64 as f64 && number < i64::MAX as f64 => {
                Ok(Some((number as i64).into()))
            }
            Some(Value::Table(_)) => {
                let hint = format!("a table; call `.{0}(id)`, not `:{0}(id)`", self.function);
                Err(self.refuse("id", EXPECTED, &hint))
            }
            other => Err(self.refuse("id", EXPECTED, &describe(other))),
        }
    }

    pub(crate) fn speed(&mut self, name: &str) -> Result<f32> {
        let value = self.take();
        let number = match value {
            Some(Value::Integer(number)) => Some(number as f64),
            Some(Value::Number(number)) => Some(number),
            _ => None,
        };
        match number {
            Some(number) if number.abs() <= MAX_SPEED => Ok(number as f32),
            _ => Err(self.refuse(name, &format!("a number within ±{MAX_SPEED}"), &describe(value))),
        }
    }

    fn take(&mut self) -> Option<Value> {
        self.taken += 1;
        self.values.pop_front()
    }

    fn refuse(&self, name: &str, expected: &str, found: &str) -> Error {
        Error::BadArgument {
            to: Some(self.function.to_owned()),
            pos: self.taken,
            name: Some(name.to_owned()),
            cause: Error::external(format!("expected {expected}, got {found}")).into(),
        }
    }
}

/// It runs no `__tostring`, which could fail in turn.
fn describe(value: Option<Value>) -> String {
    match value {
        None => "no value".to_owned(),
        Some(Value::Nil) => "nil".to_owned(),
        Some(Value::Integer(number)) => number.to_string(),
        Some(Value::Number(number)) => format!("{number:?}"),
        Some(other) => format!("a {}", other.type_name()),
    }
}
