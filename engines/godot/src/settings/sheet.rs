//! The values of one settings resource. They stay as they were entered, even if they do not work together yet.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::marker::PhantomData;

use godot::classes::{CapsuleShape2D, CircleShape2D, FileAccess, Os, ProjectSettings, RectangleShape2D, Shape2D};
use godot::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use surefoot::motion::{Buttons, Describe, Layerable, Layered};

use crate::names::buttons;
use crate::report::{Outcome, refuse};
use crate::revision::Revision;

pub(crate) struct Sheet<S> {
    /// Each value, and its default as JSON, which tells how to convert it.
    values: BTreeMap<&'static str, (Variant, Value)>,
    pub(super) revision: Revision,
    /// The 2D shape, whose own edits count too, and what listens to it.
    watched: Option<(Gd<Resource>, Callable)>,
    settings: PhantomData<S>,
}

impl<S: Describe> Default for Sheet<S> {
    fn default() -> Self {
        let values = S::describe().into_iter().map(|setting| {
            let is_shape = setting.default.is_object();
            let value = if is_shape { Variant::nil() } else { to_variant(setting.name, &setting.default) };
            (setting.name, (value, setting.default))
        });
        Self { values: values.collect(), revision: Revision::default(), watched: None, settings: PhantomData }
    }
}

impl<S> Sheet<S> {
    pub(super) fn get<T: FromGodot + Default>(&self, name: &str) -> T {
        self.values.get(name).and_then(|(value, _)| value.try_to().ok()).unwrap_or_default()
    }

    pub(super) fn set(&mut self, name: &str, value: Variant) {
        let Some((slot, default)) = self.values.get_mut(name) else { return };
        *slot = value.clone();
        self.revision.raise();
        if default.is_object() {
            self.watch(value.try_to().ok());
        }
    }

    fn watch(&mut self, shape: Option<Gd<Resource>>) {
        if let Some((mut shape, listener)) = self.watched.take() {
            shape.disconnect("changed", &listener);
        }
        let revision = self.revision.clone();
        self.watched = shape.map(|mut shape| {
            let listener = Callable::from_fn("shape_changed", move |_| revision.raise());
            shape.connect("changed", &listener);
            (shape, listener)
        });
    }

    fn json(&self) -> Outcome<Map<String, Value>> {
        let entry = |(name, (value, default)): (&&str, &(Variant, Value))| {
            Ok(((*name).to_owned(), to_json(value, default).map_err(|refusal| refusal.of(name))?))
        };
        self.values.iter().map(entry).collect()
    }
}

impl<S> Drop for Sheet<S> {
    fn drop(&mut self) {
        self.watch(None);
    }
}

impl<S: DeserializeOwned> Sheet<S> {
    pub(super) fn settings(&self) -> Outcome<S> {
        Ok(serde_json::from_value(self.json()?.into())?)
    }
}

impl<S: Layerable + Serialize + DeserializeOwned + PartialEq> Sheet<S> {
    pub(super) fn preset(&self) -> &'static str {
        let own = self.settings().ok();
        S::presets().find(|(_, preset)| own.as_ref() == Some(preset)).map_or("custom", |(name, _)| name)
    }

    pub(super) fn apply_preset(&mut self, name: &str) -> Outcome {
        if name == "custom" {
            return Ok(());
        }
        self.take(&Layered::new().json("preset", &json!({"preset": name}).to_string())?.finish()?)
    }

    pub(super) fn load_layers(&mut self, file: &GString) -> Outcome {
        // What is left at its default must give way to a preset.
        let (mut own, defaults) = (short_json(&self.settings()?)?, short_json(&S::default())?);
        own.retain(|name, value| defaults.get(name) != Some(value));
        let mut layers = Layered::<S>::new().json("the resource", &Value::from(own).to_string())?;
        if file.begins_with("res://") {
            layers = layers.json(&file.to_string(), &read_packed(file)?)?;
        } else if !file.is_empty() {
            layers = layers.file(ProjectSettings::singleton().globalize_path(file).to_string())?;
        }
        let flags = Os::singleton().get_cmdline_user_args();
        let mut flags: Vec<OsString> = flags.as_slice().iter().map(|flag| flag.to_string().into()).collect();
        self.take(&layers.environment(std::env::vars_os())?.flags(&mut flags)?.finish()?)
    }

    fn take(&mut self, settings: &S) -> Outcome {
        for (name, value) in short_json(settings)? {
            self.set(&name, to_variant(&name, &value));
        }
        Ok(())
    }
}

/// An exported game's own files are in its pack, which only Godot can read.
fn read_packed(file: &GString) -> Outcome<String> {
    if !FileAccess::file_exists(file) {
        return refuse(format!("{file}: there is no such file"));
    }
    let bytes = FileAccess::get_file_as_bytes(file);
    let is_wide = matches!(bytes.as_slice(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    Ok(if is_wide { bytes.get_string_from_utf16() } else { bytes.get_string_from_utf8() }.to_string())
}

/// By way of text, so that the inspector shows 0.4 and not the nearest `f32`.
fn short_json(settings: &impl Serialize) -> Outcome<Map<String, Value>> {
    Ok(serde_json::from_str(&serde_json::to_string(settings)?)?)
}

fn to_variant(name: &str, value: &Value) -> Variant {
    let number = |value: &Value| value.as_f64().unwrap_or_default() as f32;
    let point = |value: &Value| Vector3::new(number(&value[0]), number(&value[1]), number(&value[2]));
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(value) => value.to_variant(),
        Value::String(text) => text.to_variant(),
        Value::Number(number) => {
            number.as_i64().map_or(number.as_f64().unwrap_or_default().to_variant(), Variant::from)
        }
        Value::Array(items) if name == "points" => items.iter().map(point).collect::<PackedVector3Array>().to_variant(),
        Value::Array(items) => match items.as_slice() {
            [x @ Value::Number(_), y] => Vector2::new(number(x), number(y)).to_variant(),
            [Value::Number(_), _, _] => point(value).to_variant(),
            _ => serde_json::from_value::<Buttons>(value.clone()).unwrap_or_default().bits().to_variant(),
        },
        Value::Object(shape) if shape.contains_key("box") => {
            let mut shape = RectangleShape2D::new_gd();
            shape.set_size(to_variant("size", &value["box"]["size"]).try_to().unwrap_or_default());
            shape.to_variant()
        }
        Value::Object(shape) if shape.contains_key("circle") => {
            let mut shape = CircleShape2D::new_gd();
            shape.set_radius(number(&value["circle"]["radius"]));
            shape.to_variant()
        }
        Value::Object(_) => {
            let mut shape = CapsuleShape2D::new_gd();
            shape.set_radius(number(&value["capsule"]["radius"]));
            shape.set_height(number(&value["capsule"]["height"]));
            shape.to_variant()
        }
    }
}

fn to_json(value: &Variant, default: &Value) -> Outcome<Value> {
    let point = |Vector3 { x, y, z }| json!([x, y, z]);
    Ok(match value.get_type() {
        VariantType::NIL => default.clone(),
        VariantType::BOOL => value.booleanize().into(),
        VariantType::INT if default.is_array() => serde_json::to_value(buttons(value.try_to()?))?,
        VariantType::INT => value.try_to::<i64>()?.into(),
        VariantType::FLOAT if value.try_to::<f64>()?.is_finite() => value.try_to::<f64>()?.into(),
        VariantType::STRING => value.to_string().into(),
        VariantType::VECTOR2 => value.try_to().map(|Vector2 { x, y }| json!([x, y]))?,
        VariantType::VECTOR3 => point(value.try_to()?),
        VariantType::PACKED_VECTOR3_ARRAY => {
            value.try_to::<PackedVector3Array>()?.as_slice().iter().copied().map(point).collect()
        }
        VariantType::OBJECT => godot::classes::match_class! { value.try_to::<Gd<Shape2D>>()?,
            shape @ RectangleShape2D => json!({"box": {"size": shape.get_size().to_array()}}),
            shape @ CircleShape2D => json!({"circle": {"radius": shape.get_radius()}}),
            shape @ CapsuleShape2D => json!({"capsule": {"radius": shape.get_radius(), "height": shape.get_height()}}),
            _ => return refuse("it must be a RectangleShape2D, a CircleShape2D or a CapsuleShape2D"),
        },
        _ => return refuse(format!("it cannot be {value}")),
    })
}
