use surefoot_collide::ShapeError;

/// Names that are less alike than this, from 0 to 1, are not worth suggesting.
const ALIKE: f64 = 0.8;
/// How much of a name that came from outside is quoted back.
const QUOTED: usize = 80;

/// Why settings were refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// A value is outside its range, or is not a number.
    #[error("{field} is {value}; it must be from {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// The setting's name.
        field: &'static str,
        /// What was given.
        value: f32,
        /// The least that is allowed.
        min: f32,
        /// The most that is allowed.
        max: f32,
    },
    /// A value is possible by itself, but not with the others.
    #[error("{field} is {value}; it must be {needs}")]
    #[non_exhaustive]
    Conflict {
        /// The setting's name.
        field: &'static str,
        /// What was given.
        value: f32,
        /// What the other settings demand of it.
        needs: String,
    },
    /// The settings describe no shape that a character can have.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// There is no setting, preset or controller of this name.
    #[error("there is no {what} `{}`; {advice}", name.escape_debug())]
    #[non_exhaustive]
    Unknown {
        /// What was looked for.
        what: &'static str,
        /// What was given.
        name: String,
        /// The nearest name that exists, or else all of them, in words.
        advice: String,
    },
    /// The name for a surface, a modifier, a mode or a controller is empty, or a controller has it already.
    #[error("the name `{}` is empty or taken", name.escape_debug())]
    #[non_exhaustive]
    Name {
        /// What was given.
        name: String,
    },
    /// A file cannot be read or is not JSON, or a value is missing, of the wrong type or at odds with another.
    #[error("{reason}")]
    #[non_exhaustive]
    Unreadable {
        /// What is wrong.
        reason: String,
    },
    /// One of the others, in a file, a variable or a flag.
    #[error("{}: {error}", printable(place))]
    #[non_exhaustive]
    In {
        /// The file, the variable or the flag.
        place: String,
        /// What is wrong there.
        error: Box<SettingsError>,
    },
}

/// For settings that cannot work together, in words of the caller's own.
pub fn refusal(reason: String) -> SettingsError {
    SettingsError::unreadable(reason)
}

impl SettingsError {
    /// For a [`Mode`](crate::Mode) of your own to refuse one of its settings: "`field` is `value`; it must be `needs`".
    pub fn conflict(field: &'static str, value: f32, needs: impl Into<String>) -> Self {
        Self::Conflict { field, value, needs: needs.into() }
    }

    pub(crate) fn unreadable(reason: impl ToString) -> Self {
        Self::Unreadable { reason: reason.to_string() }
    }

    pub(crate) fn in_place(self, place: &str) -> Self {
        Self::In { place: place.to_owned(), error: Box::new(self) }
    }

    pub(crate) fn field(&self) -> Option<&'static str> {
        match self {
            Self::OutOfRange { field, .. } | Self::Conflict { field, .. } => Some(field),
            _ => None,
        }
    }
}

/// Only control characters are escaped, so that a Windows path reads as it was typed.
fn printable(text: &str) -> String {
    text.chars().map(|part| if part.is_control() { part.escape_debug().to_string() } else { part.into() }).collect()
}

/// The error for a name that is empty or in use.
pub fn taken_name(name: &str) -> SettingsError {
    SettingsError::Name { name: name.to_owned() }
}

/// The error for a name that is not `known`, with the nearest that is.
pub fn unknown_name<'a>(what: &'static str, name: &str, known: impl Iterator<Item = &'a str>) -> SettingsError {
    let (name, known): (String, Vec<&str>) = (name.chars().take(QUOTED).collect(), known.collect());
    let likeness = known.iter().map(|known| (strsim::jaro_winkler(&name.to_lowercase(), known), known));
    let advice = match likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness >= ALIKE => format!("did you mean `{nearest}`?"),
        _ => format!("there are: {}", known.join(", ")),
    };
    SettingsError::Unknown { what, name, advice }
}
