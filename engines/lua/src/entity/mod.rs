//! Controllers from the JSON of an entity's components.

mod collider;
mod json;

use std::collections::BTreeMap;
use std::fmt::Display;

use surefoot::collide::Layers;
use surefoot::motion::{Kinematic, Kinematic2d, KinematicSettings, Layerable, Layered, Platformer, SettingsError};

use self::json::{Component, Object, quote};

const CONTROLLER: &str = "CharacterController3D";
/// As in 3D, unless the entity says otherwise: characters block each other, and a jump counts only on the ground.
const PLATFORMER_DEFAULTS: &str = r#"{"blocked_by_characters": true, "coyote_time": 0, "jump_buffer": 0}"#;
const KINEMATIC_2D_DEFAULTS: &str = r#"{"blocked_by_characters": true}"#;

/// Why an entity was refused. It names the component, and the field and its value if one is at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct EntityError {
    message: String,
}

impl EntityError {
    fn new(place: &str, reason: impl Display) -> Self {
        Self { message: format!("{}: {reason}", quote(place)) }
    }
}

/// Makes controllers from an entity's JSON: an object of components by name, or one that has such an object as
/// `components`. Components that are not for a character are left alone.
///
/// The JSON may have up to 1 MiB, in UTF-8, or in UTF-16 with a byte order mark.
#[derive(Clone, Debug)]
pub struct EntityReader {
    tick_rate: u32,
    layers: BTreeMap<String, Layers>,
}

impl EntityReader {
    /// For controllers that run `tick_rate` ticks a second, from 10 to 1,000.
    pub fn new(tick_rate: u32) -> Self {
        Self { tick_rate, layers: BTreeMap::new() }
    }

    /// A 3D character whose collider has this `layer` meets only the solids and triggers on `meets`, and other
    /// characters only if that has [`Layers::CHARACTERS`]. One on a layer that was not given here meets them all.
    #[must_use]
    pub fn with_layer(mut self, layer: impl Into<String>, meets: Layers) -> Self {
        self.layers.insert(layer.into(), meets);
        self
    }

    /// From a `CharacterController3D`, and exactly one primitive or convex collider that is not a trigger.
    pub fn kinematic(&self, json: impl AsRef<[u8]>) -> Result<Kinematic, EntityError> {
        let components = Object::components(json.as_ref())?;
        let controller = Component::read(CONTROLLER, components.require(CONTROLLER)?)?;
        refuse_rigid_body(&components, "Rigidbody3D", CONTROLLER)?;
        let (body, layer) = collider::read(&components)?;

        controller.allow(&["slope_limit", "step_height", "skin_width", "gravity"])?;
        let mut settings = KinematicSettings::default();
        settings.slope_limit = controller.get("slope_limit", 50.0)?;
        settings.step_height = controller.get("step_height", 0.3)?;
        settings.skin_width = controller.get("skin_width", 0.02)?;
        // Not a negation, which would make -0 of 0.
        settings.gravity = 0.0 - controller.get("gravity", -20.0)?;
        settings.layers = self.layers.get(&layer).copied().unwrap_or(Layers::ALL);
        settings.blocked_by_characters = settings.layers.intersects(Layers::CHARACTERS);
        Kinematic::from_body(body, settings, self.tick_rate).map_err(|error| match error {
            SettingsError::OutOfRange { field: "gravity", max, .. } => {
                controller.refuse("gravity", format_args!("it must be from -{max} to 0, as negative pulls down"))
            }
            _ => controller.error(error),
        })
    }

    /// From a `Platformer2D`, whose fields are [the settings](surefoot::motion::PlatformerSettings) and a `preset`.
    /// `shape` is required. Unless they are given, `blocked_by_characters` is true, and `coyote_time` and `jump_buffer` are 0.
    pub fn platformer(&self, json: impl AsRef<[u8]>) -> Result<Platformer, EntityError> {
        self.planar("Platformer2D", PLATFORMER_DEFAULTS, json.as_ref(), Platformer::new)
    }

    /// From a `Kinematic2D`, whose fields are [the settings](surefoot::motion::Kinematic2dSettings). `shape` is required,
    /// and `blocked_by_characters` is true unless it is given.
    pub fn kinematic_2d(&self, json: impl AsRef<[u8]>) -> Result<Kinematic2d, EntityError> {
        self.planar("Kinematic2D", KINEMATIC_2D_DEFAULTS, json.as_ref(), Kinematic2d::new)
    }

    fn planar<S: Layerable, C>(
        &self,
        name: &str,
        defaults: &str,
        json: &[u8],
        make: fn(S, u32) -> Result<C, SettingsError>,
    ) -> Result<C, EntityError> {
        let components = Object::components(json)?;
        let fields = components.require(name)?;
        let controller = Component::read(name, fields)?;
        refuse_rigid_body(&components, "Rigidbody2D", name)?;
        // Left to the layers, a field that is given twice would get a line number within the component.
        S::describe().iter().try_for_each(|setting| controller.raw(setting.name).map(drop))?;
        let settings = Layered::new().json(name, defaults).and_then(|layers| layers.json(name, fields.get())?.finish());
        let settings = settings.map_err(|error| EntityError { message: error.to_string() })?;
        // The default shape is in pixels. It would be taken silently by an entity in metres, or one with a collider.
        if controller.raw("shape")?.is_none() {
            return Err(controller.refuse("shape", r#"give one, such as {"box": {"size": [12, 24]}}"#));
        }
        make(settings, self.tick_rate).map_err(|error| controller.error(error))
    }
}

fn refuse_rigid_body(components: &Object, rigid_body: &str, controller: &str) -> Result<(), EntityError> {
    components.iter().find(|(name, _)| name.eq_ignore_ascii_case(rigid_body)).map_or(Ok(()), |(name, _)| {
        Err(EntityError::new(name, format_args!("an entity with a {controller} cannot have one: both would move it")))
    })
}
