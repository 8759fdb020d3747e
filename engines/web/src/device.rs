//! The events that the package's `Controls` send. The web playground has this file too.

use serde::de::{DeserializeOwned, Error as _};
use serde_json::{Error, Map, Value};
use surefoot::motion::{Sampler, SettingsError, TouchLayout};

use crate::json::from_field;

pub(crate) enum DeviceEvent {
    Key { key: String, down: bool },
    Turn([f32; 2]),
    Sticks { movement: [f32; 2], look: [f32; 2] },
    Screen([f32; 2]),
    TouchDown(u32, [f32; 2]),
    TouchMove(u32, [f32; 2]),
    TouchUp(u32),
    Point { pixel: [f32; 2], window: [f32; 2] },
    Lift,
    Release,
    Frame { seconds: f32 },
}

/// Those of an event that have not been read yet.
struct Fields(Map<String, Value>);

impl DeviceEvent {
    /// A derived reader would have one of its own for each variant, to download.
    pub(crate) fn read(json: &str) -> serde_json::Result<Self> {
        let mut fields = Fields::of(serde_json::from_str(json)?)?;
        let event = match fields.take::<String>("type")?.as_str() {
            "key" => Self::Key { key: fields.take("key")?, down: fields.take("down")? },
            "turn" => Self::Turn(fields.pair("x", "y")?),
            "sticks" => Self::Sticks { movement: fields.take("movement")?, look: fields.take("look")? },
            "screen" => Self::Screen(fields.pair("width", "height")?),
            "touchDown" => Self::TouchDown(fields.take("finger")?, fields.pair("x", "y")?),
            "touchMove" => Self::TouchMove(fields.take("finger")?, fields.pair("x", "y")?),
            "touchUp" => Self::TouchUp(fields.take("finger")?),
            "point" => Self::Point { pixel: fields.pair("x", "y")?, window: fields.pair("width", "height")? },
            "lift" => Self::Lift,
            "release" => Self::Release,
            "frame" => Self::Frame { seconds: fields.take("seconds")? },
            other => return Err(Error::custom(format_args!("there is no event of the type `{other}`"))),
        };
        fields.end().map(|()| event)
    }

    /// Where the pointer is and the size of its window, if that has changed. Only an arena steers by it.
    pub(crate) fn pointer(&self) -> Option<(Option<[f32; 2]>, [f32; 2])> {
        match *self {
            Self::Point { pixel, window } => Some((Some(pixel), window)),
            Self::Lift | Self::Release => Some((None, [0.0; 2])),
            _ => None,
        }
    }

    pub(crate) fn apply(self, sampler: &mut Sampler) -> Result<(), SettingsError> {
        match self {
            Self::Key { key, down } => sampler.key(&key, down),
            Self::Turn(motion) => sampler.move_pointer(motion),
            Self::Sticks { movement, look } => sampler.set_sticks(movement, look),
            Self::Screen(size) => sampler.set_touch_layout(TouchLayout::halves(size))?,
            Self::TouchDown(finger, pixel) => sampler.touch_down(finger.into(), pixel),
            Self::TouchMove(finger, pixel) => sampler.touch_move(finger.into(), pixel),
            Self::TouchUp(finger) => sampler.touch_up(finger.into()),
            Self::Release => sampler.release_all(),
            Self::Frame { seconds } => sampler.advance(seconds),
            Self::Point { .. } | Self::Lift => {}
        }
        Ok(())
    }
}

impl Fields {
    fn of(event: Value) -> serde_json::Result<Self> {
        let Value::Object(fields) = event else { return Err(Error::custom("an event must be an object")) };
        Ok(Self(fields))
    }

    fn take<T: DeserializeOwned>(&mut self, key: &'static str) -> serde_json::Result<T> {
        from_field(key, &self.0.remove(key).ok_or_else(|| Error::missing_field(key))?)
    }

    fn pair(&mut self, first: &'static str, second: &'static str) -> serde_json::Result<[f32; 2]> {
        Ok([self.take(first)?, self.take(second)?])
    }

    fn end(self) -> serde_json::Result<()> {
        self.0.keys().next().map_or(Ok(()), |key| Err(Error::custom(format_args!("unknown field `{key}`"))))
    }
}
