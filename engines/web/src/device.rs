//! The events that the package's `Controls` send. The web playground has this file too.

use serde::Deserialize;
use serde_json::{Value, json};
use surefoot::motion::{Sampler, SettingsError, TouchLayout};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) enum DeviceEvent {
    Key { key: String, down: bool },
    Turn { x: f32, y: f32 },
    Sticks { movement: [f32; 2], look: [f32; 2] },
    Screen { width: f32, height: f32 },
    TouchDown { finger: u32, x: f32, y: f32 },
    TouchMove { finger: u32, x: f32, y: f32 },
    TouchUp { finger: u32 },
    Point { x: f32, y: f32, width: f32, height: f32 },
    Lift {},
    Release {},
    Frame { seconds: f32 },
}

impl DeviceEvent {
    /// With serde's own `tag`, there would be a second kind of `Value` to download.
    pub(crate) fn read(json: &str) -> serde_json::Result<Self> {
        let mut fields: Value = serde_json::from_str(json)?;
        let kind = fields.as_object_mut().and_then(|fields| fields.remove("type")).unwrap_or_default();
        crate::json::from_value(&json!({ kind.as_str().unwrap_or_default(): fields }))
    }

    /// Where the pointer is and the size of its window, if that has changed. Only an arena steers by it.
    pub(crate) fn pointer(&self) -> Option<(Option<[f32; 2]>, [f32; 2])> {
        match *self {
            Self::Point { x, y, width, height } => Some((Some([x, y]), [width, height])),
            Self::Lift {} | Self::Release {} => Some((None, [0.0; 2])),
            _ => None,
        }
    }

    pub(crate) fn apply(self, sampler: &mut Sampler) -> Result<(), SettingsError> {
        match self {
            Self::Key { key, down } => sampler.key(&key, down),
            Self::Turn { x, y } => sampler.move_pointer([x, y]),
            Self::Sticks { movement, look } => sampler.set_sticks(movement, look),
            Self::Screen { width, height } => sampler.set_touch_layout(TouchLayout::halves([width, height]))?,
            Self::TouchDown { finger, x, y } => sampler.touch_down(finger.into(), [x, y]),
            Self::TouchMove { finger, x, y } => sampler.touch_move(finger.into(), [x, y]),
            Self::TouchUp { finger } => sampler.touch_up(finger.into()),
            Self::Release {} => sampler.release_all(),
            Self::Frame { seconds } => sampler.advance(seconds),
            Self::Point { .. } | Self::Lift {} => {}
        }
        Ok(())
    }
}
