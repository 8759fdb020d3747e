use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::marker::PhantomData;
use std::path::Path;

use clap_lex::RawArgs;
use serde_json::Value;

use super::entries::{Entries, set};
use super::{Describe, Fields, SettingsError, unknown_name};

const MAX_FILE_BYTES: u64 = 1 << 20;
const PRESET: &str = "preset";

/// The settings of one of the shipped controllers, which [`Layered`] can read. It is not for other types.
pub trait Layerable: Describe + Sources {
    /// Refuses values that are out of range, or that cannot work together.
    fn check(&self) -> Result<(), SettingsError>;

    /// Each name that `preset` can have, with its settings.
    fn presets() -> impl Iterator<Item = (&'static str, Self)> {
        Self::PRESETS.iter().map(|(name, preset)| (*name, preset()))
    }
}

type Preset<S> = (&'static str, fn() -> S);

/// What the layers call a kind of settings.
#[doc(hidden)]
pub trait Sources: Fields + 'static {
    /// As in `--fps-gravity` and `SUREFOOT_FPS_GRAVITY`.
    const PREFIX: &str;
    /// What `preset` can name.
    const PRESETS: &[Preset<Self>] = &[("default", Self::default)];
    /// Of another controller's variables.
    const OLD_PREFIX: Option<&str> = None;
    /// Which of its names are which of ours.
    const OLD_NAMES: &[(&str, &str)] = &[];
}

/// Settings from several sources, of which a later one wins. Any may name a `preset`, which then lies under them all in
/// place of the defaults.
///
/// ```
/// use surefoot_motion::{FirstPersonSettings, Layered};
///
/// let mut arguments = ["server", "--fps-gravity", "9.8", "--port=4000"].map(Into::into).to_vec();
/// let settings: FirstPersonSettings = Layered::new()
///     .json("movement.json", r#"{"preset": "quake", "gravity": 12, "auto_hop": true}"#)?
///     .environment([("SUREFOOT_FPS_RUN_SPEED", "8")])?
///     .flags(&mut arguments)?
///     .finish()?;
///
/// assert_eq!((settings.friction, settings.run_speed, settings.gravity), (4.0, 8.0, 9.8));
/// assert_eq!(arguments, ["server", "--port=4000"]);
/// # Ok::<(), surefoot_motion::SettingsError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Layered<S> {
    entries: Vec<Entry>,
    settings: PhantomData<S>,
}

#[derive(Clone, Debug)]
struct Entry {
    place: String,
    name: String,
    value: Value,
}

impl<S: Layerable> Layered<S> {
    /// Only the defaults so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// The usual layers: the defaults, then a JSON file if there is one, this process's environment, and the flags among
    /// `arguments`, which are taken out of them.
    pub fn load(file: Option<&Path>, arguments: &mut Vec<OsString>) -> Result<S, SettingsError> {
        let layers = file.map_or(Ok(Self::new()), |file| Self::new().file(file))?;
        layers.environment(std::env::vars_os())?.flags(arguments)?.finish()
    }

    /// Adds a JSON file of up to 1 MiB.
    pub fn file(self, path: impl AsRef<Path>) -> Result<Self, SettingsError> {
        let (place, mut bytes) = (path.as_ref().display().to_string(), Vec::new());
        let refuse = |reason: String| SettingsError::unreadable(reason).in_place(&place);
        let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| refuse(format!("cannot be read: {error}")))? as u64 > MAX_FILE_BYTES {
            return Err(refuse("it is larger than 1 MiB".to_owned()));
        }
        self.json(&place, &encoding_rs::UTF_8.decode(&bytes).0)
    }

    /// Adds a JSON object. Errors name `place`.
    pub fn json(self, place: &str, text: &str) -> Result<Self, SettingsError> {
        let Entries(entries) = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| SettingsError::unreadable(error).in_place(place))?;
        entries.into_iter().try_fold(self, |layers, (name, value)| layers.add(place, name, value))
    }

    /// Adds those of the variables that are for these settings, such as `SUREFOOT_FPS_RUN_SPEED`. For first person,
    /// `DOT_FPS_*` lies under them.
    pub fn environment(
        mut self,
        variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) -> Result<Self, SettingsError> {
        let text = |string: &OsStr| string.to_string_lossy().into_owned();
        let mut variables: Vec<_> =
            variables.into_iter().map(|(name, value)| (text(name.as_ref()), text(value.as_ref()))).collect();
        variables.sort();
        let prefix = format!("SUREFOOT_{}_", S::PREFIX.to_uppercase());
        for (prefix, renamed) in
            S::OLD_PREFIX.map(|old| (old, S::OLD_NAMES)).into_iter().chain([(prefix.as_str(), &[][..])])
        {
            for (variable, value) in &variables {
                if let Some(name) = variable.strip_prefix(prefix).map(str::to_lowercase) {
                    let name = renamed.iter().find(|(old, _)| *old == name).map_or(name, |(_, new)| (*new).to_owned());
                    self = self.add(variable, name, parse(value))?;
                }
            }
        }
        Ok(self)
    }

    /// Adds the flags that are for these settings, such as `--fps-run-speed 8` or `--fps-run-speed=8`, and takes them out
    /// of `arguments`. One that is on or off needs no value to be on. Nothing after `--` is touched.
    pub fn flags(mut self, arguments: &mut Vec<OsString>) -> Result<Self, SettingsError> {
        let (raw, prefix, mut others) = (RawArgs::new(arguments.iter()), format!("{}-", S::PREFIX), Vec::new());
        let mut cursor = raw.cursor();
        while let Some(argument) = raw.next(&mut cursor) {
            let ours = argument.to_long().and_then(|(flag, value)| Some((flag.ok()?.strip_prefix(&prefix)?, value)));
            let Some((flag, value)) = ours else {
                others.push(argument.to_value_os().to_owned());
                if argument.is_escape() {
                    others.extend(raw.remaining(&mut cursor).map(OsStr::to_owned));
                }
                continue;
            };
            let name = flag.replace('-', "_");
            let (place, is_switch) = (format!("--{prefix}{flag}"), Self::is_switch(&name));
            let read = |text: &OsStr| parse(&text.to_string_lossy());
            let follows = raw.peek(&cursor).is_some_and(|next| {
                if is_switch {
                    on_or_off(&read(next.to_value_os())).is_some()
                } else {
                    !next.is_long() && !next.is_escape()
                }
            });
            let value = value.or_else(|| if follows { raw.next_os(&mut cursor) } else { None });
            let Some(value) = value.map(read).or(is_switch.then_some(Value::Bool(true))) else {
                let error =
                    Self::check_name(&name).err().unwrap_or_else(|| SettingsError::unreadable("it needs a value"));
                return Err(error.in_place(&place));
            };
            self = self.add(&place, name, value)?;
        }
        *arguments = others;
        Ok(self)
    }

    /// The settings, checked. An error about a value names the layer that it came from.
    pub fn finish(self) -> Result<S, SettingsError> {
        let preset = self.entries.iter().rfind(|entry| entry.name == PRESET);
        let mut settings = preset.map_or(Ok(S::default()), |entry| Self::preset(&entry.value))?;
        // A value can spoil a setting that no layer names, as a radius does the height.
        let (mut verdict, mut last_to_matter) = (Ok(()), None);
        for entry in self.entries.iter().filter(|entry| entry.name != PRESET) {
            set(&mut settings, &entry.name, &entry.value)?;
            let before = std::mem::replace(&mut verdict, settings.check());
            last_to_matter = if verdict == before { last_to_matter } else { Some(entry) };
        }
        verdict.map(|()| settings).map_err(|error| {
            match self.entries.iter().rfind(|entry| Some(&*entry.name) == error.field()).or(last_to_matter) {
                Some(entry) => error.in_place(&entry.place),
                None => error,
            }
        })
    }

    /// A wrong name or type is refused even if a later layer would hide it.
    fn add(mut self, place: &str, name: String, value: Value) -> Result<Self, SettingsError> {
        let value = on_or_off(&value).filter(|_| Self::is_switch(&name)).map_or(value, Value::Bool);
        let tried = Self::check_name(&name).and_then(|()| {
            if name == PRESET { Self::preset(&value).map(drop) } else { set(&mut S::default(), &name, &value) }
        });
        tried.map_err(|error| error.in_place(place))?;
        self.entries.push(Entry { place: place.to_owned(), name, value });
        Ok(self)
    }

    fn check_name(name: &str) -> Result<(), SettingsError> {
        let known = S::NAMES.iter().copied().chain([PRESET]);
        match S::OLD_NAMES.iter().find(|(old, _)| *old == name) {
            _ if known.clone().any(|known| known == name) => Ok(()),
            // The nearest spelling would be the wrong setting.
            Some((_, new)) => Err(SettingsError::Unknown {
                what: "setting",
                name: name.to_owned(),
                advice: format!("did you mean `{new}`?"),
            }),
            None => Err(unknown_name("setting", name, known)),
        }
    }

    fn is_switch(name: &str) -> bool {
        set(&mut S::default(), name, &Value::Bool(true)).is_ok()
    }

    fn preset(name: &Value) -> Result<S, SettingsError> {
        let name = name.as_str().map_or_else(|| name.to_string(), str::to_owned);
        let found = S::PRESETS.iter().find(|(known, _)| *known == name).map(|(_, preset)| preset());
        found.ok_or_else(|| unknown_name(PRESET, &name, S::PRESETS.iter().map(|(known, _)| *known)))
    }
}

/// Shells and their users have many words for these. One that was not known would leave a flag on.
fn on_or_off(value: &Value) -> Option<bool> {
    match value.as_str().map_or_else(|| value.to_string(), str::to_lowercase).as_str() {
        "true" | "1" | "on" | "yes" => Some(true),
        "false" | "0" | "off" | "no" => Some(false),
        _ => None,
    }
}

/// A variable or a flag holds JSON, a number as Rust reads it (such as `.5`), or else a bare word.
fn parse(text: &str) -> Value {
    let text = text.trim();
    let number = || text.parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number);
    serde_json::from_str(text).ok().or_else(number).unwrap_or_else(|| text.into())
}
