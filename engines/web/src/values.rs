//! What crosses to JavaScript and back.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use surefoot::collide::{Rotation, SolidId, Tag};
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{Layerable, Layered};
use surefoot::wire::Wire;
use wasm_bindgen::prelude::*;

use crate::json::from_field;

pub(crate) type Outcome<T = ()> = Result<T, Refusal>;

/// It becomes an exception. A `JsError` could not pass through the library's own errors.
pub struct Refusal(pub(crate) String);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Xy {
    x: f32,
    y: f32,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Xyz {
    x: f32,
    y: f32,
    z: f32,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Xyzw {
    x: f32,
    y: f32,
    z: f32,
    w: f32,
}

/// Where a sweep, a ray or a character met a solid.
#[derive(Serialize)]
pub(crate) struct Touch<V> {
    pub(crate) fraction: f32,
    pub(crate) point: V,
    pub(crate) normal: V,
    pub(crate) solid: SolidId,
    pub(crate) surface: Tag,
}

impl<E: Display> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self(cause.to_string())
    }
}

impl From<Refusal> for JsValue {
    fn from(Refusal(cause): Refusal) -> Self {
        JsError::new(&cause).into()
    }
}

impl Refusal {
    pub(crate) fn of(self, place: impl Display) -> Self {
        Self(format!("{place}: {}", self.0))
    }
}

impl From<Vec2> for Xy {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

impl From<Xy> for Vec2 {
    fn from(Xy { x, y }: Xy) -> Self {
        Self { x, y }
    }
}

impl From<Vec3> for Xyz {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Rotation> for Xyzw {
    fn from(rotation: Rotation) -> Self {
        let [x, y, z, w] = rotation.to_quaternion();
        Self { x, y, z, w }
    }
}

pub(crate) fn read<T: DeserializeOwned>(json: &str) -> Outcome<T> {
    // Straight from the text, each type would have a parser of its own to download, and errors a line that nobody wrote.
    Ok(from_field("", &serde_json::from_str(json)?)?)
}

/// By the library's own reader, so a `preset` works too.
pub(crate) fn layered<S: Layerable>(json: &str) -> Outcome<S> {
    Ok(Layered::new().json("settings", json)?.finish()?)
}

pub(crate) fn show(value: &impl Serialize) -> Outcome<JsValue> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

/// The value that `words` begin with.
pub(crate) fn load<T: Wire>(words: &[u32]) -> Outcome<T> {
    Ok(T::load(words.get(..T::WORDS).ok_or("a state or a command of the wrong kind was given")?))
}

pub(crate) fn edit<T: Wire, R>(words: &mut [u32], change: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
    let mut value: T = load(words)?;
    let result = change(&mut value)?;
    value.store(&mut words[..T::WORDS]);
    Ok(result)
}
